import { killsJobs } from "../salt/functions.js";
import { MINUTE, PROBE_TIMEOUT } from "../salt/time.js";
import { addTo } from "../salt/values.js";
import type { Facts } from "./facts.js";
import type { Job } from "./job.js";
import { Roster } from "./roster.js";

/** A job is folded once it has been quiet this long: longer than a minion goes on resending a return. */
const QUIET_TIME = 5 * MINUTE;

/** What one sweep folds, by minion. Counting in arrays, and adding up once, spares a cache miss for each outcome. */
interface Tally {
  succeeded: Int32Array;
  lastAt: Float64Array;
}

/** The times about which a diagnosis will ask the history of a minion that has not returned. */
function anchorsOf(job: Job, minion: number): number[] {
  const asked = job.probes.flatMap((probe) => {
    const entry = probe.ledger.get(minion);
    return entry ? [entry.reply === "none" ? probe.start.at : entry.at] : [];
  });
  const progress = job.details?.get(minion)?.progress?.last.mark.at;
  return [job.startFor(minion).at, ...asked, ...(progress === undefined ? [] : [progress])];
}

/** Turns a job's healthy outcomes into counts. Any row that a rule might have something to say about stays. */
function foldJob(facts: Facts, job: Job, tally: Tally): void {
  const lateAfter = job.probes.reduce(
    (late, probe) =>
      probe.firstRunningAt > probe.start.at + PROBE_TIMEOUT ? Math.min(late, probe.start.at + PROBE_TIMEOUT) : late,
    Number.POSITIVE_INFINITY,
  );
  job.folded ??= { roster: new Roster(), succeeded: 0, returned: 0 };
  const { folded, details, isListWhole } = job;
  const startedAt = job.start.at;
  let returned = 0;
  const healthy = job.ledger.remove((minion, reply, isListed, at) => {
    if ((reply !== "succeeded" && reply !== "returned") || at > lateAfter || (isListWhole && !isListed)) return false;
    const detail = details?.get(minion);
    if (detail?.duplicate || detail?.gaveUp) return false;
    if (detail) details?.delete(minion);
    if (reply === "succeeded") tally.succeeded[minion] = (tally.succeeded[minion] as number) + 1;
    else {
      facts.minionAt(minion).folded.returned++;
      returned++;
    }
    if (startedAt > (tally.lastAt[minion] as number)) tally.lastAt[minion] = startedAt;
    return true;
  });
  folded.returned += returned;
  folded.succeeded += healthy.length - returned;
  folded.roster.addAll(healthy);
  for (const probe of job.probes)
    probe.foldedQuestions += probe.ledger.remove((minion) => folded.roster.has(minion)).length;
}

function waitingIn(job: Job): number[] {
  const asked = job.probes.flatMap((probe) => probe.ledger.entries()).filter(({ minion }) => !job.ledger.has(minion));
  return [...job.ledger.entries(), ...(job.hasStart ? [] : asked)]
    .map(({ minion }) => minion)
    .filter((minion) => !job.hasReturned(minion));
}

/** Folds the jobs that have gone quiet, thins each minion's history, and returns the jobs that it folded. */
export function foldSettled(facts: Facts): Job[] {
  const horizon = Math.max(facts.coverage.stamp.now, facts.coverage.log.now) - QUIET_TIME;
  const folded: Job[] = [];
  const tally = { succeeded: new Int32Array(facts.minions.length), lastAt: new Float64Array(facts.minions.length) };
  const passing = new Map<number, number[]>();
  facts.active = facts.active.filter((job) => {
    if (job.subject || !facts.isKept(job)) return false;
    const isQuiet = job.lastAt < horizon;
    if (isQuiet && !killsJobs(job.fun) && !job.isProbe) foldJob(facts, job, tally);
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
  facts.signs.drain(facts.minions, horizon, ({ anchors, index }) => anchors.length > 0 || passing.has(index));
  for (const minion of facts.minions) {
    minion.folded.succeeded += tally.succeeded[minion.index] as number;
    minion.lastFoldedAt = Math.max(minion.lastFoldedAt, tally.lastAt[minion.index] as number);
    minion.history.thin(minion.anchors.concat(passing.get(minion.index) ?? []), horizon);
  }
  return folded;
}
