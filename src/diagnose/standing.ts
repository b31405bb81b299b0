import { LIFE } from "../correlate/history.js";
import type { Job } from "../correlate/job.js";
import type { Minion, Status } from "../correlate/minion.js";
import type { Mark } from "../input/observation.js";
import { answersAtOnce } from "../salt/functions.js";
import { dataTerms } from "../salt/targets.js";
import { CLIENT_TIMEOUT, formatDuration, MINUTE, PROBE_TIMEOUT, SECOND } from "../salt/time.js";
import type { Inquiry } from "./inquiry.js";
import { jobName, offset } from "./phrases.js";
import type { Citation } from "./rule.js";
import { Silence } from "./silence.js";

/** An empty answer can overtake the job's own return. */
const RETURN_GRACE = 5 * SECOND;
const SLOWEST_PEER_FACTOR = 10;
const SHORTEST_PATIENCE = MINUTE;

/** How a minion stands in a job that the master has no return for. */
export interface Standing {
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
  if (kill) return { mark: kill, note: "confirmed that it had killed the job" };
  const failed = detail.log?.["return-failed"];
  return failed && { mark: failed, note: "its log says that sending the return failed" };
}

/** Salt's own word holds, unless a `find_job` typed afterwards shows the job still running. */
function printedReason({ detail, words }: Silence): Citation | undefined {
  const isStillRunning = words.lastRunning && words.lastRunning.timing === "guess" && !words.notRunning;
  return detail.gaveUp && !isStillRunning ? { mark: detail.gaveUp.mark, note: PRINTED[detail.gaveUp.how] } : undefined;
}

function probedReason(silence: Silence): Citation | undefined {
  const { inquiry, job, published, worked } = silence;
  const { notRunning, unanswered } = silence.words;
  const late = (mark: Mark): string => (job.hasStart ? offset(mark, published, "the publish") : "");
  if (notRunning) {
    const hasRestarted = (silence.startAfter(worked ?? published)?.at ?? Number.POSITIVE_INFINITY) < notRunning.at;
    if (hasRestarted || inquiry.facts.listenedSince(notRunning) >= RETURN_GRACE) {
      return { mark: notRunning, note: `told find_job that it is not running the job${late(notRunning)}` };
    }
  }
  const isOverdue = unanswered && inquiry.facts.listenedSince(unanswered) >= PROBE_TIMEOUT;
  return isOverdue ? { mark: unanswered, note: `did not answer find_job${late(unanswered)}` } : undefined;
}

/** The return of the slowest peer, from which on nothing more came. */
function lastReturnOf({ inquiry, job, published: { timing } }: Silence): Mark | undefined {
  if (!job.lastReturn) return undefined;
  const { at, place, minion } = job.lastReturn;
  const isEvent = job.form !== "job-cache" && job.form !== "master-log";
  return {
    at,
    place,
    timing,
    quote: isEvent ? `salt/job/${job.jid}/ret/${inquiry.facts.minionAt(minion).id} {…}` : undefined,
  };
}

/** Reasons that rest on time alone, which hold only for a minion that has said nothing about the job. */
function timedReason(silence: Silence, isBusy: boolean, havePeersFinished: boolean): Citation | undefined {
  const { inquiry, job, published } = silence;
  if (!job.hasStart || !inquiry.showsReturns(job)) return undefined;
  const waited = inquiry.facts.listenedSince(published);
  const overdue = (note: string): Citation => ({ mark: lastReturnOf(silence) ?? published, note });
  const time = formatDuration(waited / SECOND);
  if (answersAtOnce(job.fun) && waited >= CLIENT_TIMEOUT)
    return overdue(
      `${job.lastReturn ? "its last peer answered here; " : ""}${job.fun} answers at once, and it sent nothing in ${time}`,
    );
  if (isBusy || !inquiry.showsLife(job) || (silence.signAfter(published) && !silence.comeback)) return undefined;
  if (havePeersFinished && waited >= CLIENT_TIMEOUT)
    return overdue("its peers reported progress and finished; it never began");
  const slowest = job.lastReturn && job.lastReturn.at - published.at;
  const patience =
    inquiry.options.timeout ??
    (slowest === undefined ? undefined : Math.max(SHORTEST_PATIENCE, SLOWEST_PEER_FACTOR * slowest));
  if (patience === undefined || waited < patience) return undefined;
  return overdue(
    slowest === undefined
      ? `nothing came from it in ${time}`
      : `its slowest peer needed ${formatDuration(slowest / SECOND)}; it sent nothing in ${time}`,
  );
}

