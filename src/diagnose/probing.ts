import type { Provenance } from "../input/observation.js";
import { MINUTE, PROBE_TIMEOUT } from "../salt/time.js";
import type { Job } from "../store/job.js";

/** The probes that the waiting client sent about one job, and the moment at which it stopped waiting. */
export interface Probing {
  all: Job[];
  rounds: Job[];
  /** How long it waited for each round's answers. */
  timeout: number;
  gaveUp: { probe: Job; at: number } | undefined;
}

/** What one minion has said, or failed to say, about one job. */
export interface ProbeAnswers {
  /** Its latest progress, or answer that it runs the job. */
  lastRunning: Provenance | undefined;
  /** Its first answer after that, if it was "not running". */
  notRunning: Provenance | undefined;
  /** The first probe after that which it left unanswered. */
  unanswered: Provenance | undefined;
  /** A probe that left it out, so the client had its return by then. */
  leftOut: Provenance | undefined;
}

export const UNPROBED: Probing = { all: [], rounds: [], timeout: PROBE_TIMEOUT, gaveUp: undefined };

/** The client gives up after a round in which nobody ran the job. A probe long after that is somebody's own. */
export function probingOf(job: Job, timeout: number): Probing {
  const all = job.probes.toSorted((a, b) => a.start.at - b.start.at);
  const sent = all.filter((probe) => probe.hasStart && probe.shows.witness === "master");
  const last = sent.findIndex((probe, index) => {
    const hasUnreadAnswer = probe.replies
      .rows((reply) => reply === "returned")
      .some(({ at }) => at < probe.start.at + timeout);
    const isFollowed =
      (sent[index + 1]?.start.at ?? Number.POSITIVE_INFINITY) < probe.start.at + Math.max(MINUTE, 2 * timeout);
    return (probe.probe?.firstRunningAt ?? 0) > probe.start.at + timeout && !isFollowed && !hasUnreadAnswer;
  });
  const probe = sent[last];
  return {
    all,
    rounds: probe ? sent.slice(0, last + 1) : sent,
    timeout,
    gaveUp: probe && { probe, at: probe.start.at + timeout },
  };
}

export function answersOf(job: Job, probing: Probing, minion: number): ProbeAnswers {
  const answers: ProbeAnswers = {
    lastRunning: job.details?.get(minion)?.progress?.last.provenance,
    notRunning: undefined,
    unanswered: undefined,
    leftOut: undefined,
  };
  for (const probe of probing.all) {
    const row = probe.replies.replyOf(minion) === "running" ? probe.replies.get(minion) : undefined;
    if (row && row.at > (answers.lastRunning?.at ?? -1)) answers.lastRunning = row;
  }
  const since = answers.lastRunning?.at ?? -1;
  for (const probe of probing.all) {
    const reply = probe.replies.replyOf(minion);
    const row = reply === "not-running" ? probe.replies.get(minion) : undefined;
    if (row && row.at > since) answers.notRunning ??= row;
    if (reply === "none" && probe.start.at > since && probe.replies.has(minion)) answers.unanswered ??= probe.start;
    // An answer that a log mentions without its content may well have been "running".
    if (reply === "returned") answers.unanswered = undefined;
  }
  // Each wave of a batch is probed by itself, under the same jid.
  const latest = job.batch?.waves ? undefined : probing.rounds.at(-1);
  if (latest?.probe?.asksByList && latest.isListWhole && !latest.replies.has(minion) && latest.start.at > since)
    answers.leftOut = latest.start;
  return answers;
}
