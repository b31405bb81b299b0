import type { Run } from "../input/observation.js";
import { isStateRun } from "../salt/states.js";
import { type Data, setField } from "../salt/values.js";
import type { Job } from "./job.js";
import { isBetterMark, type Recorder } from "./recorder.js";
import { recordRunnerResult } from "./runners.js";

function recordRunner(recorder: Recorder, job: Job, run: Run): void {
  job.kind = "runner";
  const body: Data = {};
  for (const { minion, ret } of run.results) setField(body, minion, ret.return);
  const first = run.results[0];
  const isOrchestration = isStateRun(first?.ret.return) || job.sls !== undefined;
  const ret =
    run.form === "job-cache" && first
      ? first.ret
      : { return: isOrchestration ? { data: body, outputter: "highstate" } : body };
  if (first) recordRunnerResult(recorder, job, ret, first.mark, false);
}

/**
 * Printed results have no retcodes, only one closing line for all. Where nothing else explains that line,
 * a lone minion must have failed; among several, any may have.
 */
function placeBlame(recorder: Recorder, job: Job, run: Run): void {
  const entries = job.ledger.entries();
  const isExplained =
    run.results.some(({ silence }) => silence) || entries.some(({ reply, isDirect }) => reply === "failed" || isDirect);
  if (!run.errorExit || job.isProbe || isExplained) return;
  const [only] = run.results;
  if (only && run.results.length === 1) {
    const ret = { ...only.ret, success: false };
    recorder.readReturn(job, recorder.facts.minion(only.minion), ret, only.mark, { isDirect: false, isDamaged: false });
    return;
  }
  job.errorExit = run.errorExit;
  for (const entry of entries) job.ledger.put({ ...entry, reply: "returned" });
}

/** Records what printed output, a log line or the job cache tells of a job. */
export function recordRun(recorder: Recorder, run: Run): void {
  const { facts } = recorder;
  const job = facts.job(run.jid, run.mark);
  recorder.noteForm(job, run.form);
  recorder.describe(job, run, run.mark);
  if (run.isPublish) recorder.publish(job, run.mark);
  if (run.client === "salt-run") {
    recordRunner(recorder, job, run);
    return;
  }
  if (run.client === "salt-call" || run.client === "salt-ssh") job.origin = run.client;
  if (run.listed) {
    recorder.list(job, run.listed);
    job.isListWhole ||= run.form !== "terminal";
    if (isBetterMark(run.mark, job.list)) job.list = run.mark;
  } else if (job.isProbe && job.asksByList && Array.isArray(run.tgt)) recorder.list(job, run.tgt.map(String));
  job.waves ??= run.waves?.map((minions) => ({ mark: run.mark, minions }));
  job.matchedNobody ||= run.matchedNobody === true;
  for (const { minion: id, mark, ret, silence } of run.results) {
    const minion = facts.minion(id);
    // The command prints a line for each minion that it expected.
    if (run.form === "terminal" && !job.folded?.roster.has(minion.index))
      job.ledger.add(minion.index, !job.isListWhole);
    if (silence) job.detailOf(minion.index).gaveUp ??= { mark, how: silence };
    else {
      facts.keepQuote(mark);
      recorder.readReturn(job, minion, { ...ret, fun_args: run.args }, mark, { isDirect: false, isDamaged: false });
    }
  }
  placeBlame(recorder, job, run);
}
