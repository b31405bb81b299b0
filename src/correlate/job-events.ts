import type { BusEvent } from "../input/observation.js";
import { functionName } from "../salt/functions.js";
import { keepText } from "../salt/returns.js";
import type { Topic } from "../salt/tags.js";
import { detach, isData, namesOf, numberOf, textOf } from "../salt/values.js";
import { quotedMark } from "./excerpts.js";
import type { Job, ProgressStep } from "./job.js";
import { isBetterMark, type Recorder } from "./recorder.js";
import { recordParent, recordRunnerResult, recordStepStart } from "./runners.js";

type JobTopic = Extract<Topic, { jid: string }>;

const MOST_STEPS = 2000;
const BATCH_PHASES = ["new", "progress", "complete", "halted"];

function recordList(recorder: Recorder, job: Job, event: BusEvent): void {
  const listed = namesOf(event.data.minions);
  if (!listed) return;
  recorder.list(job, listed);
  job.isListWhole ||= !event.isDamaged;
  if (isBetterMark(event.mark, job.list)) job.list = event.mark;
}

/** Since 3008 the waves of a batch share one jid, with a `new` for each. */
function recordWave(recorder: Recorder, job: Job, event: BusEvent, names: string[]): void {
  const firstWave = job.target?.names;
  if (!job.publish || !firstWave || job.isRelayed || names.length === 0 || firstWave.includes(names[0] as string))
    return;
  job.waves ??= [{ mark: job.publish, minions: firstWave }];
  if (job.waves.some((wave) => wave.minions[0] === names[0])) return;
  job.waves.push({ mark: quotedMark(event), minions: names });
  job.waves.sort((a, b) => a.mark.at - b.mark.at);
  for (const wave of job.waves.length === 2 ? job.waves : job.waves.filter((each) => each.minions === names)) {
    for (const id of wave.minions) job.detailOf(recorder.facts.minion(id).index).published = wave.mark;
  }
}

function recordPublish(recorder: Recorder, job: Job, event: BusEvent): void {
  const { data } = event;
  recorder.describe(
    job,
    { fun: functionName(data.fun), args: data.arg, tgt: data.tgt, tgtType: data.tgt_type, user: data.user },
    event.mark,
  );
  const names = data.tgt_type === "list" ? namesOf(data.tgt) : undefined;
  if (names && !job.isProbe) recordWave(recorder, job, event, names);
  recorder.publish(job, quotedMark(event));
  recordList(recorder, job, event);
  // Above a syndic, a probe goes to minions that the master's own list lacks.
  if (job.isProbe && names && names.length > job.ledger.size) recorder.list(job, names);
  // Releases before 2018.3 have no `missing`, and just leave such names off the list.
  const listed =
    names && data.missing === undefined && job.isListWhole ? new Set(namesOf(data.minions) ?? names) : undefined;
  const missing = namesOf(data.missing) ?? (listed && names?.filter((name) => !listed.has(name)));
  if (missing?.length && !job.isProbe) job.missing = new Set([...(job.missing ?? []), ...missing]);
}

function recordReturn(recorder: Recorder, job: Job, event: BusEvent, minionId: string, isCopy: boolean): void {
  const { data, mark, isDamaged } = event;
  const { facts } = recorder;
  const minion = facts.minion(minionId);
  recorder.describe(job, { fun: functionName(data.fun), args: data.fun_args, user: data.user }, mark);
  const isOwnRun = data.tgt === minionId || data.schedule !== undefined;
  if (isOwnRun && job.origin === "unknown") job.origin = data.schedule === undefined ? "salt-call" : "schedule";
  minion.usesSaltCall ||= job.origin === "salt-call";
  if ("cmd" in data) facts.hasDirectReturns = true;
  else if (!isCopy && !isDamaged) job.hasIndirectReturns = true;
  facts.hasReturnEvents = true;
  recorder.readReturn(job, minion, data, mark, { isDirect: !isCopy && !event.isTagInferred, isDamaged });
  const detail = job.details?.get(minion.index);
  if (detail?.verdict?.outcome === "failed") detail.quote ??= quotedMark(event).quote;
}

function recordProgress(
  recorder: Recorder,
  job: Job,
  { data, mark }: BusEvent,
  minionId: string,
  index: number | undefined,
): void {
  const minion = recorder.facts.minion(minionId);
  const payload = isData(data.data) ? data.data : {};
  minion.history.add("progress", mark.timing, mark.at, mark.place, job.serial);
  if (index === undefined)
    recorder.describe(
      job,
      { fun: functionName(payload.fun), tgt: payload.tgt, tgtType: payload.tgt_type, user: payload.user },
      mark,
    );
  if (job.folded?.roster.has(minion.index)) return;
  job.hasProgress = true;
  job.ledger.add(minion.index, false);
  const step: ProgressStep = { mark, step: index === undefined ? 0 : index + 1 };
  const detail = job.detailOf(minion.index);
  detail.progress ??= { last: step };
  const { progress } = detail;
  if (mark.at >= progress.last.mark.at) progress.last = step;
  progress.of ??= numberOf(payload.len);
  if (!recorder.keeping.steps(job.key) || (progress.steps?.length ?? 0) >= MOST_STEPS) return;
  const state = isData(payload.ret) ? (textOf(payload.ret.__id__) ?? textOf(payload.ret.name)) : undefined;
  step.state = state && keepText(state, recorder.maskOf(undefined));
  progress.steps ??= [];
  progress.steps.push(step);
}

function recordRunner(
  recorder: Recorder,
  job: Job,
  event: BusEvent,
  { family, phase }: Extract<Topic, { kind: "run" }>,
): void {
  const { data } = event;
  job.kind = family;
  if (phase === "args") recordStepStart(recorder, job, data, quotedMark(event));
  if (phase !== "new" && phase !== "ret") return;
  recorder.describe(job, { fun: functionName(data.fun), args: data.fun_args, user: data.user }, event.mark);
  recordParent(job, data.fun_args);
  if (phase === "new") recorder.publish(job, quotedMark(event));
  else recordRunnerResult(recorder, job, data, quotedMark(event), event.isDamaged);
}

/** Records an event whose tag names a jid. `syndic` is the one that relayed it, if any. */
export function recordJobEvent(recorder: Recorder, event: BusEvent, topic: JobTopic, syndic: string | undefined): void {
  if (topic.kind === "batch") {
    // SUSE's `start` and `done` bear a jid of their own, under which nothing is ever published.
    if (!BATCH_PHASES.includes(topic.phase)) return;
    const batch = recorder.facts.job(topic.jid, event.mark);
    recorder.describe(batch, { fun: functionName(event.data.fun), user: event.data.user }, event.mark);
    if (topic.phase === "complete" || topic.phase === "halted") batch.batchPhase = topic.phase;
    else batch.batchPhase ??= "open";
    return;
  }
  // A minion asks for a jid by sending `req`, and some masters pass that on unchanged for every scheduled run.
  const job = recorder.facts.job(topic.jid === "req" && topic.kind === "return" ? undefined : topic.jid, event.mark);
  recorder.noteForm(job, event.form);
  if (syndic !== undefined) {
    job.isRelayed = true;
    recorder.facts.syndics.add(detach(syndic));
  }
  if (topic.kind === "return") recordReturn(recorder, job, event, topic.minion, topic.isTwin || syndic !== undefined);
  else if (topic.kind === "progress") recordProgress(recorder, job, event, topic.minion, topic.step);
  else if (topic.kind === "run") recordRunner(recorder, job, event, topic);
  else if (topic.kind === "publish") recordPublish(recorder, job, event);
  else recordList(recorder, job, event);
}
