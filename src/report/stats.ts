import { compareText } from "../salt/values.js";
import type { FactsView } from "../store/facts.js";
import type { Job } from "../store/job.js";
import { durationOf, isSettled, statusOf } from "./jobs.js";
import { secondsBetween } from "./provenance.js";
import { totalStates } from "./state-totals.js";
import type { StateCounts, Stats, StatusCounts } from "./types.js";

const MOST_LISTED = 10;
/** With fewer returns a job has no typical time to compare a minion with. */
const FEWEST_PEERS = 2;

type FunctionTotal = Pick<Stats["functions"][number], "fun" | "jobs" | "returns" | "failed" | "silent">;

const rounded = (number: number): number => Math.round(number * 1000) / 1000;
const sorted = (times: number[]): Float64Array => Float64Array.from(times).sort();
const quantile = (times: Float64Array, share: number): number | null =>
  times[Math.ceil(times.length * share) - 1] ?? null;

/** Adds up the jobs that a report shows, with no row made for any minion. */
export class StatsTally {
  private readonly functions = new Map<string, { total: FunctionTotal; times: number[] }>();
  private readonly minions = new Map<number, Stats["slowestMinions"][number]>();
  private readonly stateRuns: StateCounts[] = [];

  constructor(private readonly facts: FactsView) {}

  /** `minions` are those that the filters let through. */
  add(job: Job, counts: StatusCounts, minions: number[]): void {
    const fun = job.fun ?? "?";
    const entry = this.functions.get(fun) ?? { total: { fun, jobs: 0, returns: 0, failed: 0, silent: 0 }, times: [] };
    this.functions.set(fun, entry);
    const { total, times } = entry;
    total.jobs++;
    total.silent += counts.silent;
    if (job.kind === "minion") {
      total.returns += counts.succeeded + counts.failed + counts.returned;
      total.failed += counts.failed;
      for (const seconds of job.hasStart ? this.timeReturns(job, minions) : []) times.push(seconds);
    } else {
      total.returns += Number(isSettled(job, counts));
      total.failed += Number(statusOf(job, counts) === "failed");
      const seconds = durationOf(job);
      if (seconds !== null) times.push(seconds);
    }
    for (const minion of job.details ? minions : []) {
      const states = job.details?.get(minion)?.result?.states;
      if (states) this.stateRuns.push(states);
    }
  }

  total(tags: Stats["tags"]): Stats {
    const functions = [...this.functions.values()].map(({ total, times }) => {
      const inOrder = sorted(times);
      return { ...total, median: quantile(inOrder, 0.5), p95: quantile(inOrder, 0.95), max: quantile(inOrder, 1) };
    });
    const slowest = [...this.minions.values()].sort((a, b) => b.relative - a.relative || compareText(a.id, b.id));
    const noStates = { succeeded: 0, changed: 0, failed: 0, wouldChange: 0, slowest: [] };
    return {
      functions: functions.sort(
        (a, b) => (b.median ?? 0) * b.returns - (a.median ?? 0) * a.returns || compareText(a.fun, b.fun),
      ),
      slowestMinions: slowest
        .slice(0, MOST_LISTED)
        .map((total) => ({ ...total, mean: rounded(total.mean), relative: rounded(total.relative) })),
      states: totalStates(this.stateRuns, MOST_LISTED) ?? noStates,
      tags: tags.sort((a, b) => b.events - a.events || compareText(a.tag, b.tag)),
    };
  }

  /** Gives the time of each return, and compares each minion with the job's median. */
  private timeReturns(job: Job, minions: number[]): number[] {
    const [timed, times]: [number[], number[]] = [[], []];
    for (const minion of minions) {
      const row = job.replies.get(minion);
      const seconds = row && row.reply !== "none" ? secondsBetween(job.startFor(minion), row) : null;
      if (seconds === null) continue;
      timed.push(minion);
      times.push(seconds);
    }
    const median = times.length < FEWEST_PEERS ? null : quantile(sorted(times), 0.5);
    if (median) for (const [at, minion] of timed.entries()) this.compare(minion, times[at] as number, median);
    return times;
  }

  private compare(minion: number, seconds: number, median: number): void {
    let total = this.minions.get(minion);
    if (!total) {
      total = { id: this.facts.minionAt(minion).id, returns: 0, mean: 0, max: 0, relative: 0 };
      this.minions.set(minion, total);
    }
    total.returns++;
    total.mean += (seconds - total.mean) / total.returns;
    total.relative += (seconds / median - total.relative) / total.returns;
    total.max = Math.max(total.max, seconds);
  }
}
