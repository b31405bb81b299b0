import type { Provenance } from "../input/observation.js";
import { answersAtOnce, runsStates } from "../salt/functions.js";
import { dataTerms } from "../salt/targets.js";
import { CLIENT_TIMEOUT, formatDuration, PROBE_TIMEOUT, SECOND } from "../salt/time.js";
import { LIFE } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Minion, Status } from "../store/minion.js";
import type { Citation } from "./advice.js";
import type { RuleContext } from "./context.js";
import { laterSilenceReason, patienceFor, unprobedReason } from "./deaths.js";
import { jobName, offset } from "./phrases.js";
import { leftQueueReason, mayBeQueued, queuedRunOf } from "./queue.js";
import { Silence, type SilenceReason } from "./silence.js";

/** An empty answer can overtake the job's own return. */
export const RETURN_GRACE = 5 * SECOND;

const MOST_HOLDERS = 20;

/** How a minion stands in a job that the master has no return for. */
export interface AwaitedStatus {
  status: Status;
  silence: Silence;
  cause?: string;
  note?: string;
}

const PRINTED = {
  "no-response": "Salt gave up on it: no response",
  "not-connected": "Salt gave up on it: not connected",
  "missed-ping": "missed the batch's opening ping, so the job was never sent to it",
};

/** Reasons that the minion itself gave. */
function statedReason({ detail, kill }: Silence): Citation | undefined {
  if (kill) return { provenance: kill, note: "confirmed that it had killed the job" };
  const failed = detail.log?.["return-failed"];
  return failed && { provenance: failed, note: "its log says that sending the return failed" };
}

/** Salt's own word holds, unless a `find_job` typed afterwards shows the job still running. */
function printedReason({ detail, answers }: Silence): Citation | undefined {
  const isStillRunning = answers.lastRunning && answers.lastRunning.timing === "guess" && !answers.notRunning;
  return detail.gaveUp && !isStillRunning
    ? { provenance: detail.gaveUp.provenance, note: PRINTED[detail.gaveUp.how] }
    : undefined;
}

/** `ignored` holds the reason for each probe, which all the minions that ignored it have in common. */
function probedReason(silence: Silence, ignored: Map<Provenance, Citation>): Citation | undefined {
  const { context, job, published, worked } = silence;
  const { notRunning, unanswered } = silence.answers;
  const late = (provenance: Provenance): string => (job.hasStart ? offset(provenance, published, "the publish") : "");
  if (notRunning) {
    const hasRestarted = (silence.startAfter(worked ?? published)?.at ?? Number.POSITIVE_INFINITY) < notRunning.at;
    if (hasRestarted || context.facts.listenedSince(notRunning) >= RETURN_GRACE) {
      return { provenance: notRunning, note: `told find_job that it is not running the job${late(notRunning)}` };
    }
  }
  const isCommon = published === job.start;
  const known = unanswered && isCommon ? ignored.get(unanswered) : undefined;
  if (known || !unanswered || context.facts.listenedSince(unanswered) < context.probingOf(job).timeout) return known;
  const reason = { provenance: unanswered, note: `did not answer find_job${late(unanswered)}` };
  if (isCommon) ignored.set(unanswered, reason);
  return reason;
}

/** The return of the slowest peer, from which on nothing more came. */
function lastReturnOf({ context, job, published: { timing } }: Silence): Provenance | undefined {
  if (!job.lastReturn) return undefined;
  const { at, place, minion } = job.lastReturn;
  return {
    at,
    place,
    timing,
    quote: job.shows.hasTags ? `salt/job/${job.jid}/ret/${context.facts.minionAt(minion).id} {…}` : undefined,
  };
}

