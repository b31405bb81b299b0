import { BEACONS, type MinionEvent } from "../store/activity.js";
import type { Minion } from "../store/minion.js";

export const MOST_BEATS = 12;

/** The longest pause between these times, if it recurs, so that a longer one would be out of the ordinary. */
export function periodOf(times: number[], tolerance: number): number | undefined {
  const recent = times.slice(-MOST_BEATS);
  const pauses = recent.slice(1).map((at, index) => at - (recent[index] as number));
  const longest = Math.max(...pauses);
  const alike = pauses.filter((pause) => pause >= longest * (1 - tolerance)).length;
  return longest > 0 && alike >= 2 && alike * 4 >= pauses.length ? longest : undefined;
}

/** The last beacon up to that time, and how often they had been coming, if they came steadily. */
export function beaconRhythm({ activity }: Minion, upTo?: number): { last: MinionEvent; period: number } | undefined {
  const last = activity.lastUpTo(BEACONS, upTo);
  const times: number[] = [];
  for (let beat = last; beat && times.length < MOST_BEATS; beat = activity.lastUpTo(BEACONS, beat.at - 1))
    times.unshift(beat.at);
  const period = periodOf(times, 0.2);
  return last && period ? { last, period } : undefined;
}
