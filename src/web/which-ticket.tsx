import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { someOf } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import type { AppState } from "./app-state.js";
import { isEmpty, NO_TICKET, type Ticket } from "./ticket.js";

/** Asks what a drop or a paste on the report of `ticket` belongs to. */
export function WhichTicket({ app, ticket }: { app: AppState; ticket: Ticket }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const { offered } = app;
  useLayoutEffect(() => (offered ? dialog.current?.showModal() : dialog.current?.close()), [offered !== undefined]);
  return (
    <dialog ref={dialog} class="card" aria-labelledby="which-ticket" onCancel={() => app.offer(undefined)}>
      {offered && (
        <>
          <strong id="which-ticket">{isEmpty(ticket) ? "Start a new ticket?" : "Which ticket is this for?"}</strong>
          <p>{printable(someOf(offered.names, 5))}</p>
          <p class="faint">
            {isEmpty(ticket) && "This report was saved without its input, so nothing can be added to it. "}
            You can come back to this report.
          </p>
          <div class="actions">
            {!isEmpty(ticket) && (
              <button type="button" onClick={() => app.accept(offered, ticket)}>
                Add to this ticket
              </button>
            )}
            <button type="button" onClick={() => app.accept(offered, NO_TICKET)}>
              Start a new ticket
            </button>
            <button type="button" onClick={() => app.offer(undefined)}>
              Cancel
            </button>
          </div>
        </>
      )}
    </dialog>
  );
}
