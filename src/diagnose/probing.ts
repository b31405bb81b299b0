import type { Job } from "../correlate/job.js";
import type { Mark } from "../input/observation.js";
import { MINUTE, PROBE_TIMEOUT } from "../salt/time.js";

/** The probes that the waiting client sent about one job, and the moment at which it stopped waiting. */
export interface Probing {
  all: Job[];
  rounds: Job[];
  gaveUp: { probe: Job; at: number } | undefined;
}

/** What one minion has said, or failed to say, about one job. */
export interface Words {
  /** Its latest progress, or answer that it runs the job. */
  lastRunning: Mark | undefined;
  /** Its first answer after that, if it was "not running". */
  notRunning: Mark | undefined;
  /** The first probe after that which it left unanswered. */
  unanswered: Mark | undefined;
  /** A probe that left it out, so the client had its return by then. */
  leftOut: Mark | undefined;
}

/** The client gives up after a round in which nobody ran the job. A probe long after that is somebody's own. */
export function probingOf(job: Job): Probing {
  const all = job.probes.toSorted((a, b) => a.start.at - b.start.at);
  const sent = all.filter((probe) => probe.hasStart && probe.form !== "terminal");
  const last = sent.findIndex((probe, index) => {
    const hasUnreadAnswer = probe.ledger
      .entries()
      .some(({ reply, at }) => reply === "returned" && at < probe.start.at + PROBE_TIMEOUT);
    const isFollowed = (sent[index + 1]?.start.at ?? Number.POSITIVE_INFINITY) < probe.start.at + MINUTE;
    return probe.firstRunningAt > probe.start.at + PROBE_TIMEOUT && !isFollowed && !hasUnreadAnswer;
  });
  const probe = sent[last];
  return {
    all,
    rounds: probe ? sent.slice(0, last + 1) : sent,
    gaveUp: probe && { probe, at: probe.start.at + PROBE_TIMEOUT },
  };
}

export function wordsOf(job: Job, probing: Probing, minion: number): Words {
  const words: Words = {
    lastRunning: job.details?.get(minion)?.progress?.last.mark,
    notRunning: undefined,
    unanswered: undefined,
    leftOut: undefined,
  };
  for (const probe of probing.all) {
    const entry = probe.ledger.get(minion);
    if (entry?.reply === "running" && entry.at > (words.lastRunning?.at ?? -1)) words.lastRunning = entry;
  }
  const since = words.lastRunning?.at ?? -1;
  for (const probe of probing.all) {
    const entry = probe.ledger.get(minion);
    if (entry?.reply === "not-running" && entry.at > since) words.notRunning ??= entry;
    if (entry?.reply === "none" && probe.start.at > since) words.unanswered ??= probe.start;
    // An answer that a log mentions without its content may well have been "running".
    if (entry?.reply === "returned") words.unanswered = undefined;
  }
  // Each wave of a batch is probed by itself, under the same jid.
  const latest = job.waves ? undefined : probing.rounds.at(-1);
  if (latest?.asksByList && latest.isListWhole && !latest.ledger.has(minion) && latest.start.at > since)
    words.leftOut = latest.start;
  return words;
}
