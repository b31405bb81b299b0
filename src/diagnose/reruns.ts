import { runsStates } from "../salt/functions.js";
import { addTo, bisect, groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** What a job applies, as far as a report shows it: any state run of the same SLS is the same thing. */
export const workOf = (fun: string | null | undefined, sls: string | null | undefined): string | undefined =>
  fun ? (/^state\.(apply|sls|highstate|test)$/.test(fun) ? `state ${sls ?? undefined}` : fun) : undefined;

/** Equal for jobs that do the same thing. */
export function callOf({ fun, call }: Job): string | undefined {
  const work = workOf(fun, call?.sls);
  const saltenv = call?.keywords.find((each) => each.startsWith("saltenv=") && each !== "saltenv=base");
  return work && `${work} ${work === fun ? call?.hash : saltenv}`;
}

export interface Rerun {
  call: string | undefined;
  after: number;
  isDryRun?: boolean;
}

export const rerunOf = (job: Job): Rerun => ({ call: callOf(job), after: job.start.at, isDryRun: job.call?.isDryRun });

/** Jobs up to this size are filed under their minions, so that one minion's runs are not sought among a fleet's. */
const LARGEST_FILED = 16;

/** The runs of one call, in the order of time. A runner's stand under no minion. */
interface Runs {
  wide: Job[];
  byMinion: Map<number | undefined, Job[]>;
}

function runsOf(jobs: Job[]): Runs {
  const runs: Runs = { wide: [], byMinion: new Map() };
  for (const job of jobs) {
    if (job.runner) addTo(runs.byMinion, undefined, job);
    else if (job.size > LARGEST_FILED) runs.wide.push(job);
    else job.replies.forEach((minion) => void addTo(runs.byMinion, minion, job));
  }
  return runs;
}

function firstSuccessIn(
  runs: Runs,
  { after, isDryRun }: Omit<Rerun, "call">,
  minion: number | undefined,
  until: number,
): Job | undefined {
  const firstIn = (jobs: Job[], end: number): Job | undefined => {
    for (let at = bisect(jobs.length, (index) => (jobs[index] as Job).start.at > after); at < jobs.length; at++) {
      const job = jobs[at] as Job;
      if (job.start.at > end) break;
      const outcome = minion === undefined ? job.runner?.returned?.result.outcome : job.replies.replyOf(minion);
      if (outcome === "succeeded" && (isDryRun || !job.call?.isDryRun)) return job;
    }
    return undefined;
  };
  const own = firstIn(runs.byMinion.get(minion) ?? [], until);
  return firstIn(runs.wide, own?.start.at ?? until) ?? own;
}

export const takesLock = ({ fun, call }: Job): boolean => runsStates(fun) && !call?.isConcurrent;

/** Finds where a call that failed has worked since. */
export class Reruns {
  private jobsByCall: Map<string | undefined, Job[]> | undefined;
  private readonly runsByCall = new Map<string, Runs>();
  private lockTakers: Runs | undefined;

  constructor(private readonly jobs: Job[]) {}

  /** The first later run that worked on the minion, or on the master. A dry run makes up only for a dry run. */
  firstSuccess(rerun: Rerun, minion: number | undefined, until = Number.POSITIVE_INFINITY): Job | undefined {
    const { call } = rerun;
    if (call === undefined) return undefined;
    this.jobsByCall ??= groupBy(this.jobs, callOf);
    const runs = this.runsByCall.get(call) ?? runsOf(this.jobsByCall.get(call) ?? []);
    this.runsByCall.set(call, runs);
    return firstSuccessIn(runs, rerun, minion, until);
  }

  /** The first state run that was published later, took the minion's lock, and worked. */
  firstLockTaker(after: number, minion: number): Job | undefined {
    this.lockTakers ??= runsOf(this.jobs.filter((job) => job.hasStart && takesLock(job)));
    return firstSuccessIn(this.lockTakers, { after, isDryRun: true }, minion, Number.POSITIVE_INFINITY);
  }
}
