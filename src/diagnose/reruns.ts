import type { Failure } from "../salt/errors/parsed-error.js";
import { runsStates } from "../salt/functions.js";
import { addTo, bisect, groupBy, hashText } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** What a job applies, as far as a report shows it: any state run of the same SLS is the same thing. */
export const workOf = (fun: string | null | undefined, sls: string | null | undefined): string | undefined =>
  fun ? (/^state\.(apply|sls|highstate|test)$/.test(fun) ? `state ${sls ?? undefined}` : fun) : undefined;

const saltenvOf = ({ call }: Job): string | undefined =>
  call?.keywords.find((each) => each.startsWith("saltenv=") && each !== "saltenv=base");

/** Equal for jobs that do the same thing. */
export function callOf(job: Job): string | undefined {
  const { fun, call } = job;
  const work = workOf(fun, call?.sls);
  return work && `${work} ${work === fun ? call?.hash : saltenvOf(job)}`;
}

/** Scheduled runs come by the thousand with the same call, which is then spelt out once. */
function byCall(jobs: Job[]): Map<string | undefined, Job[]> {
  let last: Job | undefined;
  let call: string | undefined;
  return groupBy(jobs, (job) => {
    if (job.call !== last?.call || job.fun !== last?.fun) call = callOf(job);
    last = job;
    return call;
  });
}

export interface Rerun {
  call: string | undefined;
  after: number;
  isDryRun?: boolean;
  /** Any other run will do in which all of these SLS files work, or else the one state that failed. */
  states?: { sls: string[]; isWholeCall: boolean; saltenv: string | undefined; id: number | undefined };
}

/** A failure that lies in one SLS is over when that works. Any other needs all that its job was asked to apply. */
export function rerunOf(job: Job, { cause, sls: own, stateId }: Partial<Failure> = {}): Rerun {
  const isOfOneSls = own !== undefined && (cause === "state-failed" || cause === "render-error");
  const sls = isOfOneSls ? [own.replace(/^.*:/, "")] : job.sls?.split(",");
  const id = cause === "state-failed" && stateId !== undefined ? hashText(stateId) : undefined;
  return {
    call: callOf(job),
    after: job.start.at,
    isDryRun: job.call?.isDryRun,
    states: sls && { sls, isWholeCall: !isOfOneSls, saltenv: saltenvOf(job), id },
  };
}

/** Whether the job ran those states on the minion, and none of them failed. */
function hasApplied(job: Job, minion: number, { sls, saltenv, id }: NonNullable<Rerun["states"]>): boolean {
  const clean = job.cleanSlsOf(minion);
  if (!sls.every((name) => clean.includes(name)) || saltenvOf(job) !== saltenv) return false;
  // These two run only a part of an SLS.
  if (job.fun === "state.sls_id") return id !== undefined && job.call?.onlyState === id;
  return !job.call?.keywords.some((each) => each.startsWith("exclude="));
}

/** Jobs up to this size are filed under their minions, so that one minion's runs are not sought among a fleet's. */
const LARGEST_FILED = 16;

/** The runs of one call, in the order of time. A runner's stand under no minion. */
interface Runs {
  wide: Job[];
  /** By minion, what `contentsOf` found. */
  contents: Map<number, string[] | undefined>;
  byMinion: Map<number | undefined, Job[]>;
}

function runsOf(jobs: Job[]): Runs {
  const runs: Runs = { wide: [], contents: new Map(), byMinion: new Map() };
  for (const job of jobs) {
    if (job.runner) addTo(runs.byMinion, undefined, job);
    else if (job.size > LARGEST_FILED) runs.wide.push(job);
    else if (job.size === 1) addTo(runs.byMinion, job.replies.anyMinion, job);
    else for (const minion of job.replies.minions()) addTo(runs.byMinion, minion, job);
  }
  return runs;
}

const hasSucceeded = (job: Job, minion: number | undefined): boolean =>
  (minion === undefined ? job.runner?.returned?.result.outcome : job.replies.replyOf(minion)) === "succeeded";

/** An SLS that only includes others is in no return. A run of the call that worked shows which files it stands for. */
function contentsOf(runs: Runs, minion: number): string[] | undefined {
  if (!runs.contents.has(minion)) {
    const hasWorked = (job: Job): boolean => hasSucceeded(job, minion);
    const names = (runs.byMinion.get(minion)?.findLast(hasWorked) ?? runs.wide.findLast(hasWorked))?.cleanSlsOf(minion);
    runs.contents.set(minion, names?.length ? names : undefined);
  }
  return runs.contents.get(minion);
}

function firstSuccessIn(
  runs: Runs,
  { after, isDryRun }: Omit<Rerun, "call">,
  minion: number | undefined,
  until: number,
  hasWorked = hasSucceeded,
): Job | undefined {
  const firstIn = (jobs: Job[], end: number): Job | undefined => {
    for (let at = bisect(jobs.length, (index) => (jobs[index] as Job).start.at > after); at < jobs.length; at++) {
      const job = jobs[at] as Job;
      if (job.start.at > end) break;
      if ((isDryRun || !job.call?.isDryRun) && hasWorked(job, minion)) return job;
    }
    return undefined;
  };
  const own = firstIn(runs.byMinion.get(minion) ?? [], until);
  return firstIn(runs.wide, own?.start.at ?? until) ?? own;
}

export const takesLock = ({ fun, call }: Job): boolean => runsStates(fun) && !call?.isConcurrent;

/** Finds where a call or a state that failed has worked since. */
export class Reruns {
  private jobsByCall: Map<string | undefined, Job[]> | undefined;
  private readonly runsByCall = new Map<string, Runs>();
  private stateRuns: Runs | undefined;
  private lockTakers: Runs | undefined;

  constructor(private readonly jobs: Job[]) {}

  /** The first later run that worked on the minion, or on the master. A dry run makes up only for a dry run. */
  firstSuccess(rerun: Rerun, minion: number | undefined, until = Number.POSITIVE_INFINITY): Job | undefined {
    const { call, states } = rerun;
    if (call === undefined) return undefined;
    this.jobsByCall ??= byCall(this.jobs);
    const runs = this.runsByCall.get(call) ?? runsOf(this.jobsByCall.get(call) ?? []);
    this.runsByCall.set(call, runs);
    const same = firstSuccessIn(runs, rerun, minion, until);
    if (!states || minion === undefined) return same;
    this.stateRuns ??= runsOf(this.jobs.filter(({ fun }) => runsStates(fun)));
    const needed = { ...states, sls: (states.isWholeCall && contentsOf(runs, minion)) || states.sls };
    const hasWorked = (job: Job): boolean => hasApplied(job, minion, needed);
    return firstSuccessIn(this.stateRuns, rerun, minion, same?.start.at ?? until, hasWorked) ?? same;
  }

  /** The first state run that was published later, took the minion's lock, and worked. */
  firstLockTaker(after: number, minion: number): Job | undefined {
    this.lockTakers ??= runsOf(this.jobs.filter((job) => job.hasStart && takesLock(job)));
    return firstSuccessIn(this.lockTakers, { after, isDryRun: true }, minion, Number.POSITIVE_INFINITY);
  }
}
