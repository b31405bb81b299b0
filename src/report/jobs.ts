import type { AwaitedStatus } from "../diagnose/awaited.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { count, someOf } from "../diagnose/phrases.js";
import type { Provenance } from "../input/observation.js";
import { maskSecrets } from "../salt/secrets.js";
import { clip, compareText } from "../salt/values.js";
import type { Job as JobFacts } from "../store/job.js";
import { secondsBetween, timeAt } from "./provenance.js";
import { triggerOf } from "./reactors.js";
import { totalStates } from "./state-totals.js";
import type { Batch, Job, JobMinion, Probe, ProbeAnswer, Status, StatusCounts } from "./types.js";

const WORST_FIRST: Status[] = ["failed", "silent", "running", "pending", "succeeded", "returned"];
const LONGEST_TARGET = 500;

export function statusOf(job: JobFacts, counts: StatusCounts): Status {
  if (job.kind !== "minion")
    return job.runner?.returned?.result.outcome ?? (job.shows.witness === "command" ? "pending" : "running");
  if (job.unplacedError) return "failed";
  const worst =
    WORST_FIRST.find((status) => counts[status] > 0) ?? (job.printed?.matchedNobody ? "returned" : "pending");
  return job.batch?.phase === "open" && worst === "succeeded" ? "running" : worst;
}

export function isSettled(job: JobFacts, counts: StatusCounts): boolean {
  if (job.kind !== "minion") return job.runner?.returned !== undefined;
  return counts.running + counts.pending === 0 && job.batch?.phase !== "open" && statusOf(job, counts) !== "pending";
}

function targetOf(job: JobFacts, showsData: boolean): string | null {
  const expression =
    job.batch?.waves && job.shows.witness !== "command"
      ? job.batch?.waves.flatMap((wave) => wave.minions).join(",")
      : (job.nodegroup ?? job.target?.expression);
  return expression === undefined
    ? null
    : showsData
      ? expression
      : clip(maskSecrets(expression.slice(0, 2 * LONGEST_TARGET)), LONGEST_TARGET);
}

function probesOf({ context }: Diagnosis, job: JobFacts, minions: number[] | undefined): Probe[] {
  const since = (provenance: Provenance): number | null => secondsBetween(job.start, provenance);
  return context.probingOf(job).all.map((probe) => {
    const rows = minions?.flatMap((minion) => probe.replies.get(minion) ?? []) ?? probe.replies.rows();
    const answers = rows.map((row): ProbeAnswer => {
      const answer =
        row.reply === "running" || row.reply === "not-running"
          ? row.reply
          : row.reply === "none"
            ? "unanswered"
            : "answered";
      return {
        minion: context.facts.minionAt(row.minion).id,
        answer,
        seconds: row.reply === "none" ? null : since(row),
      };
    });
    return {
      jid: probe.jid ?? null,
      seconds: since(probe.start),
      asked: probe.size,
      unanswered: probe.size - probe.answered,
      answers: answers.sort((a, b) => compareText(a.minion, b.minion)),
    };
  });
}

function notesOf({ context, awaited }: Diagnosis, job: JobFacts): string[] {
  const { facts } = context;
  const notes: string[] = [];
  if (!job.hasStart && job.origin === "unknown" && job.kind === "minion" && job.shows.witness !== "command")
    notes.push("The input lacks the event that started this job, so it may have been sent to other minions too.");
  if (job.printed?.matchedNobody) notes.push("No minion matched the target, so nothing was sent.");
  if (job.batch?.phase === "halted") notes.push("The batch was halted, so some minions never got the job.");
  const trimmed = [...(job.details ?? [])]
    .filter(([, { result }]) => result?.isTrimmed)
    .map(([minion]) => facts.minionAt(minion).id);
  if (trimmed.length > 0)
    notes.push(
      `The master trimmed ${count(trimmed.length, "return")} on the bus (${someOf(trimmed)}); salt-run jobs.lookup_jid with this jid has the rest.`,
    );
  for (const id of facts.syndics) {
    const minion = facts.findMinion(id);
    const isLeftOut =
      minion && job.lists(minion.index) && !job.hasReturned(minion.index) && !awaited.get(job)?.has(minion);
    if (isLeftOut)
      notes.push(`${id} is a syndic. Its key is listed, but no minion was seen under it, so it is not judged.`);
  }
  return notes;
}

