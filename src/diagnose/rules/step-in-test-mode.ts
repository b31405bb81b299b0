import type { Job } from "../../store/job.js";
import type { Advice } from "../advice.js";
import { batchesOf } from "../batches.js";
import type { RuleContext } from "../context.js";
import { orchestrationsOf } from "../orchestrations.js";
import { jobName } from "../phrases.js";
import { rerunOf, workOf } from "../reruns.js";
import type { Occurrence, SurveyRule } from "../rule.js";

function occurrencesOf({ facts }: RuleContext, parent: Job, id: string, dry: Job, children: Job[]): Occurrence[] {
  const work = workOf(dry.fun, dry.sls);
  const real = children.filter(({ fun, sls, call }) => !call?.isDryRun && workOf(fun, sls) === work);
  const citation = { provenance: dry.start, note: `${jobName(dry)} went out with test=True` };
  const advise = (): Advice => ({
    title: `the step ${id} ran in test mode, so it deployed nothing`,
    why: `The orchestration itself was no dry run, and no other step applied the same states to these minions.`,
    evidence: [citation],
    check: [],
    fix: [{ note: `take test: True out of the step ${id}, and run the orchestration again` }],
  });
  return dry.replies
    .rows((reply) => reply === "succeeded")
    .filter(({ minion }) => !real.some(({ replies }) => replies.has(minion)))
    .map(({ minion }) => ({
      rule: stepInTestMode,
      subject: `${parent.sls} ${id}`,
      minion: facts.minionAt(minion).id,
      job: dry,
      confidence: "high",
      citation,
      recovery: { by: "rerun", ...rerunOf(dry), isDryRun: false },
      advise,
    }));
}

export const stepInTestMode: SurveyRule = {
  code: "step-in-test-mode",
  severity: "warning",
  scope: "error",
  summary: "A step of a real orchestration ran with `test: True`.",
  meaning: "The step changed nothing, and the orchestration still reports success.",
  detection:
    "The step's job has `test=True` and the orchestration has not. A step is taken for a check if another one applies the same SLS to the same minions for real, or if the orchestration failed.",
  remedy: "Take `test: True` out of the step, and run the orchestration again.",
  survey(context) {
    if (!context.eventful.some(({ call }) => call?.isDryRun)) return [];
    return [...orchestrationsOf(context, batchesOf(context))].flatMap(([parent, steps]) => {
      if (parent.call?.isDryRun !== false || parent.runner?.returned?.result.outcome !== "succeeded") return [];
      const children = steps.flatMap(({ jobs }) => jobs);
      return steps.flatMap(({ id, jobs }) =>
        jobs.filter(({ call }) => call?.isDryRun).flatMap((dry) => occurrencesOf(context, parent, id, dry, children)),
      );
    });
  },
};
