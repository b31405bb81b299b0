import { HOUR, SECOND } from "../salt/time.js";
import type { Filters, Moment, TimeOfDay } from "./options.js";

const DAY = 24 * HOUR;

const isTimeOfDay = (moment: Moment | undefined): moment is TimeOfDay =>
  moment !== undefined && "secondsOfDay" in moment;

/** When the clock shows that time on the days around a moment, in order. */
function timesAround({ secondsOfDay, localToUtc = (local) => local }: TimeOfDay, at: number): number[] {
  return [-2, -1, 0, 1, 2].map((days) => localToUtc((Math.floor(at / DAY) + days) * DAY + secondsOfDay * SECOND));
}

/**
 * What `--since` and `--until` mean for a capture between these times. A time of day is the latest such time in it,
 * or else the nearest. Where both are times of day, the window ends within a day of its start.
 */
export function windowOf(
  { since, until }: Pick<Filters, "since" | "until">,
  from: number,
  to: number,
): [number, number] {
  const timeOf = (moment: Moment): number => {
    if (moment instanceof Date) return moment.getTime() * 1000;
    if (!isTimeOfDay(moment)) return to - moment.secondsBeforeEnd * SECOND;
    const times = timesAround(moment, to);
    const next = times.findIndex((at) => at > to);
    const [before, after] = times.slice(next - 1) as [number, number];
    return from - before <= after - to ? before : after;
  };
  const start = since ? timeOf(since) : Number.NEGATIVE_INFINITY;
  const end = isTimeOfDay(since) && isTimeOfDay(until) ? timesAround(until, start).find((at) => at > start) : undefined;
  return [start, end ?? (until ? timeOf(until) : Number.POSITIVE_INFINITY)];
}