/** From its publish to its last return. */
export function durationOf(job: JobFacts): number | null {
  const last = job.hasStart ? job.lastReturn : undefined;
  const end = job.runner?.returned?.provenance ?? (last && { at: last.at, timing: job.start.timing });
  return end && job.hasStart ? secondsBetween(job.start, end) : null;
}

export interface JobParts {
  counts: StatusCounts;
  rows: JobMinion[];
  /** Narrows the probes' answers to the minions that are shown. */
  answersOf: number[] | undefined;
  parent: JobFacts | undefined;
  batch: string | undefined;
  showsData: boolean;
}

export function jobOf(
  diagnosis: Diagnosis,
  job: JobFacts,
  { counts, rows, answersOf, parent, batch, showsData }: JobParts,
): Job {
  const isOwnRun = job.origin === "schedule" || job.origin === "salt-call" || job.origin === "salt-ssh";
  const trigger = triggerOf(diagnosis.context, job);
  const steps = diagnosis.orchestrations.get(job);
  const states = job.kind === "minion" ? totalStates(rows.map((row) => row.states)) : undefined;
  return {
    key: job.key,
    jid: job.jid ?? null,
    fun: job.fun ?? null,
    sls: job.sls ?? null,
    ...(job.call?.isDryRun && { dryRun: true }),
    kind: job.kind,
    origin: job.origin,
    target: targetOf(job, showsData),
    targetType: job.nodegroup === undefined ? (job.target?.type ?? null) : "nodegroup",
    user: job.user ?? null,
    start: job.jid === undefined ? null : timeAt(job.start.at),
    seconds: durationOf(job),
    status: statusOf(job, counts),
    settled: isSettled(job, counts),
    complete:
      (job.kind !== "minion" || job.isListWhole || isOwnRun || job.shows.witness === "command") &&
      job.batch?.phase !== "halted",
    counts,
    minions: rows,
    missing: diagnosis.context.strangersIn(job),
    probes: probesOf(diagnosis, job, answersOf),
    notes: notesOf(diagnosis, job),
    parent: parent?.key ?? job.runner?.parentJid ?? null,
    ...(trigger && { trigger }),
    batch: batch ?? null,
    ...(steps && {
      steps: steps.map(({ id, fun, status, seconds, error, child, start }) => ({
        id,
        fun,
        status,
        seconds: seconds ?? null,
        error: error ?? null,
        job: child?.key ?? null,
        ...(start?.isFailhard && { failhard: true }),
      })),
    }),
    ...(states && { states }),
    ...(showsData && { args: job.call?.args, data: job.runner?.returned?.body }),
  };
}

export function batchOf(
  { awaited }: Diagnosis,
  { ping, waves }: Diagnosis["batches"][number],
  showsData: boolean,
): Batch {
  const first = waves[0] as JobFacts;
  const opening = ping ?? first;
  const isMissed = (waiting: AwaitedStatus): boolean =>
    ping ? waiting.status !== "running" : waiting.silence.detail.gaveUp?.how === "missed-ping";
  return {
    key: opening.key,
    fun: first.fun ?? null,
    target: targetOf(opening, showsData),
    ping: ping?.key ?? null,
    waves: waves.flatMap((job) =>
      (job.batch?.waves ?? [{ provenance: job.start, minions: job.target?.names ?? [] }]).map(
        ({ provenance, minions }) => ({
          job: job.key,
          size: minions.length,
          seconds: secondsBetween(opening.start, provenance),
        }),
      ),
    ),
    missed: [...(awaited.get(opening) ?? [])]
      .filter(([, waiting]) => isMissed(waiting))
      .map(([minion]) => minion.id)
      .sort(compareText),
  };
}
