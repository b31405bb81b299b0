import type { StateCounts } from "./types.js";

/** Adds up state runs. Each keeps only its five slowest states, so the slowest overall are taken from those. */
export function totalStates(runs: Iterable<StateCounts | undefined>, most = 5): StateCounts | undefined {
  let total: StateCounts | undefined;
  const slowest = new Map<string, StateCounts["slowest"][number]>();
  for (const run of runs) {
    if (!run) continue;
    total ??= { succeeded: 0, changed: 0, failed: 0, wouldChange: 0, slowest: [] };
    for (const key of ["succeeded", "changed", "failed", "wouldChange"] as const) total[key] += run[key];
    for (const state of run.slowest) {
      const key = `${state.sls}\n${state.id}`;
      if (state.seconds > (slowest.get(key)?.seconds ?? -1)) slowest.set(key, state);
    }
  }
  return total && { ...total, slowest: [...slowest.values()].sort((a, b) => b.seconds - a.seconds).slice(0, most) };
}
