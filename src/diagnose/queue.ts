import type { Provenance } from "../input/observation.js";
import { formatDuration, HOUR, MINUTE, SECOND } from "../salt/time.js";
import { REFRESHES } from "../store/activity.js";
import type { Job } from "../store/job.js";
import { jobName, offset } from "./phrases.js";
import type { Silence, SilenceReason } from "./silence.js";

const MOST_LATER_JOBS = 50;

/**
 * Whether the state run may wait in the minion's queue, where `find_job` does not see it. `state_queue` in the minion's
 * configuration does not show on the bus, but without it a run behind `holder` would have been refused at once.
 */
export function mayBeQueued({ job, minion, answers, published }: Silence, holder: Job | undefined): boolean {
  if (answers.lastRunning || answers.unanswered) return false;
  if (job.call?.isQueued) return true;
  if (!holder || job.call?.isConcurrent || !answers.notRunning) return false;
  const returnedAt = holder.replies.get(minion.index);
  return !holder.hasReturned(minion.index) || (returnedAt?.at ?? 0) > Math.max(published.at, answers.notRunning.at);
}

/** Some releases run what they have queued under a new jid, for which nothing is published. */
export function queuedRunOf(silence: Silence, taken: Set<Job>): Job | undefined {
  for (const [, run] of silence.returnsAfter(silence.published, MOST_LATER_JOBS)) {
    const isSame = run?.fun?.startsWith("state.") && run.sls === silence.job.sls;
    if (run && isSame && !run.hasStart && run.origin !== "schedule" && !taken.has(run)) return run;
  }
  return undefined;
}

/**
 * Why a queued run will not return. The queue is on disk, and may outlast a restart. A minion serves it as soon as the
 * lock is free, and a run asks for its pillar first, so a minute without that shows that nothing was waiting.
 */
export function leftQueueReason(silence: Silence, holder: Job | undefined): SilenceReason | undefined {
  const { context, job, minion, published, activity } = silence;
  const { facts, options } = context;
  if (!job.hasStart || !context.showsReturns(job)) return undefined;
  const start = silence.startAfter(published);
  if (start && facts.listenedSince(start) >= MINUTE && !activity.firstAfter(REFRESHES, start.at))
    return { provenance: start, note: `started again${offset(start, published, "the publish")}, and did not run it` };
  const freed = holder?.hasReturned(minion.index) ? holder.replies.get(minion.index) : undefined;
  const isHeldUp = holder !== undefined && !freed && !start;
  const since = [start, freed].reduce<Provenance>(
    (latest, each) => (each && each.at > latest.at ? each : latest),
    published,
  );
  const taker = context.reruns.firstLockTaker(since.at, minion.index);
  const reply = taker?.replies.get(minion.index);
  if (taker && reply && facts.listenedSince(reply) >= MINUTE)
    return { provenance: reply, note: `ran the later ${jobName(taker)}, and still not this one`, isJobGone: true };
  const waited = facts.listenedSince(since);
  if (waited < Math.max(options.timeout ?? HOUR, isHeldUp ? 24 * HOUR : 0)) return undefined;
  const note = `it was queued, and no return came in ${formatDuration(waited / SECOND)}`;
  return { provenance: since, note, isOnlyOverdue: true };
}
