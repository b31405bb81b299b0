import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf, reasonOf } from "./errors.js";
import type { Log } from "./log.js";
import { Outlet } from "./outlet.js";

const BATCH = 1 << 16;
/** How much a service holds for a reader that has stalled. */
const MOST_HELD = 8 * 2 ** 20;
const WARNED_EVERY_MS = 600_000;

const isReaderGone = (error: Error): boolean => codeOf(error) === "EPIPE" || codeOf(error) === "ECONNRESET";
const linesIn = (text: string): number => text.split("\n").length - 1;

/** Standard output, and what becomes of a command when its reader stalls or goes away. */
class StandardOutput {
  /** Why output was lost, unless a reader had only seen enough, as `head` has. */
  fault: string | undefined;
  /** The process was told to end, so a reader that stalls is not waited for. */
  isHurried = false;
  private readonly closing = new AbortController();
  private readonly outlet = new Outlet(process.stdout, (error, dropped) => this.fail(error, dropped));
  private service: { log: Log; warnedAt: number } | undefined;

  /** Raised once nothing more can be printed. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  /** Writes in batches, and waits whenever the reader falls behind. Once the output is closed it does nothing. */
  async print(pieces: Iterable<string>): Promise<void> {
    if (this.service) return this.offer([...pieces]);
    let batch = "";
    for (const piece of pieces) {
      batch += piece;
      if (batch.length < BATCH) continue;
      await this.deliver(batch);
      batch = "";
      if (this.closed.aborted) return;
    }
    await this.deliver(batch);
  }

  /** Waits for all that was printed, also by others, such as the help. */
  async flush(): Promise<void> {
    await this.deliver("");
    if (!this.closed.aborted && process.stdout.writableLength > 0)
      await new Promise((resolve) => process.stdout.write("", resolve));
    // Node tells of a failed write a moment later.
    await nextTurn();
  }

  noteError(error: Error): void {
    if (!isReaderGone(error)) this.fault ??= reasonOf(error);
  }

  /** Runs work that matters more than its output: whatever the reader does, printing neither holds it up nor ends it. */
  async serve<T>(log: Log, work: () => Promise<T>): Promise<T> {
    // Node writes to a terminal with the whole process waiting, as after Ctrl-S, and has no public switch for that.
    for (const stream of [process.stdout, process.stderr] as { _handle?: { setBlocking(is: boolean): void } }[])
      stream._handle?.setBlocking(false);
    this.service = { log, warnedAt: Number.NEGATIVE_INFINITY };
    try {
      return await work();
    } finally {
      this.service = undefined;
    }
  }

  private async deliver(text: string): Promise<void> {
    if (this.closed.aborted) return;
    this.outlet.write(text);
    if (await this.outlet.drainTo(0, () => this.isHurried)) return;
    this.fault = "nothing reads it, so the report is cut short";
    this.closing.abort();
  }

  /** Pieces are whole lines, so what is left out spoils no other record. */
  private async offer(pieces: string[]): Promise<void> {
    const { outlet } = this;
    if (!(await outlet.drainTo(MOST_HELD, () => true))) return this.lose("nothing reads it", pieces);
    const text = pieces.join("");
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = text.indexOf("\n", start + BATCH) + 1 || text.length;
      outlet.write(text.slice(start, end));
    }
  }

  private fail(error: Error, dropped: string[]): void {
    this.noteError(error);
    if (this.service) this.lose(isReaderGone(error) ? "it was closed" : reasonOf(error), dropped);
    else this.closing.abort();
  }

  private lose(why: string, texts: string[]): void {
    if (!this.service) return;
    const { log, warnedAt } = this.service;
    for (const text of texts) log.lost.unprinted += linesIn(text);
    if (performance.now() - warnedAt < WARNED_EVERY_MS) return;
    this.service.warnedAt = performance.now();
    log.write("warn", `cannot print to standard output: ${why}; the analysis goes on`, { lines: log.lost.unprinted });
  }
}

export const stdout = new StandardOutput();
