import { MINUTE, SECOND } from "../salt/time.js";
import { addTo, copyWith } from "../salt/values.js";
import type { Facts, FactsView } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { Detail } from "../store/job-parts.js";
import type { Minion } from "../store/minion.js";
import { LogOwners } from "./log-owners.js";

const LONGEST_WAIT_FOR_RETURN = 30 * MINUTE;

/** The facts, with what belongs together but shares no jid or id joined in copies of the jobs concerned. */
export interface JoinedFacts {
  facts: FactsView;
  /** For the key of a job, the key of the one that was joined into it. */
  absorbed: Map<string, string>;
  logOwners: LogOwners;
}

function withDetail(job: Job, minion: number, detail: Detail): Job {
  const details = new Map(job.details).set(minion, { ...job.details?.get(minion), ...detail });
  const replies = job.replies.has(minion) ? job.replies : job.replies.with(minion);
  return copyWith(job, { details, replies });
}

/** A scheduled or `salt-call` run reports progress under one jid and returns under another. */
function joinOwnRuns(jobs: Map<string, Job>): Map<string, string> {
  const absorbed = new Map<string, string>();
  const lone = [...jobs.values()].filter(
    (job) => job.size === 1 && job.kind === "minion" && !job.hasStart && job.probes.length === 0,
  );
  const unreturned = lone.filter((job) => job.hasProgress && job.answered === 0);
  const runsOf = new Map<number, Job[]>();
  for (const job of unreturned.length > 0 ? lone.sort((a, b) => a.first.at - b.first.at) : []) {
    const isOwnRun =
      (job.origin === "schedule" || job.origin === "salt-call") && !job.hasProgress && job.fun?.startsWith("state.");
    const minion = job.replies.anyMinion;
    if (isOwnRun && job.details?.get(minion)?.result?.failures[0]?.cause !== "state-locked") addTo(runsOf, minion, job);
  }
  for (const begun of unreturned.sort((a, b) => b.lastAt - a.lastAt)) {
    const minion = begun.replies.anyMinion;
    const runs = runsOf.get(minion) ?? [];
    const index = runs.findLastIndex((job) => job.first.at < begun.lastAt - SECOND) + 1;
    const run = runs[index];
    if (!run || run.first.at - begun.lastAt > LONGEST_WAIT_FOR_RETURN) continue;
    runs.length = index;
    const joined = withDetail(run, minion, { progress: begun.details?.get(minion)?.progress });
    jobs.set(run.key, Object.assign(joined, { hasProgress: true, first: begun.first }));
    jobs.delete(begun.key);
    absorbed.set(run.key, begun.key);
  }
  return absorbed;
}

function joinMinionLogs(jobs: Map<string, Job>, owners: LogOwners, unnamed: Minion): void {
  const logged = [...jobs.values()].filter((job) => job.logged);
  for (const job of logged.filter(({ probe }) => !probe)) {
    let joined = job;
    for (const step of job.logged ?? []) {
      const { says, provenance, result } = step;
      const { index } = owners.ofStep(job, step) ?? unnamed;
      const isStranger = step.minion === undefined && job.size > 0 && !job.replies.has(index);
      if (isStranger || job.hasReturned(index)) continue;
      const known = joined.details?.get(index);
      joined = withDetail(joined, index, {
        log: { ...known?.log, [says]: provenance },
        result: result ?? known?.result,
      });
    }
    jobs.set(job.key, joined);
  }
}

/** Writes nothing, so what arrives later can still overturn a join. */
export function joinFacts(facts: Facts): JoinedFacts {
  const jobs = new Map(facts.jobs);
  const unnamed = facts.unnamedMinion();
  const absorbed = joinOwnRuns(jobs);
  const logOwners = new LogOwners(facts);
  joinMinionLogs(jobs, logOwners, unnamed);
  const isNeeded = [...jobs.values()].some((job) => job.logged && job.replies.has(unnamed.index));
  return { facts: facts.viewWith(jobs, isNeeded ? unnamed : undefined), absorbed, logOwners };
}
