import { LIFE, REFRESHES, RETURNS } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import type { RuleContext } from "./context.js";
import type { Rerun } from "./reruns.js";

/** What would show that an occurrence is over. It is data, so that it can outlive its job. */
export type Recovery =
  | { by: "published-job" | "refresh"; after: number }
  | ({ by: "rerun" } & Rerun)
  | { by: "already"; at: number }
  | { by: "nothing" };

/** When an occurrence was first seen to be over, and the job that showed it. */
export interface Relief {
  at: number;
  job?: Job;
}

/** A sign-in, a beacon, a schedule and `salt-call` all work for a minion that gets no jobs. */
export function firstPublishedReturn(
  context: RuleContext,
  minion: Minion,
  after: number,
  until = Number.POSITIVE_INFINITY,
): Relief | undefined {
  const activity = context.activityOf(minion);
  for (let reply = activity.firstAfter(RETURNS, after); reply && reply.at <= until; ) {
    const job = context.facts.jobBySerial(reply.job);
    if (job?.origin === "publish" || job?.origin === "unknown") return { at: reply.at, job };
    reply = activity.firstAfter(RETURNS, reply.at);
  }
  return undefined;
}

/** What showed the recovery, if that came by `until`. With no minion it is the master's. */
export function reliefOf(
  context: RuleContext,
  minion: Minion | undefined,
  recovery: Recovery | undefined,
  until = Number.POSITIVE_INFINITY,
): Relief | undefined {
  let relief: Relief | undefined;
  if (recovery?.by === "already") relief = recovery;
  else if (recovery?.by === "rerun") {
    const job = context.reruns.firstSuccess(recovery, minion?.index, until);
    const returned = minion ? job?.replies.get(minion.index) : job?.runner?.returned?.provenance;
    relief = job && { at: Math.max(job.start.at, returned?.at ?? 0), job };
  } else if (minion && recovery?.by === "refresh") {
    const refresh = minion.activity.firstAfter(REFRESHES, recovery.after);
    relief = refresh && { at: refresh.at };
  } else if (minion && recovery?.by === "published-job")
    relief = firstPublishedReturn(context, minion, recovery.after, until);
  return relief && relief.at <= until ? relief : undefined;
}

/** Whether a lack of relief leaves the question open, as for a minion that has been heard of and not tried. */
export const isUntried = (minion: Minion | undefined, recovery: Recovery | undefined): boolean =>
  !recovery || (recovery.by === "published-job" && minion?.activity.firstAfter(LIFE, recovery.after) !== undefined);
