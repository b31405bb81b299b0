import { EventEmitter, once } from "node:events";
import type { Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";

/** A reader that takes nothing for this long has stalled. */
const STALL_MS = 2000;

/** A queue before a stream. It hands over one piece at a time, and so can tell a slow reader from a stalled one. */
export class Outlet {
  /** The characters that the reader has yet to take. */
  held = 0;
  private readonly queue: string[] = [];
  private readonly moves = new EventEmitter().setMaxListeners(0);
  private isStalled = false;
  private handedOverAt = 0;

  /** `onError` is given what was still queued, which is dropped. Later writes are tried afresh. */
  constructor(
    private readonly stream: Writable,
    private readonly onError: (error: Error, dropped: string[]) => void,
  ) {}

  write(text: string): void {
    if (text === "") return;
    this.held += text.length;
    if (this.queue.push(text) === 1) this.handOver(text);
  }

  /** Waits until at most `most` is held, and says whether that came. It ends early on a stall, if `mayGiveUp`. */
  async drainTo(most: number, mayGiveUp: () => boolean): Promise<boolean> {
    while (this.held > most) {
      if (this.isStalled && mayGiveUp()) return false;
      const before = this.held;
      const waited = this.isStalled ? 0 : performance.now() - this.handedOverAt;
      const timer = setTimeout(() => this.moves.emit("move", true), Math.max(0, STALL_MS - waited));
      const [isLate] = await once(this.moves, "move");
      clearTimeout(timer);
      if (!isLate) continue;
      // If this process was the busy one, the timer is heard before the write that ended meanwhile.
      await nextTurn();
      this.isStalled = this.held >= before;
    }
    return true;
  }

  private handOver(text: string): void {
    this.handedOverAt = performance.now();
    this.stream.write(text, (error) => {
      const gone = this.queue.splice(0, error ? this.queue.length : 1);
      this.held = error ? 0 : this.held - text.length;
      this.isStalled = false;
      if (this.queue[0] !== undefined) this.handOver(this.queue[0]);
      if (error) this.onError(error, gone);
      this.moves.emit("move", false);
    });
  }
}