/** Reasons that rest on time alone, which hold only for a minion that has said nothing about the job. */
function timedReason(silence: Silence, isBusy: boolean, havePeersFinished: boolean): SilenceReason | undefined {
  const { context, job, published } = silence;
  if (!job.hasStart || !context.showsReturns(job) || context.options.timeout === Number.POSITIVE_INFINITY)
    return undefined;
  const waited = context.facts.listenedSince(published);
  const overdue = (note: string, isOnlyOverdue = true): SilenceReason => ({
    provenance: lastReturnOf(silence) ?? published,
    note,
    isOnlyOverdue,
  });
  const time = formatDuration(waited / SECOND);
  // By default a return is overdue with the first probe. Whatever was added to either timeout puts that off.
  const isDue = waited >= CLIENT_TIMEOUT && waited >= silence.saltsWait - PROBE_TIMEOUT;
  if (answersAtOnce(job.fun) && isDue)
    return overdue(
      `${job.lastReturn ? "the other returns had come by here; " : ""}${job.fun} answers at once, but this minion sent nothing in ${time}`,
      false,
    );
  if (isBusy || !context.showsLife(job) || (silence.signAfter(published) && !silence.comeback)) return undefined;
  if (havePeersFinished && isDue)
    return overdue("the job's other minions reported progress and finished; this one reported none");
  const slowest = job.lastReturn && job.lastReturn.at - published.at;
  const patience = patienceFor(silence);
  if (patience === undefined || waited < patience) return undefined;
  return overdue(
    slowest === undefined
      ? `nothing came from it in ${time}`
      : `the slowest of the others needed ${formatDuration(slowest / SECOND)}; this minion sent nothing in ${time}`,
  );
}

/** It was silent before, for a reason that holds for this job too, and has not been heard of since. */
function carriedReason(silence: Silence, earlier: Silence | undefined): SilenceReason | undefined {
  if (
    !earlier?.reason ||
    silence.signAfter(earlier.answers.lastRunning ?? earlier.published) ||
    !silence.context.showsReturns(silence.job)
  )
    return undefined;
  const isSameStretch =
    silence.context.facts.listenedSince(earlier.published) >= silence.published.at - earlier.published.at;
  const mayHaveIgnoredIt = !earlier.answers.unanswered && !earlier.matchesByName && !earlier.worked;
  const { target } = silence.job;
  if (!isSameStretch || (mayHaveIgnoredIt && !(target && dataTerms(target).length > 0))) return undefined;
  return {
    provenance: earlier.reason.provenance,
    note: `was silent in ${jobName(earlier.job)}, and has not been heard from since`,
    isOnlyOverdue: earlier.reason.isOnlyOverdue,
  };
}

const isFirm = (reason: SilenceReason | undefined): boolean => reason !== undefined && !reason.isOnlyOverdue;

/** The reason that was found first, unless it is elapsed time alone and the other one is more. */
const firmer = (first: SilenceReason | undefined, other: SilenceReason | undefined): SilenceReason | undefined =>
  first && !isFirm(other) ? first : other;

/** The minions that owe the job a return: those listed, and those that a probe shows to be involved. */
function awaitedIn(context: RuleContext, job: Job): Minion[] {
  const listed = job.replies.rows((reply) => reply === "none").map(({ minion }) => minion);
  const unlisted = new Set<number>();
  for (const probe of job.isListWhole && !job.isRelayed ? [] : job.probes) {
    for (const { minion, reply } of probe.replies.rows()) {
      if ((probe.probe?.asksByList || reply === "running") && !job.replies.has(minion)) unlisted.add(minion);
    }
  }
  const indexes = [...listed, ...unlisted];
  const strangers = new Set(indexes.length > 0 ? context.strangersIn(job) : []);
  const awaited = indexes.map((index) => context.facts.minionAt(index));
  if (strangers.size + context.facts.syndics.size === 0) return awaited;
  // A syndic's own key is listed whether or not a minion runs under it.
  const isBareSyndic = (minion: Minion): boolean => context.facts.syndics.has(minion.id) && !minion.activity.has(LIFE);
  return awaited.filter((minion) => !strangers.has(minion.id) && !isBareSyndic(minion));
}

