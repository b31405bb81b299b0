import { LIFE, REFRESHES, RETURNS } from "../store/activity.js";
import type { Minion } from "../store/minion.js";
import type { Rerun, RuleContext } from "./context.js";

/** What would show that an occurrence is over. It is data, so that it can outlive its job. */
export type Recovery =
  { by: "published-job" | "refresh"; after: number } | ({ by: "rerun" } & Rerun) | { by: "nothing" | "already" };

const MOST_OWN_RUNS = 1000;

/** A sign-in, a beacon, a schedule and `salt-call` all work for a minion that gets no jobs. */
export function hasReturnedPublished({ facts }: RuleContext, { activity }: Minion, after: number): boolean {
  let reply = activity.lastUpTo(RETURNS);
  for (let left = MOST_OWN_RUNS; reply && reply.at > after && left > 0; left--) {
    const origin = facts.jobBySerial(reply.job)?.origin;
    if (origin === "publish" || origin === "unknown") return true;
    reply = activity.lastUpTo(RETURNS, reply.at - 1);
  }
  return false;
}

/** Null for a minion that has been heard of since, and has not been tried. */
export function hasRecovered(context: RuleContext, id: string | undefined, recovery: Recovery): boolean | null {
  const minion = context.facts.findMinion(id ?? "");
  if (!minion || !("after" in recovery)) return recovery.by === "already";
  if (recovery.by === "rerun") return context.laterSuccess(recovery, minion.index) !== undefined;
  if (recovery.by === "refresh") return minion.activity.firstAfter(REFRESHES, recovery.after) !== undefined;
  if (hasReturnedPublished(context, minion, recovery.after)) return true;
  return minion.activity.firstAfter(LIFE, recovery.after) ? null : false;
}
