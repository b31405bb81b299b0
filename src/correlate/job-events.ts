import type { BusEvent } from "../input/observation.js";
import { functionName } from "../salt/functions.js";
import { progressStateId } from "../salt/state-changes.js";
import type { Topic } from "../salt/tags.js";
import { detach, isData, namesOf, numberOf } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { ProgressStep } from "../store/job-parts.js";
import { quoted } from "./excerpts.js";
import type { FactWriter } from "./fact-writer.js";
import { recordParent, recordRunnerResult, recordStepStart } from "./runners.js";

type JobTopic = Extract<Topic, { jid: string }>;

const MOST_STEPS = 2000;
const BATCH_PHASES = ["new", "progress", "complete", "halted"];

function recordList(writer: FactWriter, job: Job, event: BusEvent): void {
  const listed = namesOf(event.data.minions);
  if (listed) writer.recordListing(job, listed, event.provenance, !event.isDamaged);
}

/** Since 3008 the waves of a batch share one jid, with a `new` for each. */
function recordWave(writer: FactWriter, job: Job, event: BusEvent, names: string[]): void {
  const firstWave = job.target?.names;
  if (!job.publish || !firstWave || job.isRelayed || names.length === 0 || firstWave.includes(names[0] as string))
    return;
  job.batch ??= {};
  job.batch.waves ??= [{ provenance: job.publish, minions: firstWave }];
  const { waves } = job.batch;
  if (waves.some((wave) => wave.minions[0] === names[0])) return;
  waves.push({ provenance: quoted(event), minions: names });
  waves.sort((a, b) => a.provenance.at - b.provenance.at);
  for (const wave of waves.length === 2 ? waves : waves.filter((each) => each.minions === names)) {
    for (const id of wave.minions) job.detailOf(writer.facts.minion(id).index).published = wave.provenance;
  }
}

function recordPublish(writer: FactWriter, job: Job, event: BusEvent): void {
  const { data } = event;
  writer.describe(
    job,
    { fun: functionName(data.fun), args: data.arg, tgt: data.tgt, tgtType: data.tgt_type, user: data.user },
    event.provenance,
  );
  const names = data.tgt_type === "list" ? namesOf(data.tgt) : undefined;
  if (names && !job.probe) recordWave(writer, job, event, names);
  writer.publish(job, quoted(event));
  recordList(writer, job, event);
  // Above a syndic, a probe goes to minions that the master's own list lacks.
  if (job.probe && names && names.length > job.replies.size) writer.list(job, names);
  // Releases before 2018.3 have no `missing`, and just leave such names off the list.
  const listed =
    names && data.missing === undefined && job.isListWhole ? new Set(namesOf(data.minions) ?? names) : undefined;
  const missing = namesOf(data.missing) ?? (listed && names?.filter((name) => !listed.has(name)));
  if (!missing?.length || job.probe) return;
  job.listing ??= { isWhole: false };
  job.listing.missing = new Set([...(job.listing.missing ?? []), ...missing]);
}

function recordReturn(writer: FactWriter, job: Job, event: BusEvent, minionId: string, isCopy: boolean): void {
  const { data, provenance, isDamaged } = event;
  const { facts } = writer;
  const minion = facts.minion(minionId);
  writer.describe(job, { fun: functionName(data.fun), args: data.fun_args, user: data.user }, provenance);
  const isOwnRun = data.tgt === minionId || data.schedule !== undefined;
  if (isOwnRun && job.origin === "unknown") job.origin = data.schedule === undefined ? "salt-call" : "schedule";
  minion.usesSaltCall ||= job.origin === "salt-call";
  if ("cmd" in data) facts.hasDirectReturns = true;
  else if (!isCopy && !isDamaged) job.hasIndirectReturns = true;
  facts.hasReturnEvents = true;
  writer.readReturn(job, minion, data, provenance, { isDirect: !isCopy && !event.isTagInferred, isDamaged });
  const detail = job.details?.get(minion.index);
  if (detail?.result?.outcome === "failed") detail.quote ??= quoted(event).quote;
}

function recordProgress(
  writer: FactWriter,
  job: Job,
  { data, provenance }: BusEvent,
  minionId: string,
  index: number | undefined,
): void {
  const minion = writer.facts.minion(minionId);
  const payload = isData(data.data) ? data.data : {};
  writer.facts.activityLog.add(
    minion.index,
    "progress",
    provenance.timing,
    provenance.at,
    provenance.place,
    job.serial,
  );
  if (index === undefined)
    writer.describe(
      job,
      { fun: functionName(payload.fun), tgt: payload.tgt, tgtType: payload.tgt_type, user: payload.user },
      provenance,
    );
  job.hasProgress = true;
  job.replies.add(minion.index);
  const step: ProgressStep = { provenance, step: index === undefined ? 0 : index + 1 };
  const detail = job.detailOf(minion.index);
  detail.progress ??= { last: step };
  const { progress } = detail;
  if (provenance.at >= progress.last.provenance.at) progress.last = step;
  progress.of ??= numberOf(payload.len);
  const { keepsProgressSteps, selectedJob = "" } = writer.facts.plan;
  if (!keepsProgressSteps || !job.key.includes(selectedJob) || (progress.steps?.length ?? 0) >= MOST_STEPS) return;
  if (isData(payload.ret)) step.state = progressStateId(payload.ret, writer.maskOf(job));
  progress.steps ??= [];
  progress.steps.push(step);
}

function recordRunner(
  writer: FactWriter,
  job: Job,
  event: BusEvent,
  { family, phase }: Extract<Topic, { kind: "run" }>,
): void {
  const { data } = event;
  job.runner ??= { family };
  if (phase === "args") recordStepStart(writer.maskOf(job), job.runner, data, quoted(event));
  if (phase !== "new" && phase !== "ret") return;
  writer.describe(job, { fun: functionName(data.fun), args: data.fun_args, user: data.user }, event.provenance);
  recordParent(job, job.runner, data.fun_args);
  if (phase === "new") writer.publish(job, quoted(event));
  else recordRunnerResult(writer, job, data, quoted(event), event.isDamaged);
}

/** Records an event whose tag names a jid. `syndic` is the one that relayed it, if any. */
export function recordJobEvent(writer: FactWriter, event: BusEvent, topic: JobTopic, syndic: string | undefined): void {
  if (topic.kind === "batch") {
    // SUSE's `start` and `done` bear a jid of their own, under which nothing is ever published.
    if (!BATCH_PHASES.includes(topic.phase)) return;
    const job = writer.facts.job(topic.jid, event.provenance);
    writer.describe(job, { fun: functionName(event.data.fun), user: event.data.user }, event.provenance);
    job.batch ??= {};
    if (topic.phase === "complete" || topic.phase === "halted") job.batch.phase = topic.phase;
    else job.batch.phase ??= "open";
    return;
  }
  // A minion asks for a jid by sending `req`, and some masters pass that on unchanged for every scheduled run.
  const job = writer.facts.job(
    topic.jid === "req" && topic.kind === "return" ? undefined : topic.jid,
    event.provenance,
  );
  writer.noteForm(job, event.form);
  if (syndic !== undefined) {
    job.isRelayed = true;
    writer.facts.syndics.add(detach(syndic));
  }
  if (topic.kind === "return") recordReturn(writer, job, event, topic.minion, topic.isLegacy || syndic !== undefined);
  else if (topic.kind === "progress") recordProgress(writer, job, event, topic.minion, topic.step);
  else if (topic.kind === "run") recordRunner(writer, job, event, topic);
  else if (topic.kind === "publish") recordPublish(writer, job, event);
  else recordList(writer, job, event);
}
