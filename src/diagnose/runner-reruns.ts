import type { Job } from "../store/job.js";
import type { RuleContext } from "./context.js";
import type { Recovery } from "./recovery.js";

/** An orchestration's arguments hold its own jid, so it goes by its SLS. */
const keyOf = ({ fun, sls, call }: Job, isDryRun: boolean): string => `${isDryRun} ${sls ?? `${fun} ${call?.hash}`}`;

/** For each diagnosis, when each call of a runner last worked. */
const lastSuccesses = new WeakMap<RuleContext, Map<string, number>>();

function successesIn({ jobs }: RuleContext): Map<string, number> {
  const successes = new Map<string, number>();
  for (const job of jobs.filter(({ runner }) => runner?.returned?.result.outcome === "succeeded")) {
    // A dry run makes up only for a dry run.
    for (const isDryRun of job.call?.isDryRun ? [true] : [true, false])
      successes.set(keyOf(job, isDryRun), job.start.at);
  }
  return successes;
}

/** A runner's failure is over once the same call has worked. */
export function runnerRecovery(context: RuleContext, failed: Job): Recovery | undefined {
  const successes = lastSuccesses.get(context) ?? successesIn(context);
  lastSuccesses.set(context, successes);
  const at = failed.call && successes.get(keyOf(failed, failed.call.isDryRun === true));
  return at !== undefined && at > failed.start.at ? { by: "already" } : undefined;
}
