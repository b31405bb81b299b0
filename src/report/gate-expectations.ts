import { workOf } from "../diagnose/reruns.js";
import { runsStates } from "../salt/functions.js";
import { matchesGlob } from "../salt/glob.js";
import type { Job, JobMinion } from "./types.js";

/** An SLS that must be among those that ran, on the minions that the glob matches. */
export interface ExpectedSls {
  minions: string;
  sls: string;
}

/** What a deploy must have done, beyond not failing. */
export interface Expectations {
  allowsDryRun?: boolean;
  sls?: ExpectedSls[];
  changes?: boolean;
}

/** Why a minion on which nothing failed still does not count as deployed. */
export interface Shortfall {
  cause: "dry-run" | "sls-missing" | "no-changes";
  note: string;
}

export interface MinionRun {
  job: Job;
  row: JobMinion;
}

/** Reads `app`, or `web*:app`. */
export function parseExpectedSls(entry: string): ExpectedSls {
  const at = entry.lastIndexOf(":");
  return { minions: at < 0 ? "*" : entry.slice(0, at), sls: entry.slice(at + 1).replaceAll("/", ".") };
}

/** A dry step ahead of a real one is only a check. */
export function isDryRun(jobs: Job[]): boolean {
  const stateRuns = jobs.filter(({ fun }) => runsStates(fun ?? undefined));
  return (
    jobs.some(({ kind, dryRun, parent }) => kind !== "minion" && dryRun && parent === null) ||
    (stateRuns.length > 0 && stateRuns.every(({ dryRun }) => dryRun))
  );
}

function leftPending(runs: MinionRun[], jobs: Job[]): string | undefined {
  const isMadeUpFor = ({ fun, sls }: Job): boolean =>
    runs.some(({ job }) => !job.dryRun && workOf(job.fun, job.sls) === workOf(fun, sls));
  // `test: True` in a minion's configuration shows only in its results.
  const pending = runs.find(({ job, row }) => row.states?.wouldChange && !(job.dryRun && isMadeUpFor(job)))?.job;
  if (!pending) return undefined;
  const keys = jobs
    .filter((job) => job === pending || (job.batch && job.batch === pending.batch))
    .map(({ key }) => key);
  const step = jobs.flatMap(({ steps = [] }) => steps).find(({ job }) => job !== null && keys.includes(job));
  return `${step && pending.dryRun ? `the step ${step.id}` : "it"} ran in test mode, and left changes pending`;
}

/** Gives a test of one minion's runs among the deploy's `jobs`, all of which went well. */
export function shortfallTest(
  jobs: Job[],
  { allowsDryRun, sls = [], changes }: Expectations,
): (id: string, runs: MinionRun[]) => Shortfall | undefined {
  // A command that asked for a dry run has a verdict of its own.
  const runner = jobs.find(({ kind, parent }) => kind !== "minion" && parent === null);
  const acceptsDry = allowsDryRun || (runner ? runner.dryRun : isDryRun(jobs));
  return (id, runs) => {
    const pending = allowsDryRun
      ? undefined
      : leftPending(acceptsDry ? runs.filter(({ job }) => !job.dryRun) : runs, jobs);
    if (pending) return { cause: "dry-run", note: pending };
    const counts = runs.flatMap(({ job, row }) => (acceptsDry || !job.dryRun ? (row.states ?? []) : []));
    const ran = counts.flatMap((each) => each.sls ?? []);
    // An `init.sls` may have no state of its own, and only include the files beside it.
    const hasRun = (glob: string): boolean =>
      ran.some((name) => matchesGlob(glob, name) || matchesGlob(`${glob}.*`, name));
    const missing = sls.filter((each) => matchesGlob(each.minions, id) && !hasRun(each.sls)).map((each) => each.sls);
    if (missing.length > 0)
      return { cause: "sls-missing", note: `no state of ${missing.join(" or ")} was seen to run` };
    const hasChanged = counts.some(({ changed, wouldChange }) => changed + (acceptsDry ? wouldChange : 0) > 0);
    return changes && !hasChanged ? { cause: "no-changes", note: "no state was seen to change anything" } : undefined;
  };
}
