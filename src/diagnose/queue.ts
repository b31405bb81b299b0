import type { Job } from "../store/job.js";
import type { Silence } from "./silence.js";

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
