import { type NamedState, stateCallOf } from "../salt/state-changes.js";
import type { FactsView } from "../store/facts.js";
import type { KeptRun, RunCall } from "../store/state-runs.js";

/** A state run, with what only the other facts can tell of it. */
export interface Run extends KeptRun {
  call: RunCall;
  isDryRun: boolean;
  /** Its states were tried, and the input shows them all. */
  isWhole: boolean;
}

/** A copy of a return, as in an orchestration's step, has no arguments; its job's publish may. */
function callOf({ jobs }: FactsView, { job: key, result: { call } }: KeptRun): RunCall {
  const job = call.showsArgs ? undefined : jobs.get(key);
  if (!job?.call) return call;
  const { fun, user, sls, call: known } = job;
  const args = [...(sls ? [sls] : []), ...known.keywords, ...(known.isDryRun ? ["test=True"] : [])];
  return { ...stateCallOf(fun, args), fun, user, showsArgs: true };
}

/** One minion's state runs, in the order of time. */
export function runsOf(facts: FactsView, minion: number): Run[] {
  return facts.stateRuns.of(minion).map((run) => {
    const { job, at, place, result } = run;
    const { succeeded, changed, failed, wouldChange } = result.counts;
    const call = callOf(facts, run);
    // A minion may be set to `test: True`, and a paste may lack its command.
    const isDryRun = call.isDryRun || (wouldChange > 0 && changed === 0);
    return {
      job,
      at,
      place,
      result,
      call,
      isDryRun,
      isWhole: !result.isPartial && succeeded + failed + wouldChange > 0,
    };
  });
}

/** Some states answer a dry run with `True` and their changes. One that fails in it foretells nothing. */
export const isPending = ({ isDryRun }: Run, { result }: NamedState): boolean =>
  result === null || (isDryRun && result);

/** Whether the run tried the state that `earlier` told of, as far as its call shows. */
function covers({ call }: Run, earlier: Run, { sls }: NamedState): boolean {
  const isNamed = sls !== undefined && call.sls?.split(",").includes(sls) === true;
  return call.work === earlier.call.work || (isNamed && call.saltenv === earlier.call.saltenv);
}

/**
 * The identities of the states that are still pending after these runs. One no longer is once a run has applied it,
 * or a run that covers it has had neither a failure nor that change to make.
 */
export function driftAfter(runs: Run[]): Set<string> {
  const pending = new Map<string, [Run, NamedState]>();
  for (const run of runs) {
    const isClean = run.isWhole && run.result.counts.failed === 0;
    for (const [identity, told] of isClean ? pending : []) if (covers(run, ...told)) pending.delete(identity);
    for (const state of run.result.states) {
      if (isPending(run, state)) pending.set(state.identity, [run, state]);
      else if (state.result) pending.delete(state.identity);
    }
  }
  return new Set(pending.keys());
}
