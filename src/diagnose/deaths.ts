import type { Provenance } from "../input/observation.js";
import { runsStates } from "../salt/functions.js";
import { CLIENT_TIMEOUT, formatDuration, HOUR, MINUTE, SECOND } from "../salt/time.js";
import { LIFE } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Citation } from "./advice.js";
import { jobName, offset } from "./phrases.js";
import { takesLock } from "./reruns.js";
import { beaconRhythm } from "./rhythm.js";
import type { Silence, SilenceReason } from "./silence.js";

const SLOWEST_PEER_FACTOR = 10;
const SHORTEST_PATIENCE = MINUTE;
const MISSED_BEACONS = 4;
const SHORTEST_LULL = 20 * SECOND;
const MOST_LATER_JOBS = 20;

/** How long a minion may take, going by its peers. */
export function patienceFor({ context, job, published }: Silence): number | undefined {
  const slowest = job.lastReturn && job.lastReturn.at - published.at;
  return (
    context.options.timeout ??
    (slowest === undefined ? undefined : Math.max(SHORTEST_PATIENCE, SLOWEST_PEER_FACTOR * slowest))
  );
}

/** A job can outlive a restart, so its return gets a little time. */
function startedAnew(silence: Silence): Citation | undefined {
  const { context, job, published, worked } = silence;
  const start = silence.startAfter(worked ?? published);
  const grace = job.lastReturn ? 3 * CLIENT_TIMEOUT : SHORTEST_PATIENCE;
  if (!start || context.facts.listenedSince(start) < grace) return undefined;
  return {
    provenance: start,
    note: `started again${offset(start, published, "the publish")}, and sent no return`,
    mayRepeat: true,
  };
}

function beaconStopped({ context, minion }: Silence): SilenceReason | undefined {
  const { last, period = 0 } = beaconRhythm(minion) ?? {};
  const latest = last && minion.activity.lastUpTo(LIFE);
  if (!last || !latest || latest.at - last.at > period) return undefined;
  // Only the events of others show that it is not the whole bus that has fallen quiet.
  const lull = Math.min(context.facts.listenedSince(latest), (context.facts.coverage.stamp.latest ?? 0) - latest.at);
  if (lull < Math.max(MISSED_BEACONS * period, SHORTEST_LULL)) return undefined;
  const [pace, time] = [period, lull].map((each) => formatDuration(each / SECOND));
  return {
    provenance: last,
    note: `its beacons, which came every ${pace}, stop here; nothing came in the ${time} after`,
    lastHeard: latest,
  };
}

/** A 3008 batch stops waiting for a minion without a word, even while it runs. */
function leftByBatch(silence: Silence, isOverdue: boolean): SilenceReason | undefined {
  const { context, job, published, worked } = silence;
  if (context.options.timeout === Number.POSITIVE_INFINITY) return undefined;
  if (job.batch?.phase !== "complete" && job.batch?.phase !== "halted") return undefined;
  const isOver = worked ? isOverdue : context.facts.listenedSince({ ...published, at: job.endAt }) >= CLIENT_TIMEOUT;
  return isOver
    ? { provenance: published, note: "the batch has ended without its return", isOnlyOverdue: true }
    : undefined;
}

/** It has gone on to other jobs. A second state run cannot succeed while the first one holds the lock. */
function movedOn(silence: Silence, isOverdue: boolean): SilenceReason | undefined {
  const { context, job, minion, published, worked } = silence;
  const { facts } = context;
  // On the bus a state run shows itself by asking for pillar, and any long job may be at work unseen.
  const mayBeAtWork = worked !== undefined || (context.showsLife(job) && !(runsStates(job.fun) && facts.hasRefreshes));
  const reasonOf = (provenance: Provenance, later: Job, isOnlyOverdue: boolean): SilenceReason => ({
    provenance,
    note: `returned the later ${jobName(later)}, and still not this one`,
    isJobGone: true,
    isOnlyOverdue,
  });
  const since = (worked ?? published).at;
  let returns = 0;
  for (const [reply, later] of silence.returnsAfter(worked ?? published, MOST_LATER_JOBS)) {
    returns++;
    if (!later?.hasStart || later.start.at <= published.at) continue;
    const tookLock = takesLock(job) && takesLock(later) && later.replies.replyOf(minion.index) === "succeeded";
    // Where the input would not show it at work, a long job can run beside the later ones.
    if ((tookLock && facts.listenedSince(reply) >= CLIENT_TIMEOUT) || (isOverdue && !mayBeAtWork))
      return reasonOf(reply, later, !tookLock && !context.showsLife(job));
  }
  // A busy minion's next state run can be any number of returns away.
  const taker = returns === MOST_LATER_JOBS && takesLock(job) && context.reruns.firstLockTaker(since, minion.index);
  const reply = taker ? taker.replies.get(minion.index) : undefined;
  return taker && reply && facts.listenedSince(reply) >= CLIENT_TIMEOUT ? reasonOf(reply, taker, false) : undefined;
}

/** Why no return will come for a job that nobody probes, as with `--async`, a reactor, or a command that was ended. */
export function unprobedReason(silence: Silence, isBusy: boolean): SilenceReason | undefined {
  const { context, job, published, worked } = silence;
  if (!job.hasStart || !context.showsReturns(job) || silence.answers.leftOut || silence.detail.log) return undefined;
  const [patience = Number.POSITIVE_INFINITY, waited] = [
    patienceFor(silence),
    context.facts.listenedSince(worked ?? published),
  ];
  const isOverdue = waited >= patience && !isBusy;
  const reason =
    startedAnew(silence) ?? beaconStopped(silence) ?? movedOn(silence, isOverdue) ?? leftByBatch(silence, isOverdue);
  if (reason || !isOverdue || waited < HOUR || silence.answers.lastRunning) return reason;
  return {
    provenance: worked ?? published,
    note: `the job's other minions finished long ago; this one sent no return in ${formatDuration(waited / SECOND)}`,
    isOnlyOverdue: true,
  };
}

/** It has not been heard of since before a later job, in which it was plainly silent. */
export function laterSilenceReason(silence: Silence, later: Silence | undefined): SilenceReason | undefined {
  if (!later?.reason || silence.answers.leftOut || !silence.context.showsReturns(silence.job)) return undefined;
  const wasAsked = later.answers.unanswered !== undefined || later.matchesByName;
  const isSameStretch =
    silence.context.facts.listenedSince(silence.published) >= later.published.at - silence.published.at;
  if (!wasAsked || !isSameStretch || silence.signAfter(later.published) || later.published.timing === "guess")
    return undefined;
  return {
    provenance: later.reason.provenance,
    note: `was silent in the later ${jobName(later.job)}, and has not been heard from since`,
    lastHeard: silence.minion.activity.lastUpTo(LIFE) ?? silence.published,
    isOnlyOverdue: later.reason.isOnlyOverdue,
  };
}
