import { FORMS } from "../input/forms.js";
import type { Provenance, ReportedJob } from "../input/observation.js";
import { keepStateId } from "../salt/returns.js";
import { maskSecrets } from "../salt/secrets.js";
import { isStateRun, statesOf } from "../salt/states.js";
import { type Data, setField } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { FactWriter } from "./fact-writer.js";
import { recordRunnerResult } from "./runners.js";

/** Where a state's ID is its command line, both its failure and its quoted line have only the safe form. */
function withSafeIds(lines: Map<string, Provenance>, body: unknown): Map<string, Provenance> {
  const safe = new Map(lines);
  for (const state of isStateRun(body) ? statesOf(body, ({ result }) => result === false) : []) {
    const [line, id] = [lines.get(state.id), keepStateId(state, maskSecrets)];
    if (line && id !== state.id) for (const key of [state.id, id]) safe.set(key, { ...line, quote: `ID: ${id}` });
  }
  return safe;
}

function recordRunner(writer: FactWriter, job: Job, run: ReportedJob): void {
  job.runner ??= { family: "runner" };
  const body: Data = {};
  for (const { minion, ret } of run.results) setField(body, minion, ret.return);
  const first = run.results[0];
  const isOrchestration = isStateRun(first?.ret.return) || job.sls !== undefined;
  const ret =
    FORMS[run.form].witness === "master" && first
      ? first.ret
      : { return: isOrchestration ? { data: body, outputter: "highstate" } : body };
  if (first) recordRunnerResult(writer, job, ret, first.provenance, first.isCut === true);
  if (first?.stateLines) job.runner.stateLines = withSafeIds(first.stateLines, first.ret.return);
}

/**
 * Printed results have no retcodes, only one closing line for all. Where nothing else explains that line,
 * a lone minion must have failed; among several, any may have.
 */
function placeBlame(writer: FactWriter, job: Job, run: ReportedJob): void {
  if (!run.errorExit || job.probe) return;
  const rows = job.replies.rows((reply) => reply !== "none");
  const isExplained =
    run.results.some(({ silence }) => silence) || rows.some(({ reply, isDirect }) => reply === "failed" || isDirect);
  if (isExplained) return;
  const [only] = run.results;
  if (only && run.results.length === 1) {
    const ret = { ...only.ret, success: false };
    writer.readReturn(job, writer.facts.minion(only.minion), ret, only.provenance, {
      isDirect: false,
      isDamaged: false,
    });
    return;
  }
  job.printed = { ...job.printed, errorExit: run.errorExit };
  for (const row of rows) job.replies.replace({ ...row, reply: "returned" });
}

/** Records what printed output, a log line or the job cache tells of a job. */
export function recordReportedJob(writer: FactWriter, run: ReportedJob): void {
  const { facts } = writer;
  const job = facts.job(run.jid, run.provenance);
  writer.noteForm(job, run.form);
  writer.describe(job, run, run.provenance);
  if (run.isPublish) writer.publish(job, run.provenance);
  if (run.client === "salt-run") {
    recordRunner(writer, job, run);
    return;
  }
  if (run.client === "salt-call" || run.client === "salt-ssh") job.origin = run.client;
  const isPrinted = FORMS[run.form].witness === "command";
  if (run.listed) writer.recordListing(job, run.listed, run.provenance, !isPrinted);
  else if (job.probe?.asksByList && Array.isArray(run.tgt)) writer.list(job, run.tgt.map(String));
  if (run.waves) job.batch ??= { waves: run.waves.map((minions) => ({ provenance: run.provenance, minions })) };
  if (run.options?.length) job.printed = { ...job.printed, options: run.options.map(maskSecrets) };
  const answers = run.results.filter(({ silence }) => !silence);
  if (!run.fun && answers.length > 1 && answers.every(({ ret }) => ret.return === true))
    job.printed = { ...job.printed, looksLikePing: true };
  if (run.matchedNobody) job.printed = { ...job.printed, matchedNobody: true };
  for (const { minion: id, provenance, ret, silence, isCut = false, stateLines } of run.results) {
    const minion = facts.minion(id);
    // The command prints a line for each name that it waited for, whether or not the master listed it.
    if (isPrinted) job.replies.add(minion.index);
    if (silence) job.detailOf(minion.index).gaveUp ??= { provenance, how: silence };
    else {
      facts.keepQuote(provenance);
      writer.readReturn(job, minion, { ...ret, fun_args: run.args }, provenance, { isDirect: false, isDamaged: isCut });
      if (stateLines?.size) job.detailOf(minion.index).stateLines = withSafeIds(stateLines, ret.return);
    }
  }
  placeBlame(writer, job, run);
}
