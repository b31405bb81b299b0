import { RETURN_GRACE } from "../../diagnose/awaited.js";
import type { Report } from "../../report/types.js";
import { CLIENT_TIMEOUT, PROBE_TIMEOUT } from "../../salt/time.js";

/** The rest after a report, in multiples of what it cost: while ordinary events come, and while only time passes. */
const [BUSY_REST, IDLE_REST] = [10, 30];
/** News that keeps coming, as in a storm of failures, takes at most a third of the time. */
const STORM_REST = 2;
/** So many reports in a row follow news with no rest, since a failure seldom comes alone. */
const UNRESTED = 2;
const SHORTEST_REST_MS = 250;
/** Any event may be a probe, which a report must have seen before its time is up. */
const LONGEST_BUSY_REST_MS = 4000;
/** A report rounds its times. */
const ROUNDING_MS = 5;

/** When the next minion falls silent unless it speaks, by the master's clock and in milliseconds. */
export function nextDeadline({ jobs }: Report, now: number): number {
  let next = Number.POSITIVE_INFINITY;
  for (const { settled, start, probes } of jobs) {
    if (settled || start === null) continue;
    const note = (seconds: number | null, wait: number): void => {
      const at = Date.parse(start) + 1000 * (seconds ?? 0) + wait / 1000 + ROUNDING_MS;
      if (at > now && at < next) next = at;
    };
    note(0, CLIENT_TIMEOUT);
    for (const { seconds, unanswered, answers } of probes) {
      if (unanswered > 0) note(seconds, PROBE_TIMEOUT);
      for (const each of answers) if (each.answer === "not-running") note(each.seconds, RETURN_GRACE);
    }
  }
  return next;
}

/** Why another report may differ from the last: bad news, ordinary events, old ones, or only the passing of time. */
export type Occasion = "news" | "events" | "backlog" | "time";

/** Decides when the next report is worth its cost. Times are the wall clock's, in milliseconds. */
export class Pacing {
  cost = 0;
  private endedAt = Number.NEGATIVE_INFINITY;
  /** How many reports in a row were made for news. */
  private hurried = 0;

  isDue(occasion: Occasion, now: number, deadlineIn: number): boolean {
    const rested = now - this.endedAt;
    if (occasion === "news") return this.hurried < UNRESTED || rested >= STORM_REST * this.cost;
    // A report that began just before a deadline would hold up the one that matters.
    if (deadlineIn > 0 && deadlineIn < 2 * this.cost) return false;
    const rests = {
      events: Math.min(BUSY_REST * this.cost, Math.max(LONGEST_BUSY_REST_MS, STORM_REST * this.cost)),
      backlog: BUSY_REST * this.cost,
      time: IDLE_REST * this.cost,
    };
    return rested >= Math.max(SHORTEST_REST_MS, rests[occasion]);
  }

  noteReport(occasion: Occasion, began: number, ended: number): void {
    const wasCalm = began - this.endedAt > 2 * STORM_REST * this.cost;
    this.hurried = occasion === "news" ? (wasCalm ? 0 : this.hurried) + 1 : 0;
    [this.cost, this.endedAt] = [ended - began, ended];
  }
}
