import type { PageData } from "../render/page-data.js";
import { isText, transferredItems } from "./given-files.js";
import type { Failure, Progress, WorkerMessage } from "./messages.js";
import { filesOf, type Item, NO_TICKET, namesIn, type Ticket, withItems, withText } from "./ticket.js";

/** The bundled worker, filled in by the build. */
declare const WORKER_SOURCE: string;

/** A report, and the ticket that it was made of. One that came inside the page has an empty ticket. */
export interface Case {
  data: PageData;
  ticket: Ticket;
  /** Tells its entries in the browser's history from those of other reports. */
  id: string;
}

/** The ticket in hand, its analysis, and the last report. */
export class Desk {
  ticket = NO_TICKET;
  state: Progress | Failure | undefined;
  last: Case | undefined;
  showsReport: boolean;
  private worker: Worker | undefined;
  private listing = new AbortController();
  private workerUrl: string | undefined;

  constructor(
    embedded: PageData | null,
    private readonly onChange: () => void,
  ) {
    this.last = embedded ? { data: embedded, ticket: NO_TICKET, id: "embedded" } : undefined;
    this.showsReport = embedded !== null;
  }

  /** Leaves the report, or changes the ticket. Any analysis under way was of another ticket, and stops. */
  edit(ticket: Ticket): void {
    this.worker?.terminate();
    this.ticket = ticket;
    this.showsReport = false;
    this.tell(undefined);
  }

  cancel(): void {
    this.listing.abort();
    this.listing = new AbortController();
    this.edit(this.ticket);
  }

  showLast(): void {
    this.cancel();
    this.showsReport = true;
  }

  giveUp(reason: string): void {
    this.last = undefined;
    this.showsReport = false;
    this.tell({ kind: "failure", reason });
  }

  add(items: Item[], text = ""): void {
    this.edit(withItems(withText(this.ticket, text), items));
    this.analyse();
  }

  /** Takes a drop or a paste. On a report, it starts the next ticket. */
  async take(transfer: DataTransfer): Promise<void> {
    const [first] = isText(transfer) ? [] : transfer.files;
    const text = first ? "" : transfer.getData("text");
    if (!first && text.trim() === "") return;
    const { signal } = this.listing;
    const listed = first ? transferredItems(transfer, signal) : [];
    this.edit(this.showsReport ? NO_TICKET : this.ticket);
    if (first) this.tell({ kind: "progress", name: first.name });
    const items = await listed;
    if (!signal.aborted) this.add(items, text);
  }

  analyse(): void {
    const { ticket } = this;
    const [name] = namesIn(ticket);
    const files = filesOf(ticket);
    this.worker?.terminate();
    if (name === undefined || files.length === 0) {
      this.tell(name === undefined ? undefined : { kind: "failure", reason: `${name}: the folder holds no files` });
      return;
    }
    this.workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(this.workerUrl);
    this.worker = worker;
    worker.onmessage = ({ data: message }: MessageEvent<WorkerMessage>) => {
      if (message.kind !== "progress") worker.terminate();
      if (message.kind !== "report") return this.tell(message);
      this.last = { data: message.data, ticket, id: `${Date.now()}` };
      this.showsReport = true;
      this.tell(undefined);
    };
    worker.onerror = ({ message }) =>
      this.tell({ kind: "failure", reason: message || "the analysis stopped, perhaps for lack of memory" });
    worker.postMessage(files);
    this.tell({ kind: "progress", name });
  }

  private tell(state: Desk["state"]): void {
    this.state = state;
    this.onChange();
  }
}
