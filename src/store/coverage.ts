import type { FastEvents } from "../input/fast-events.js";
import { sourceOf } from "../input/observation.js";
import { HOUR, MINUTE } from "../salt/time.js";
import { bisect } from "../salt/values.js";

/** A lone stamp this far from all others is a clock's mistake, and no time that anybody listened to. */
const STRAY_DISTANCE = 7 * 24 * HOUR;
/** The bus is out of order by seconds at most, so time that goes further back shows a step of the clock. */
const SMALLEST_STEP = MINUTE;
const MOST_STEPS = 100;

export interface Stretch {
  from: number;
  to: number;
}

/** From this place on the stamps lie behind earlier ones, and have only come as far as `to`. */
interface Step {
  place: number;
  to: number;
  /** Where the clock had been. */
  peak: number;
}

/** The stretches of time during which somebody was listening. Time outside them counts against no minion. */
export class Coverage {
  private stretches: Stretch[] = [];
  /** The stretch of the event that came last, and of the one before it. */
  private current: Stretch | undefined;
  private previous: Stretch | undefined;
  /** Times after which the listener is known to have stopped. */
  private readonly breaks = new Set<number>();
  private idle = 0;
  private lastAt = 0;
  private lastButOneAt = 0;
  private lastPlace = 0;
  private steps: Step[] = [];
  /** A jump back that the next event must bear out, since one stamp alone may be stray too. */
  private jump: (Step & { before: number }) | undefined;

  /** `longestPause` is how long there may be no event within one stretch. */
  constructor(private readonly longestPause = HOUR) {}

  get latest(): number | undefined {
    return this.all.at(-1)?.to;
  }

  get all(): readonly Stretch[] {
    const { stretches } = this;
    const isStray = ({ from, to }: Stretch, at: number): boolean =>
      from === to &&
      from - (stretches[at - 1]?.to ?? Number.NEGATIVE_INFINITY) > STRAY_DISTANCE &&
      (stretches[at + 1]?.from ?? Number.POSITIVE_INFINITY) - to > STRAY_DISTANCE;
    const kept = stretches.some(isStray) ? stretches.filter((each, at) => !isStray(each, at)) : stretches;
    return kept.length > 0 ? kept : stretches;
  }

  get strayCount(): number {
    return this.stretches.length - this.all.length;
  }

  get hasStepped(): boolean {
    return this.steps.some(({ peak, to }) => peak - to < STRAY_DISTANCE);
  }

  /** The master's time at the event that came last, and the idle time since. */
  get now(): number {
    const last = this.all.at(-1);
    return last ? this.endOf(last) : 0;
  }

  add(at: number, place: number): void {
    if (this.jump || at < this.lastAt - SMALLEST_STEP) this.noteJump(at, place);
    for (const step of this.steps) if (at > step.to) step.to = at;
    const { current } = this;
    if (current && at >= current.from && at - current.to - this.idle < this.longestPause && this.isOpen(current, at))
      current.to = Math.max(current.to, at);
    else this.addStretch(at, at);
    // Only an event proves how far the master's clock has come, so it overrules what idle time suggested.
    this.idle = 0;
    this.lastButOneAt = this.lastAt;
    this.lastAt = at;
    this.lastPlace = place;
  }

  /** The same as adding each. While time goes forward without a pause, only the end of the stretch moves. */
  addAll({ count, times, places }: Pick<FastEvents, "count" | "times" | "places">): void {
    for (let first = 0; first < count; first++) {
      this.add(times[first] as number, places[first] as number);
      const { current } = this;
      if (this.jump || !current || current !== this.stretches.at(-1)) continue;
      const lastButOne = endOfFlow(times, first, count, this.longestPause) - 2;
      if (lastButOne <= first) continue;
      first = lastButOne;
      this.lastAt = times[first] as number;
      current.to = Math.max(current.to, this.lastAt);
    }
  }

  addStretch(from: number, to: number): void {
    const { stretches } = this;
    const joins = (earlierEnd: number, laterStart: number): boolean =>
      laterStart <= earlierEnd || (laterStart - earlierEnd < this.longestPause && !this.breaks.has(earlierEnd));
    const first = bisect(stretches.length, (index) => joins((stretches[index] as Stretch).to, from));
    let end = first;
    while (end < stretches.length && joins(to, (stretches[end] as Stretch).from)) end++;
    const joined = stretches.slice(first, end);
    const stretch = { from: Math.min(from, joined[0]?.from ?? from), to: Math.max(to, joined.at(-1)?.to ?? to) };
    stretches.splice(first, end - first, stretch);
    this.previous = this.current;
    this.current = this.breaks.has(stretch.to) ? undefined : stretch;
  }

  /** The listener stopped after the latest event. */
  addBreak(): void {
    const { current } = this;
    if (current) {
      current.to += this.idle;
      this.breaks.add(current.to);
    }
    this.current = undefined;
    this.idle = 0;
  }

  /** The pipe has been open, with nothing on it, for this long since the latest event. */
  setIdle(duration: number): void {
    if (this.current) this.idle = duration;
  }

  /** For how long the capture listened without a gap after the event at that time and place. */
  listenedSince(at: number, place = 0): number {
    const { stretches } = this;
    const stretch = stretches[bisect(stretches.length, (index) => (stretches[index] as Stretch).from > at) - 1];
    if (!stretch) return 0;
    const step = this.steps.findLast((each) => each.place <= place && sourceOf(each.place) === sourceOf(place));
    const end = this.endOf(stretch);
    return Math.max(0, (step && step.to < step.peak ? Math.min(end, step.to + this.idle) : end) - at);
  }

  /** Whether it can grow to that time without meeting the next stretch. */
  private isOpen(stretch: Stretch, at: number): boolean {
    return at <= stretch.to || stretch === this.stretches[this.stretches.length - 1];
  }

  private endOf(stretch: Stretch): number {
    const { current } = this;
    const isBehindStray =
      stretch === this.previous && current?.from === current?.to && Math.abs(this.lastAt - stretch.to) > STRAY_DISTANCE;
    return stretch === current || isBehindStray ? stretch.to + this.idle : stretch.to;
  }

  private noteJump(at: number, place: number): void {
    const { jump, current } = this;
    this.jump = undefined;
    if (sourceOf(place) !== sourceOf(this.lastPlace)) return;
    if (at < this.lastAt - SMALLEST_STEP) {
      this.jump = { place, to: at, peak: this.lastAt, before: this.lastButOneAt };
      return;
    }
    if (!jump || at <= jump.to || at > jump.peak - SMALLEST_STEP) return;
    // Where time goes on from before a lone stamp, that stamp was wrong, and nobody waited until it.
    const wasLone = jump.before > 0 && jump.before <= jump.to + SMALLEST_STEP;
    if (!wasLone) this.steps = [...this.steps.slice(-MOST_STEPS), jump];
    else if (current?.to === jump.peak) current.to = Math.max(jump.before, jump.to);
  }
}

/** Where the times from `first` on stop rising in steps shorter than the pause. */
function endOfFlow(times: Float64Array, first: number, count: number, pause: number): number {
  let end = first + 1;
  for (; end < count; end++) {
    const step = (times[end] as number) - (times[end - 1] as number);
    if (step < 0 || step >= pause) break;
  }
  return end;
}
