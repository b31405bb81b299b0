import { killsJobs } from "../salt/functions.js";
import { MINUTE, PROBE_TIMEOUT } from "../salt/time.js";
import { addTo } from "../salt/values.js";
import type { Facts } from "./facts.js";
import type { Job } from "./job.js";
import { type Entry, Ledger } from "./ledger.js";
import { Roster } from "./roster.js";

/** A job is folded once it has been quiet this long: longer than a minion goes on resending a return. */
const QUIET_TIME = 5 * MINUTE;

/** The times about which a diagnosis will ask the history of a minion that has not returned. */
function anchorsOf(job: Job, minion: number): number[] {
  const asked = job.probes.flatMap((probe) => {
    const entry = probe.ledger.get(minion);
    return entry ? [entry.reply === "none" ? probe.start.at : entry.at] : [];
  });
  const progress = job.details?.get(minion)?.progress?.last.mark.at;
  return [job.startFor(minion).at, ...asked, ...(progress === undefined ? [] : [progress])];
}

function keepOnly(ledger: Ledger, entries: Entry[]): Ledger {
  if (entries.length === ledger.size) return ledger;
  const kept = new Ledger();
  kept.reserve(entries.length);
  for (const entry of entries) kept.put(entry);
  return kept;
}

/** Turns a job's healthy outcomes into counts. Any row that a rule might have something to say about stays. */
function foldJob(facts: Facts, job: Job): void {
  const lateAfter = job.probes.reduce((late, probe) => (probe.firstRunningAt > probe.start.at + PROBE_TIMEOUT ? Math.min(late, probe.start.at + PROBE_TIMEOUT) : late), Number.POSITIVE_INFINITY);
  const kept: Entry[] = [];
  const healthy: number[] = [];
  job.folded ??= { roster: new Roster(), succeeded: 0, returned: 0 };
  for (const entry of job.ledger.entries()) {
    const { minion, reply } = entry;
    const detail = job.details?.get(minion);
    const isNotable = detail?.duplicate || detail?.gaveUp || entry.at > lateAfter || (job.isListWhole && !entry.isListed);
    if ((reply !== "succeeded" && reply !== "returned") || isNotable) kept.push(entry);
    else {
      healthy.push(minion);
      job.folded[reply]++;
      const totals = facts.minionAt(minion);
      totals.folded[reply]++;
      totals.lastFoldedAt = Math.max(totals.lastFoldedAt, job.start.at);
      if (detail) job.details?.delete(minion);
    }
  }
  const { roster } = job.folded;
  roster.addAll(healthy);
  job.ledger = keepOnly(job.ledger, kept);
  for (const probe of job.probes) {
    const before = probe.ledger;
    probe.ledger = keepOnly(before, before.entries().filter(({ minion }) => !roster.has(minion)));
    probe.foldedQuestions += before.size - probe.ledger.size;
  }
}

function waitingIn(job: Job): number[] {
  const asked = job.probes.flatMap((probe) => probe.ledger.entries()).filter(({ minion }) => !job.ledger.has(minion));
  return [...job.ledger.entries(), ...(job.hasStart ? [] : asked)].map(({ minion }) => minion).filter((minion) => !job.hasReturned(minion));
}

/** Folds the jobs that have gone quiet, thins each minion's history, and returns the jobs that it folded. */
export function foldSettled(facts: Facts): Job[] {
  const horizon = Math.max(facts.coverage.stamp.now, facts.coverage.log.now) - QUIET_TIME;
  const folded: Job[] = [];
  const passing = new Map<number, number[]>();
  facts.active = facts.active.filter((job) => {
    if (job.subject || !facts.isKept(job)) return false;
    const isQuiet = job.lastAt < horizon;
    if (isQuiet && !killsJobs(job.fun) && !job.isProbe) foldJob(facts, job);
    const isOld = isQuiet || job.start.at < horizon;
    for (const minion of isOld && !job.isProbe ? new Set(waitingIn(job)) : []) {
      for (const anchor of anchorsOf(job, minion)) {
        if (isQuiet) facts.minionAt(minion).anchors.push(anchor);
        else addTo(passing, minion, anchor);
      }
    }
    if (isQuiet) folded.push(job);
    job.isActive = !isQuiet;
    return !isQuiet;
  });
  for (const minion of facts.minions) minion.history.thin(minion.anchors.concat(passing.get(minion.index) ?? []), horizon);
  return folded;
}
