import type { JSX } from "preact";
import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import type { PageData } from "../render/page-data.js";
import { AppState } from "./app-state.js";
import { isText } from "./given-files.js";
import { Header } from "./header.js";
import { Loader } from "./loader.js";
import { ReportView } from "./report-view.js";
import { clearAddress } from "./route.js";
import { WhichTicket } from "./which-ticket.js";

/** Takes whatever is dropped or pasted anywhere, except text that is meant for a field. */
function useTransfers(app: AppState): void {
  useLayoutEffect(() => {
    const stop = new AbortController();
    // A link or a selection that is dragged by a slip of the hand is no ticket.
    let isOwnDrag = false;
    const take = (event: Event, transfer: DataTransfer | null): void => {
      const isField = event.target instanceof Element && event.target.matches("textarea, [type=search]");
      if (!transfer || (isField && isText(transfer))) return;
      event.preventDefault();
      if (!isOwnDrag) app.take(transfer);
    };
    for (const type of ["dragstart", "dragend"])
      addEventListener(
        type,
        () => {
          isOwnDrag = type === "dragstart";
        },
        stop,
      );
    addEventListener("dragover", (event) => event.preventDefault(), stop);
    addEventListener("drop", (event) => take(event, event.dataTransfer), stop);
    addEventListener("paste", (event) => take(event, event.clipboardData), stop);
    return () => stop.abort();
  }, [app]);
}

export function App({ embedded, emptyPage }: { embedded: PageData | null; emptyPage: string }): JSX.Element {
  const [, redraw] = useState<unknown>();
  const [app] = useState(() => new AppState(embedded, () => redraw({})));
  const shown = app.showsReport ? app.reports.at(-1) : undefined;
  useTransfers(app);
  useErrorBoundary((error) => app.giveUp(`the report cannot be shown, and may be damaged (${error})`));
  useLayoutEffect(() => {
    if (shown) return;
    document.title = "saltscope";
    clearAddress();
    scrollTo(0, 0);
  }, [shown]);

  if (shown)
    return (
      <>
        <ReportView key={shown.id} app={app} shown={shown} emptyPage={emptyPage} />
        <WhichTicket app={app} ticket={shown.ticket} />
      </>
    );
  return (
    <>
      <Header />
      <main>
        <Loader app={app} />
      </main>
    </>
  );
}
