import type { StepResult } from "../salt/orchestration.js";
import { SECOND } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { StepStart } from "../store/job-parts.js";
import type { RuleContext } from "./context.js";

export interface OrchestrationStep extends Pick<StepResult, "id" | "fun" | "seconds" | "error"> {
  status: StepResult["status"] | "started";
  start: StepStart | undefined;
  child: Job | undefined;
}

/** A step publishes its job as soon as it has announced itself. */
const LONGEST_STEP_DELAY = 10 * SECOND;

/** The steps of each orchestration. Until it returns, only a step's `args` and the next job on that target link them. */
export function orchestrationsOf(context: RuleContext): Map<Job, OrchestrationStep[]> {
  const parents = context.eventful.filter((job) => job.runner?.stepStarts || job.runner?.stepResults);
  const trees = new Map<Job, OrchestrationStep[]>();
  if (parents.length === 0) return trees;
  const candidates = groupBy(context.jobs, (job) =>
    job.kind === "minion" ? job.target?.expression : `${job.runner?.parentJid} ${job.fun}`,
  );
  const claimed = new Set(parents.flatMap((job) => job.runner?.stepResults ?? []).map((step) => step.childJid));
  const childOf = (parent: Job, start: StepStart | undefined): Job | undefined => {
    const isSoonAfter = ({ start: { at }, key }: Job): boolean =>
      start !== undefined &&
      !claimed.has(key) &&
      at >= start.provenance.at &&
      at - start.provenance.at < LONGEST_STEP_DELAY;
    const child = candidates.get(start?.target ?? `${parent.jid} ${start?.type}.${start?.name}`)?.find(isSoonAfter);
    claimed.add(child?.key);
    return child;
  };
  for (const parent of parents) {
    const starts = parent.runner?.stepStarts?.toSorted((a, b) => a.provenance.at - b.provenance.at) ?? [];
    const ended = parent.runner?.stepResults?.map(
      ({ id, fun, name, status, seconds, error, childJid }): OrchestrationStep => {
        const index = status === "skipped" ? -1 : starts.findIndex((start) => start.name === name);
        const [start] = index < 0 ? [] : starts.splice(index, 1);
        const child = childJid === undefined ? childOf(parent, start) : context.facts.jobs.get(childJid);
        return { id, fun, status, seconds, error, start, child: child === parent ? undefined : child };
      },
    );
    const begun = (start: StepStart): OrchestrationStep => ({
      id: start.name,
      fun: `salt.${start.type}`,
      status: "started",
      seconds: undefined,
      error: undefined,
      start,
      child: childOf(parent, start),
    });
    trees.set(parent, ended ?? starts.map(begun));
  }
  return trees;
}