/** It was silent before, for a reason that would strike this job too, and has not been heard of since. */
function carriedReason(silence: Silence, earlier: Silence | undefined): Citation | undefined {
  if (
    !earlier?.reason ||
    silence.signAfter(earlier.words.lastRunning ?? earlier.published) ||
    !silence.inquiry.showsReturns(silence.job)
  )
    return undefined;
  const isSameStretch =
    silence.inquiry.facts.listenedSince(earlier.published) >= silence.published.at - earlier.published.at;
  const mayHaveIgnoredIt = !earlier.words.unanswered && !earlier.matchesByName && !earlier.worked;
  const { target } = silence.job;
  if (!isSameStretch || (mayHaveIgnoredIt && !(target && dataTerms(target).length > 0))) return undefined;
  return { mark: earlier.reason.mark, note: `was silent in ${jobName(earlier.job)}, and has not been heard of since` };
}

/** The minions that owe the job a return: those listed, and those that a probe shows to be involved. */
function awaitedIn(inquiry: Inquiry, job: Job): Minion[] {
  const indexes = new Set(
    inquiry.notableEntries(job).flatMap(({ minion, reply }) => (reply === "none" ? [minion] : [])),
  );
  for (const probe of job.isListWhole && !job.isRelayed ? [] : job.probes) {
    for (const { minion, reply } of probe.ledger.entries()) {
      if ((probe.asksByList || reply === "running") && !job.hasReturned(minion)) indexes.add(minion);
    }
  }
  const strangers = new Set(indexes.size > 0 ? inquiry.strangersIn(job) : []);
  // A syndic's own key is listed whether or not a minion runs under it.
  const isBareSyndic = (minion: Minion): boolean =>
    inquiry.facts.syndics.has(minion.id) && !minion.history.lastUpTo(LIFE);
  return [...indexes]
    .map((index) => inquiry.facts.minionAt(index))
    .filter((minion) => !strangers.has(minion.id) && !isBareSyndic(minion));
}

/** Decides, job by job in the order of time, how each minion without a return stands. */
export function standingsOf(inquiry: Inquiry): Map<Job, Map<Minion, Standing>> {
  const standings = new Map<Job, Map<Minion, Standing>>();
  const lastSilence = new Map<Minion, Silence>();
  const busy = new Set<Minion>();
  for (const job of inquiry.jobs) {
    const silences = awaitedIn(inquiry, job).map((minion) => new Silence(inquiry, job, minion));
    if (silences.length === 0) continue;
    const havePeersFinished =
      job.hasProgress && job.answered > 0 && !job.waves && silences.every((silence) => !silence.worked);
    const ofJob = new Map<Minion, Standing>();
    for (const silence of silences) {
      const { minion, words, detail } = silence;
      const earlier = lastSilence.get(minion);
      silence.reason =
        statedReason(silence) ?? (words.leftOut ? undefined : probedReason(silence)) ?? printedReason(silence);
      const isMute = !words.leftOut && !words.lastRunning && !detail.log;
      if (isMute)
        silence.reason ??= timedReason(silence, busy.has(minion), havePeersFinished) ?? carriedReason(silence, earlier);
      ofJob.set(minion, standingOf(silence));
      if (silence.reason) {
        if (earlier && (earlier.signAfter(earlier.published)?.at ?? Number.POSITIVE_INFINITY) > silence.published.at)
          earlier.isInStreak = silence.isInStreak = true;
        lastSilence.set(minion, silence);
        busy.delete(minion);
      } else if (silence.worked && !silence.startAfter(silence.worked)) busy.add(minion);
    }
    standings.set(job, ofJob);
  }
  return standings;
}

function standingOf(silence: Silence): Standing {
  const { words, detail } = silence;
  if (silence.reason) return { status: "silent", silence };
  if (detail.log?.returning && silence.job.form === "minion-log")
    return { status: detail.verdict?.outcome ?? "returned", silence };
  if (words.leftOut)
    return {
      status: "pending",
      silence,
      note: "find_job left it out, so it had returned; the input lacks that return",
    };
  return { status: (words.lastRunning ?? detail.log?.started) && !words.notRunning ? "running" : "pending", silence };
}
