import { keepText, maskOfError } from "./errors/keep.js";
import type { Mask } from "./secrets.js";
import { commentOf, durationOf, isFollower, isStateRun, stateError, statesOf } from "./states.js";
import { type Data, isData, nameOf, textOf } from "./values.js";

export interface StepResult {
  id: string;
  /** The state's `name`, by which its `args` event calls it. */
  name: string | undefined;
  fun: string;
  status: "succeeded" | "failed" | "skipped";
  childJid: string | undefined;
  seconds: number | undefined;
  error: string | undefined;
}

/** What a step heard from the minions of the job that it started. */
export interface StepReturns {
  step: StepResult;
  returns: Data;
}

/** An orchestration's states stand in `return.data.<master id>`, or directly under that id in old releases. */
export function orchestrationRun(body: unknown): Data | undefined {
  if (!isData(body)) return undefined;
  const byMaster = isData(body.data) ? body.data : body;
  const run = Object.values(byMaster)[0];
  return isStateRun(run) ? run : undefined;
}

/** What to judge a runner by: an orchestration's states or compile errors, or else its whole return. */
export function runnerResult(body: unknown): unknown {
  const inner = isData(body) && isData(body.data) && "outputter" in body ? Object.values(body.data)[0] : undefined;
  return inner ?? orchestrationRun(body) ?? body;
}

export function stepsOf(run: Data, mask: Mask): StepReturns[] {
  return statesOf(run).map((state) => {
    const { id, fun, data } = state;
    const status = isFollower(data) ? "skipped" : data.result === false ? "failed" : "succeeded";
    const millis = durationOf(data);
    const name = textOf(data.name);
    const errorMask = maskOfError({ command: name, stateId: id, fun, words: commentOf(data) }, mask);
    const step: StepResult = {
      id: keepText(id, errorMask),
      name: name && keepText(name, errorMask),
      fun,
      status,
      childJid: nameOf(data.__jid__),
      seconds: millis === undefined ? undefined : Math.round(millis) / 1000,
      error: status === "succeeded" ? undefined : keepText(stateError(state).message, errorMask),
    };
    return { step, returns: isData(data.changes) && isData(data.changes.ret) ? data.changes.ret : {} };
  });
}
