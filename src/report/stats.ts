import { compareText, groupBy } from "../salt/values.js";
import { totalStates } from "./state-totals.js";
import type { Job, Stats } from "./types.js";

const MOST_LISTED = 10;
/** With fewer returns a job has no typical time to compare a minion with. */
const FEWEST_PEERS = 2;

const rounded = (number: number): number => Math.round(number * 1000) / 1000;
const timesOf = (jobs: Job[]): Float64Array =>
  Float64Array.from(jobs.flatMap((job) => job.minions.flatMap(({ seconds }) => seconds ?? []))).sort();
const quantile = (sorted: Float64Array, share: number): number | null =>
  sorted[Math.ceil(sorted.length * share) - 1] ?? null;

function slowestMinions(jobs: Job[]): Stats["slowestMinions"] {
  const totals = new Map<string, Stats["slowestMinions"][number]>();
  for (const job of jobs) {
    const times = timesOf([job]);
    const median = times.length < FEWEST_PEERS ? null : quantile(times, 0.5);
    for (const { id, seconds } of job.minions) {
      if (seconds === null || !median) continue;
      const total = totals.get(id) ?? { id, returns: 0, mean: 0, max: 0, relative: 0 };
      total.returns++;
      total.mean += (seconds - total.mean) / total.returns;
      total.relative += (seconds / median - total.relative) / total.returns;
      total.max = Math.max(total.max, seconds);
      totals.set(id, total);
    }
  }
  const slowest = [...totals.values()].sort((a, b) => b.relative - a.relative).slice(0, MOST_LISTED);
  return slowest.map((total) => ({ ...total, mean: rounded(total.mean), relative: rounded(total.relative) }));
}

export function statsOf(jobs: Job[], tagCounts: Map<string, number>): Stats {
  const functions = [...groupBy(jobs, (job) => job.fun ?? "?")].map(([fun, group]) => {
    const times =
      group[0]?.kind === "minion"
        ? timesOf(group)
        : Float64Array.from(group.flatMap(({ seconds }) => seconds ?? [])).sort();
    const sum = (countOf: (job: Job) => number): number => group.reduce((total, job) => total + countOf(job), 0);
    return {
      fun,
      jobs: group.length,
      returns: sum(({ kind, counts, settled }) =>
        kind === "minion" ? counts.succeeded + counts.failed + counts.returned : Number(settled),
      ),
      failed: sum(({ kind, counts, status }) => (kind === "minion" ? counts.failed : Number(status === "failed"))),
      silent: sum(({ counts }) => counts.silent),
      median: quantile(times, 0.5),
      p95: quantile(times, 0.95),
      max: quantile(times, 1),
    };
  });
  return {
    functions: functions.sort(
      (a, b) => (b.median ?? 0) * b.returns - (a.median ?? 0) * a.returns || compareText(a.fun, b.fun),
    ),
    slowestMinions: slowestMinions(jobs),
    states: totalStates(
      jobs.flatMap((job) => job.minions.flatMap((row) => row.states ?? [])),
      MOST_LISTED,
    ) ?? { succeeded: 0, changed: 0, failed: 0, wouldChange: 0, slowest: [] },
    tags: [...tagCounts]
      .map(([tag, events]) => ({ tag, events }))
      .sort((a, b) => b.events - a.events || compareText(a.tag, b.tag)),
  };
}
