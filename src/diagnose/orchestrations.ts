import type { StepResult } from "../salt/orchestration.js";
import { SECOND } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { StepStart } from "../store/job-parts.js";
import type { Batch } from "./batches.js";
import type { RuleContext } from "./context.js";

export interface OrchestrationStep extends Pick<StepResult, "id" | "fun" | "seconds" | "error"> {
  status: StepResult["status"] | "started";
  start: StepStart | undefined;
  /** The job that shows how the step went. Of a batch, that is the first wave with bad news. */
  child: Job | undefined;
  /** All that it started, which for a batch is the opening ping and every wave. */
  jobs: Job[];
}

/** A step publishes its job as soon as it has announced itself. */
const LONGEST_STEP_DELAY = 10 * SECOND;

const hasBadNews = (job: Job): boolean => job.answered < job.size || job.replies.count("failed") > 0;

/** Takes a step's start from those that are left. A nested orchestration may announce its steps under the outer one's jid. */
function takeStart(
  left: Map<string | undefined, StepStart[]>,
  job: Job,
  name: string | undefined,
): StepStart | undefined {
  for (const jid of [job.key, job.runner?.parentJid]) {
    const starts = left.get(jid) ?? [];
    const index = starts.findIndex(
      (start) =>
        start.name === name && (jid === job.key || (start.type !== "runner" && start.provenance.at >= job.start.at)),
    );
    if (index >= 0) return starts.splice(index, 1)[0];
  }
  return undefined;
}

/** The steps of each orchestration. Until it returns, only a step's `args` and the next job on that target link them. */
export function orchestrationsOf(context: RuleContext, batches: Batch[]): Map<Job, OrchestrationStep[]> {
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
  const batchOf = new Map(batches.flatMap((batch) => [batch.ping, ...batch.waves].map((job) => [job, batch] as const)));
  const jobsOf = (first: Job | undefined, fun: string): Pick<OrchestrationStep, "child" | "jobs"> => {
    const { ping, waves = [] } = (first && batchOf.get(first)) ?? {};
    if (waves.length > 0) return { child: waves.find(hasBadNews) ?? waves[0], jobs: ping ? [ping, ...waves] : waves };
    // A ping with no wave after it must not stand for states that never ran.
    const isPing = fun === "salt.state" && first?.fun === "test.ping";
    return { child: isPing ? undefined : first, jobs: first ? [first] : [] };
  };
  const left = new Map<string | undefined, StepStart[]>(
    parents.map(({ key, runner }) => [
      key,
      runner?.stepStarts?.toSorted((a, b) => a.provenance.at - b.provenance.at) ?? [],
    ]),
  );
  // The inner orchestrations began later, and take their starts first.
  const startsOf = new Map(
    parents
      .toReversed()
      .map((job) => [
        job,
        job.runner?.stepResults?.map(({ name, status }) =>
          status === "skipped" ? undefined : takeStart(left, job, name),
        ),
      ]),
  );
  for (const parent of parents) {
    const ended = parent.runner?.stepResults?.map(
      ({ id, fun, status, seconds, error, childJid }, at): OrchestrationStep => {
        const start = startsOf.get(parent)?.[at];
        const first = childJid === undefined ? childOf(parent, start) : context.facts.jobs.get(childJid);
        return { id, fun, status, seconds, error, start, ...jobsOf(first === parent ? undefined : first, fun) };
      },
    );
    const begun = (start: StepStart): OrchestrationStep => ({
      id: start.name,
      fun: `salt.${start.type}`,
      status: "started",
      seconds: undefined,
      error: undefined,
      start,
      ...jobsOf(childOf(parent, start), `salt.${start.type}`),
    });
    trees.set(parent, ended ?? (left.get(parent.key) ?? []).map(begun));
  }
  return trees;
}
