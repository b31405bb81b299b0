import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { someOf } from "../diagnose/phrases.js";
import { embedReport } from "../render/html.js";
import { printable } from "../render/printable.js";
import type { AppState, TicketReport } from "./app-state.js";
import { Filters, Header } from "./header.js";
import { JobPage } from "./job-page.js";
import { MinionPage } from "./minion-page.js";
import { Model, ModelContext } from "./model.js";
import { Overview } from "./overview.js";
import { type Place, PlaceContext, useKeptPosition } from "./place.js";
import { linkTo, useRoute } from "./route.js";
import { NO_TICKET, namesIn } from "./ticket.js";
import { TextPage } from "./ticket-text.js";

interface Props {
  shown: TicketReport;
  emptyPage: string;
  app: AppState;
}

/** Downloads the report as a page like this one, named after its first file or finding. Many tickets share those, so the time is added. */
function save({ data, ticket }: TicketReport, emptyPage: string): void {
  const [finding] = data.findings;
  const stem = ticket.items[0]?.name.replace(/^saltscope-|\..*/gs, "") || finding?.reason || finding?.code || "report";
  // Swedish writes the local time with the year first.
  const time = new Date().toLocaleString("sv").replaceAll(":", "").replace(" ", "-");
  const href = URL.createObjectURL(new Blob(embedReport(data, emptyPage), { type: "text/html" }));
  Object.assign(document.createElement("a"), { href, download: `saltscope-${stem}-${time}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** One report: the view that the address names, under the search that it holds. */
export function ReportView({ app, shown, emptyPage }: Props): JSX.Element {
  const [model] = useState(() => new Model(shown.data, shown.excerpts));
  const [places] = useState(() => new Map<string, Place>());
  const [route, setQuery] = useRoute(shown.id);
  const { query } = route;
  const search = useMemo(() => model.search(query), [query.text, query.status]);
  const view = linkTo({ job: route.job, minion: route.minion, text: route.text });
  const place = places.get(view) ?? new Map();
  places.set(view, place);
  useKeptPosition(place);

  const isOverview = !route.job && !route.minion && !route.text;
  const overviewLink = useRef(linkTo({}));
  if (isOverview) overviewLink.current = linkTo(route);
  useLayoutEffect(() => {
    document.title = `saltscope: ${shown.data.summary.verdict}`;
    const onKey = ({ key, target }: KeyboardEvent): void => {
      const isTaken = target instanceof HTMLInputElement || app.offered !== undefined;
      if (key === "Escape" && !isTaken && !isOverview) location.hash = overviewLink.current;
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [isOverview]);

  const job = route.job ? model.findJob(route.job) : undefined;
  const minion = route.minion && !job ? model.findMinion(route.minion) : undefined;
  const names = namesIn(shown.ticket);
  return (
    <ModelContext.Provider value={model}>
      <Header filters={<Filters query={query} onQuery={setQuery} />}>
        <button type="button" onClick={() => save(shown, emptyPage)} title="Save this report as a page">
          Save
        </button>
        <button type="button" onClick={() => app.edit(NO_TICKET)} title="Start the next ticket">
          Open another
        </button>
      </Header>
      <main tabIndex={-1}>
        <PlaceContext.Provider key={view} value={place}>
          {isOverview && (names.length > 0 || app.reports.length > 1) && (
            <p class="ticket faint">
              <span>{printable(someOf(names, 8))}</span>
              {names.length > 0 && (
                <button type="button" onClick={() => app.edit(shown.ticket)}>
                  Add to this ticket
                </button>
              )}
              {app.reports.length > 1 && (
                <button
                  type="button"
                  onClick={() => app.undo()}
                  title="Close this report, and go back to the one before"
                >
                  Undo
                </button>
              )}
            </p>
          )}
          {isOverview ? <Overview search={search} /> : <a href={overviewLink.current}>← Overview</a>}
          {job && <JobPage packed={job} search={search} />}
          {minion && <MinionPage minion={minion} search={search} />}
          {route.text && <TextPage target={route.text} />}
          {!isOverview && !job && !minion && !route.text && <h1>{route.job || route.minion} is not in this report</h1>}
        </PlaceContext.Provider>
      </main>
    </ModelContext.Provider>
  );
}