/** Decides, job by job in the order of time, how each minion without a return stands. */
export function awaitedStatuses(context: RuleContext): Map<Job, Map<Minion, AwaitedStatus>> {
  const awaited = new Map<Job, Map<Minion, AwaitedStatus>>();
  const lastSilence = new Map<Minion, Silence>();
  const busy = new Set<Minion>();
  const queuedRuns = new Set<Job>();
  const stateRuns: Job[] = [];
  const ignoredProbes = new Map<Provenance, Citation>();
  for (const job of context.jobs) {
    const isStateRun = runsStates(job.fun);
    if (isStateRun) stateRuns.push(job);
    if (job.answered === job.size && job.probes.length === 0) continue;
    const silences = awaitedIn(context, job).map((minion) => new Silence(context, job, minion));
    if (silences.length === 0) continue;
    const holders = isStateRun ? stateRuns.slice(-MOST_HOLDERS - 1, -1) : [];
    const havePeersFinished =
      job.hasProgress && job.answered > 0 && !job.batch?.waves && silences.every((silence) => !silence.worked);
    const ofJob = new Map<Minion, AwaitedStatus>();
    for (const silence of silences) {
      const { minion, answers, detail } = silence;
      const earlier = lastSilence.get(minion);
      const holdsLock = (other: Job): boolean =>
        other.replies.has(minion.index) &&
        (other.hasReturned(minion.index) || awaited.get(other)?.get(minion)?.status !== "silent");
      const holder = holders.findLast(holdsLock);
      if (isStateRun && !statedReason(silence) && mayBeQueued(silence, holder)) {
        ofJob.set(minion, queuedStatus(silence, holder, queuedRuns));
        continue;
      }
      silence.reason =
        statedReason(silence) ??
        (answers.leftOut ? undefined : probedReason(silence, ignoredProbes)) ??
        printedReason(silence);
      const isMute = !answers.leftOut && !answers.lastRunning && !detail.log;
      if (isMute) silence.reason ??= timedReason(silence, busy.has(minion), havePeersFinished);
      if (isMute && !isFirm(silence.reason)) silence.reason = firmer(silence.reason, carriedReason(silence, earlier));
      if (!isFirm(silence.reason)) silence.reason = firmer(silence.reason, unprobedReason(silence, busy.has(minion)));
      ofJob.set(minion, statusOf(silence));
      if (silence.reason) {
        if (earlier && (earlier.signAfter(earlier.published)?.at ?? Number.POSITIVE_INFINITY) > silence.published.at)
          earlier.isInStreak = silence.isInStreak = true;
        lastSilence.set(minion, silence);
        busy.delete(minion);
      } else if (silence.worked && !silence.startAfter(silence.worked)) busy.add(minion);
    }
    awaited.set(job, ofJob);
  }
  for (const ofJob of awaited.values()) {
    for (const { status, silence } of ofJob.values()) {
      const { minion } = silence;
      const isInDoubt = status === "pending" || status === "running" || silence.reason?.isOnlyOverdue;
      const later = isInDoubt ? lastSilence.get(minion) : undefined;
      if (later && later.published.at > silence.published.at)
        silence.reason = firmer(silence.reason, laterSilenceReason(silence, later));
      if (silence.reason && status !== "silent") ofJob.set(minion, statusOf(silence));
    }
  }
  return awaited;
}

function queuedStatus(silence: Silence, holder: Job | undefined, taken: Set<Job>): AwaitedStatus {
  const run = queuedRunOf(silence, taken);
  silence.isQueued = true;
  silence.reason = run ? undefined : leftQueueReason(silence, holder);
  if (silence.reason) return statusOf(silence);
  if (!run)
    return {
      status: "pending",
      silence,
      note: "it may wait in the minion's queue behind another state run, where find_job does not see it",
    };
  taken.add(run);
  const status = run.replies.replyOf(silence.minion.index) === "succeeded" ? "succeeded" : "returned";
  return { status, silence, note: `it was queued, and most likely ran as job ${run.key}` };
}

function statusOf(silence: Silence): AwaitedStatus {
  const { answers, detail } = silence;
  if (silence.reason) return { status: "silent", silence };
  if (detail.log?.returning && silence.job.shows.witness === "minion")
    return { status: detail.result?.outcome ?? "returned", silence };
  if (answers.leftOut)
    return {
      status: "pending",
      silence,
      note: "Salt stopped asking it about the job, so it had returned; the input lacks that return",
    };
  return {
    status: (answers.lastRunning ?? detail.log?.started) && !answers.notRunning ? "running" : "pending",
    silence,
  };
}
