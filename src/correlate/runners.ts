import type { Provenance } from "../input/observation.js";
import { keepText } from "../salt/errors/keep.js";
import { keywordArgument } from "../salt/functions.js";
import { orchestrationRun, runnerResult, stepsOf } from "../salt/orchestration.js";
import { judgeReturn } from "../salt/returns.js";
import type { Mask } from "../salt/secrets.js";
import { parseTarget } from "../salt/targets.js";
import { type Data, isData, nameOf, numberOf, textOf } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { RunnerPart } from "../store/job-parts.js";
import type { FactWriter } from "./fact-writer.js";
import { recordFleetReleases } from "./return-contents.js";

const MOST_STEPS = 10_000;

export function recordParent(job: Job, runner: RunnerPart, args: unknown): void {
  const parent = nameOf(keywordArgument(args, "orchestration_jid"));
  if (parent !== job.jid) runner.parentJid ??= parent;
}

export function recordStepStart(mask: Mask, runner: RunnerPart, data: Data, provenance: Provenance): void {
  const name = keepText(textOf(data.name) ?? "?", mask);
  const target = parseTarget(data.tgt, isData(data.args) ? data.args.tgt_type : undefined)?.expression;
  const isFailhard = isData(data.args) && data.args.failhard === true;
  runner.stepStarts ??= [];
  if (runner.stepStarts.length < MOST_STEPS)
    runner.stepStarts.push({ provenance, name, type: textOf(data.type) ?? "step", target, isFailhard });
}

/** A step repeats its minions' returns, which may be all that the input has of the job that it started. */
function recordChild(
  writer: FactWriter,
  child: Job,
  fun: string | undefined,
  returns: Data,
  provenance: Provenance,
): void {
  const guessed: Provenance = { ...provenance, timing: "guess" };
  for (const [id, body] of Object.entries(returns)) {
    const minion = writer.facts.minion(id);
    if (child.hasReturned(minion.index)) continue;
    // A function may answer `false` itself. For a state run it stands for no return.
    if (body !== false)
      writer.readReturn(child, minion, { return: body }, guessed, { isDirect: false, isDamaged: false });
    else if (fun === undefined) {
      child.replies.add(minion.index);
      child.detailOf(minion.index).gaveUp ??= { provenance: guessed, how: "no-response" };
    }
  }
}

export function recordRunnerResult(
  writer: FactWriter,
  job: Job,
  ret: Data,
  provenance: Provenance,
  isDamaged: boolean,
): void {
  const mask = writer.maskOf(job, ret.fun_args);
  const body = ret.return;
  const retcode = numberOf(ret.retcode) ?? (isData(body) && "outputter" in body ? numberOf(body.retcode) : undefined);
  // A lookup hands on another job's output, and with it that job's failure, which is not its own.
  const isLookup = job.fun?.startsWith("runner.jobs.") === true && isData(body);
  const own = isLookup
    ? { success: true }
    : { return: runnerResult(body), retcode: retcode || undefined, success: ret.success, fun_args: ret.fun_args };
  const result = judgeReturn(job.fun, own, { mask, countsStates: true, isDamaged });
  if (result.outcome === "failed") writer.facts.failures++;
  job.runner ??= { family: "runner" };
  job.runner.returned = {
    provenance,
    result: { ...result, claimedSuccess: undefined },
    body: writer.facts.plan.keepsData ? body : undefined,
  };
  recordFleetReleases(writer.facts, job, body, provenance);
  const run = orchestrationRun(body);
  if (!run || !/^runner\.state\./.test(job.fun ?? "runner.state.")) return;
  job.runner.stepResults = stepsOf(run, mask).map(({ step, returns }) => {
    const isMinionStep = step.fun === "salt.state" || step.fun === "salt.function";
    if (
      !isMinionStep ||
      Object.keys(returns).length === 0 ||
      (step.childJid === undefined && provenance.timing === "stamp")
    )
      return step;
    const child = writer.facts.job(step.childJid, { ...provenance, timing: "guess" });
    const fun = step.fun === "salt.function" ? step.name : undefined;
    if (fun) child.fun ??= fun;
    recordChild(writer, child, fun, returns, provenance);
    return { ...step, childJid: child.key };
  });
}
