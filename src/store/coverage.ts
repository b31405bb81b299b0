import { HOUR } from "../salt/time.js";
import { bisect } from "../salt/values.js";

/** A capture with no event for this long was not listening. */
const LONGEST_PAUSE = HOUR;

export interface Stretch {
  from: number;
  to: number;
}

/** The stretches of time during which somebody was listening. Time outside them counts against no minion. */
export class Coverage {
  private stretches: Stretch[] = [];
  private current: Stretch | undefined;
  /** Times after which the listener is known to have stopped. */
  private readonly breaks = new Set<number>();
  private idleUntil = 0;

  get latest(): number | undefined {
    return this.stretches.at(-1)?.to;
  }

  get all(): readonly Stretch[] {
    return this.stretches;
  }

  get now(): number {
    return Math.max(this.latest ?? 0, this.idleUntil);
  }

  add(at: number): void {
    const { current } = this;
    const isLatest =
      current !== undefined &&
      at >= current.from &&
      (at - current.to < LONGEST_PAUSE || at - this.idleUntil < LONGEST_PAUSE);
    if (isLatest) current.to = Math.max(current.to, at);
    else this.addStretch(at, at);
    // Only an event proves how far the master's clock has come, so it overrules what idle time suggested.
    this.idleUntil = 0;
  }

  addStretch(from: number, to: number): void {
    const { stretches } = this;
    const joins = (earlierEnd: number, laterStart: number): boolean =>
      laterStart <= earlierEnd || (laterStart - earlierEnd < LONGEST_PAUSE && !this.breaks.has(earlierEnd));
    const first = bisect(stretches.length, (index) => joins((stretches[index] as Stretch).to, from));
    let end = first;
    while (end < stretches.length && joins(to, (stretches[end] as Stretch).from)) end++;
    const joined = stretches.slice(first, end);
    stretches.splice(first, end - first, {
      from: Math.min(from, joined[0]?.from ?? from),
      to: Math.max(to, joined.at(-1)?.to ?? to),
    });
    const last = stretches.at(-1) as Stretch;
    this.current = this.breaks.has(last.to) ? undefined : last;
  }

  /** The listener stopped after the latest event. */
  addBreak(): void {
    const last = this.stretches.at(-1);
    if (last) {
      last.to = this.now;
      this.breaks.add(last.to);
    }
    this.current = undefined;
    this.idleUntil = 0;
  }

  /** The pipe has been open, with nothing on it, for this long since the latest event. */
  setIdle(duration: number): void {
    if (this.current) this.idleUntil = this.current.to + duration;
  }

  /** For how long the capture listened without a gap after `at`. */
  listenedSince(at: number): number {
    const { stretches } = this;
    const stretch = stretches[bisect(stretches.length, (index) => (stretches[index] as Stretch).from > at) - 1];
    return stretch ? Math.max(0, (stretch === this.current ? this.now : stretch.to) - at) : 0;
  }
}
