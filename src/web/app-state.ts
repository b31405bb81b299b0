import type { PageData } from "../render/page-data.js";
import type { Excerpts } from "../report/excerpts.js";
import { isText, transferredItems } from "./given-files.js";
import type { Failure, Progress, WorkerMessage } from "./messages.js";
import { filesOf, joined, NO_TICKET, namesIn, PASTED, type Ticket } from "./ticket.js";

/** The bundled worker, filled in by the build. */
declare const WORKER_SOURCE: string;

/** How many reports are kept to go back to. */
const MOST_REPORTS = 10;

/** A report, and the ticket that it was made of. One that came inside the page, or was saved, has an empty ticket. */
export interface TicketReport {
  data: PageData;
  excerpts?: Excerpts;
  ticket: Ticket;
  /** Tells its entries in the browser's history from those of other reports. */
  id: string;
}

/** What was dropped or pasted. A folder takes a while to list. */
interface Transfer {
  names: string[];
  content: Promise<Ticket>;
}

/** The ticket that is being put together, its analysis, and the reports so far. */
export class AppState {
  ticket = NO_TICKET;
  status: Progress | Failure | { kind: "cancelled" } | undefined;
  /** The ticket that was just rejected or cancelled. It joins no other unless the user puts it back. */
  setAside = NO_TICKET;
  /** What was dropped or pasted on a report, until the user says which ticket it belongs to. */
  offered: Transfer | undefined;
  /** The latest comes last. */
  reports: TicketReport[];
  showsReport: boolean;
  private worker: Worker | undefined;
  private listing = new AbortController();
  private workerUrl: string | undefined;

  constructor(
    embedded: PageData | null,
    private readonly onChange: () => void,
  ) {
    this.reports = embedded ? [{ data: embedded, ticket: NO_TICKET, id: "embedded" }] : [];
    this.showsReport = embedded !== null;
  }

  /** Leaves the report, or changes the ticket. Any analysis under way was of another ticket, and stops. */
  edit(ticket: Ticket): void {
    this.worker?.terminate();
    this.ticket = ticket;
    this.setAside = NO_TICKET;
    this.offered = undefined;
    this.showsReport = false;
    this.tell(undefined);
  }

  /** Ends the ticket without a report, and leaves the page empty for the next. */
  abandon(status: AppState["status"] = { kind: "cancelled" }): void {
    const { ticket } = this;
    this.listing.abort();
    this.listing = new AbortController();
    this.edit(NO_TICKET);
    this.setAside = ticket;
    this.tell(status);
  }

  showLast(): void {
    this.abandon();
    this.showsReport = true;
    this.tell(undefined);
  }

  /** Drops the latest report, and shows the one before it. */
  undo(): void {
    this.reports.pop();
    this.showLast();
  }

  giveUp(reason: string): void {
    this.reports.pop();
    this.abandon({ kind: "failure", reason });
  }

  add(more: Ticket): void {
    this.edit(joined(this.ticket, more));
    this.analyse();
  }

  /** Takes a drop or a paste. On a report it is only offered, since it may be another customer's. */
  take(given: DataTransfer): void {
    const files = isText(given) ? [] : [...given.files];
    const text = files.length > 0 ? "" : given.getData("text");
    if (files.length === 0 && text.trim() === "") return;
    const listed = files.length > 0 ? transferredItems(given, this.listing.signal) : Promise.resolve([]);
    const names = files.length > 0 ? files.map(({ name }) => name) : [PASTED];
    const transfer = { names, content: listed.then((items) => ({ text, items })) };
    if (this.showsReport) this.offer(transfer);
    else void this.accept(transfer, this.ticket);
  }

  offer(transfer: Transfer | undefined): void {
    this.offered = transfer;
    this.onChange();
  }

  async accept({ names, content }: Transfer, into: Ticket): Promise<void> {
    const { signal } = this.listing;
    this.edit(into);
    this.tell({ kind: "progress", name: names[0] ?? "" });
    const more = await content;
    if (!signal.aborted) this.add(more);
  }

  analyse(): void {
    const { ticket } = this;
    const [name] = namesIn(ticket);
    const files = filesOf(ticket);
    this.worker?.terminate();
    if (name === undefined) this.tell(undefined);
    else if (files.length === 0) this.abandon({ kind: "failure", reason: `${name}: the folder holds no files` });
    else {
      this.workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
      this.worker = new Worker(this.workerUrl);
      this.worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => this.hear(data);
      this.worker.onerror = ({ message }) =>
        this.abandon({ kind: "failure", reason: message || "the analysis stopped, perhaps for lack of memory" });
      this.worker.postMessage(files);
      this.tell({ kind: "progress", name });
    }
  }

  private hear(message: WorkerMessage): void {
    if (message.kind === "progress") this.tell(message);
    else if (message.kind === "failure") this.abandon(message);
    else {
      const ticket = message.isSaved ? NO_TICKET : this.ticket;
      const { data, excerpts } = message;
      this.reports = [...this.reports, { data, excerpts, ticket, id: `${Date.now()}` }].slice(-MOST_REPORTS);
      this.showLast();
    }
  }

  private tell(status: AppState["status"]): void {
    this.status = status;
    this.onChange();
  }
}
