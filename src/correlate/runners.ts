import type { Mark } from "../input/observation.js";
import { keywordArgument } from "../salt/functions.js";
import { orchestrationRun, runnerResult, stepsOf } from "../salt/orchestration.js";
import { judgeReturn, keepText } from "../salt/returns.js";
import { parseTarget } from "../salt/targets.js";
import { type Data, isData, nameOf, numberOf, textOf } from "../salt/values.js";
import type { Job } from "./job.js";
import type { Recorder } from "./recorder.js";

const MOST_STEPS = 10_000;

export function recordParent(job: Job, args: unknown): void {
  const parent = nameOf(keywordArgument(args, "orchestration_jid"));
  if (parent !== job.jid) job.parentJid ??= parent;
}

export function recordStepStart(recorder: Recorder, job: Job, data: Data, mark: Mark): void {
  const name = keepText(textOf(data.name) ?? "?", recorder.maskOf(undefined));
  const target = parseTarget(data.tgt, isData(data.args) ? data.args.tgt_type : undefined)?.expression;
  job.stepStarts ??= [];
  if (job.stepStarts.length < MOST_STEPS)
    job.stepStarts.push({ mark, name, type: textOf(data.type) ?? "step", target });
}

/** A step repeats its minions' returns, which may be all that the input has of the job that it started. */
function recordChild(recorder: Recorder, child: Job, fun: string | undefined, returns: Data, mark: Mark): void {
  const guessed: Mark = { ...mark, timing: "guess" };
  for (const [id, body] of Object.entries(returns)) {
    const minion = recorder.facts.minion(id);
    if (child.hasReturned(minion.index)) continue;
    // A function may answer `false` itself. For a state run it stands for no return.
    if (body !== false)
      recorder.readReturn(child, minion, { return: body }, guessed, { isDirect: false, isDamaged: false });
    else if (fun === undefined) {
      child.ledger.add(minion.index, false);
      child.detailOf(minion.index).gaveUp ??= { mark: guessed, how: "no-response" };
    }
  }
}

export function recordRunnerResult(recorder: Recorder, job: Job, ret: Data, mark: Mark, isDamaged: boolean): void {
  const mask = recorder.maskOf(ret.fun_args);
  const body = ret.return;
  const retcode = numberOf(ret.retcode) ?? (isData(body) && "outputter" in body ? numberOf(body.retcode) : undefined);
  // A lookup hands on another job's output, and with it that job's failure, which is not its own.
  const isLookup = job.fun?.startsWith("runner.jobs.") === true && isData(body);
  const own = isLookup
    ? { success: true }
    : { return: runnerResult(body), retcode: retcode || undefined, success: ret.success };
  const verdict = judgeReturn(job.fun, own, { mask, countsStates: true, isDamaged });
  job.result = {
    mark,
    verdict: { ...verdict, claimedSuccess: undefined },
    body: recorder.keeping.data ? body : undefined,
  };
  const run = orchestrationRun(body);
  if (!run || !/^runner\.state\./.test(job.fun ?? "runner.state.")) return;
  job.stepResults = stepsOf(run, mask).map(({ step, returns }) => {
    const isMinionStep = step.fun === "salt.state" || step.fun === "salt.function";
    if (!isMinionStep || Object.keys(returns).length === 0 || (step.childJid === undefined && mark.timing === "stamp"))
      return step;
    const child = recorder.facts.job(step.childJid, { ...mark, timing: "guess" });
    const fun = step.fun === "salt.function" ? step.name : undefined;
    if (fun) child.fun ??= fun;
    recordChild(recorder, child, fun, returns, mark);
    return { ...step, childJid: child.key };
  });
}
