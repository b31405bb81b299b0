import { addTo, bisect } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { RuleContext } from "./context.js";
import type { Recovery } from "./recovery.js";

/** An orchestration's arguments hold its own jid, so it goes by its SLS. */
const keyOf = ({ fun, sls, call }: Job, isDryRun: boolean): string => `${isDryRun} ${sls ?? `${fun} ${call?.hash}`}`;

/** For each diagnosis, the runs of each call that worked, in the order of time. */
const successesByContext = new WeakMap<RuleContext, Map<string, Job[]>>();

function successesIn({ jobs }: RuleContext): Map<string, Job[]> {
  const successes = new Map<string, Job[]>();
  for (const job of jobs.filter(({ runner }) => runner?.returned?.result.outcome === "succeeded")) {
    // A dry run makes up only for a dry run.
    for (const isDryRun of job.call?.isDryRun ? [true] : [true, false]) addTo(successes, keyOf(job, isDryRun), job);
  }
  return successes;
}

/** A runner's failure is over once the same call has worked. */
export function runnerRecovery(context: RuleContext, failed: Job): Recovery | undefined {
  const successes = successesByContext.get(context) ?? successesIn(context);
  successesByContext.set(context, successes);
  const runs = (failed.call && successes.get(keyOf(failed, failed.call.isDryRun === true))) ?? [];
  const next = runs[bisect(runs.length, (index) => (runs[index] as Job).start.at > failed.start.at)];
  return next && { by: "already", at: next.runner?.returned?.provenance.at ?? next.start.at };
}
