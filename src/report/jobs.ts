import type { Job as JobFacts } from "../correlate/job.js";
import { noCounts } from "../correlate/minion.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { count, someOf } from "../diagnose/phrases.js";
import type { Standing } from "../diagnose/standing.js";
import type { Mark } from "../input/observation.js";
import { maskSecrets } from "../salt/secrets.js";
import { clip, compareText } from "../salt/values.js";
import { secondsBetween, timeAt } from "./marks.js";
import type { Outcome } from "./rows.js";
import { totalStates } from "./state-totals.js";
import type { Batch, Job, JobMinion, Probe, ProbeAnswer, Status, StatusCounts } from "./types.js";

const WORST_FIRST: Status[] = ["failed", "silent", "running", "pending", "succeeded", "returned"];
const LONGEST_TARGET = 500;

export function countsOf(outcomes: Outcome[], folded?: JobFacts["folded"]): StatusCounts {
  const counts = { ...noCounts(), succeeded: folded?.succeeded ?? 0, returned: folded?.returned ?? 0 };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}

export function statusOf(job: JobFacts, counts: StatusCounts): Status {
  if (job.kind !== "minion") return job.result?.verdict.outcome ?? (job.form === "terminal" ? "pending" : "running");
  if (job.errorExit) return "failed";
  const worst = WORST_FIRST.find((status) => counts[status] > 0) ?? (job.matchedNobody ? "returned" : "pending");
  return job.batchPhase === "open" && worst === "succeeded" ? "running" : worst;
}

export function isSettled(job: JobFacts, counts: StatusCounts): boolean {
  if (job.kind !== "minion") return job.result !== undefined;
  return counts.running + counts.pending === 0 && job.batchPhase !== "open" && statusOf(job, counts) !== "pending";
}

function targetOf(job: JobFacts, showsData: boolean): string | null {
  const expression =
    job.waves && job.form !== "terminal"
      ? job.waves.flatMap((wave) => wave.minions).join(",")
      : (job.nodegroup ?? job.target?.expression);
  return expression === undefined
    ? null
    : showsData
      ? expression
      : clip(maskSecrets(expression.slice(0, 2 * LONGEST_TARGET)), LONGEST_TARGET);
}

function probesOf({ inquiry }: Diagnosis, job: JobFacts, isShown: ((minion: number) => boolean) | undefined): Probe[] {
  const since = (mark: Mark): number | null => secondsBetween(job.start, mark);
  return inquiry.probingOf(job).all.map((probe) => {
    const entries = probe.ledger.entries();
    const answers = (isShown ? entries.filter(({ minion }) => isShown(minion)) : entries).map((entry): ProbeAnswer => {
      const answer =
        entry.reply === "running" || entry.reply === "not-running"
          ? entry.reply
          : entry.reply === "none"
            ? "unanswered"
            : "answered";
      return {
        minion: inquiry.facts.minionAt(entry.minion).id,
        answer,
        seconds: entry.reply === "none" ? null : since(entry),
      };
    });
    const asked = entries.length + probe.foldedQuestions;
    return {
      jid: probe.jid ?? null,
      seconds: since(probe.start),
      asked,
      unanswered: Math.max(0, asked - probe.answered),
      answers: answers.sort((a, b) => compareText(a.minion, b.minion)),
    };
  });
}

function notesOf({ inquiry, standings }: Diagnosis, job: JobFacts): string[] {
  const { facts } = inquiry;
  const notes: string[] = [];
  if (!job.hasStart && job.origin === "unknown" && job.kind === "minion" && job.form !== "terminal")
    notes.push("Its publish is not in the input, so other minions may have been meant too.");
  if (job.matchedNobody) notes.push("No minion matched the target, so nothing was sent.");
  if (job.batchPhase === "halted") notes.push("The batch was halted, so some minions never got the job.");
  const trimmed = [...(job.details ?? [])]
    .filter(([, { verdict }]) => verdict?.isTrimmed)
    .map(([minion]) => facts.minionAt(minion).id);
  if (trimmed.length > 0)
    notes.push(
      `The master trimmed ${count(trimmed.length, "return")} on the bus (${someOf(trimmed)}); salt-run jobs.lookup_jid with this jid has the rest.`,
    );
  for (const id of facts.syndics) {
    const minion = facts.findMinion(id);
    const isLeftOut =
      minion && job.lists(minion.index) && !job.hasReturned(minion.index) && !standings.get(job)?.has(minion);
    if (isLeftOut)
      notes.push(`${id} is a syndic. Its key is listed, but no minion was seen under it, so it is not judged.`);
  }
  return notes;
}

export interface JobParts {
  counts: StatusCounts;
  rows: JobMinion[];
  /** Narrows the probes' answers to the minions that are shown. */
  showsAnswer: ((minion: number) => boolean) | undefined;
  parent: JobFacts | undefined;
  batch: string | undefined;
  showsData: boolean;
}

export function jobOf(
  diagnosis: Diagnosis,
  job: JobFacts,
  { counts, rows, showsAnswer, parent, batch, showsData }: JobParts,
): Job {
  const end = job.result?.mark ?? (job.lastReturn && { at: job.lastReturn.at, timing: job.start.timing });
  const isOwnRun = job.origin === "schedule" || job.origin === "salt-call" || job.origin === "salt-ssh";
  const steps = diagnosis.orchestrations.get(job);
  const states = job.kind === "minion" ? totalStates(rows.map((row) => row.states)) : undefined;
  return {
    key: job.key,
    jid: job.jid ?? null,
    fun: job.fun ?? null,
    sls: job.sls ?? null,
    kind: job.kind,
    origin: job.origin,
    target: targetOf(job, showsData),
    targetType: job.nodegroup === undefined ? (job.target?.type ?? null) : "nodegroup",
    user: job.user ?? null,
    start: job.jid === undefined ? null : timeAt(job.start.at),
    seconds: end && job.hasStart ? secondsBetween(job.start, end) : null,
    status: statusOf(job, counts),
    settled: isSettled(job, counts),
    complete:
      (job.kind !== "minion" || job.isListWhole || isOwnRun || job.form === "terminal") && job.batchPhase !== "halted",
    counts,
    minions: rows,
    missing: diagnosis.inquiry.strangersIn(job),
    probes: probesOf(diagnosis, job, showsAnswer),
    notes: notesOf(diagnosis, job),
    parent: parent?.key ?? job.parentJid ?? null,
    batch: batch ?? null,
    ...(steps && {
      steps: steps.map(({ id, fun, status, seconds, error, child }) => ({
        id,
        fun,
        status,
        seconds: seconds ?? null,
        error: error ?? null,
        job: child?.key ?? null,
      })),
    }),
    ...(states && { states }),
    ...(showsData && { args: job.args, data: job.result?.body }),
  };
}

export function batchOf(
  { standings }: Diagnosis,
  { ping, waves }: Diagnosis["batches"][number],
  showsData: boolean,
): Batch {
  const first = waves[0] as JobFacts;
  const opening = ping ?? first;
  const isMissed = (standing: Standing): boolean =>
    ping ? standing.status !== "running" : standing.silence.detail.gaveUp?.how === "missed-ping";
  return {
    key: opening.key,
    fun: first.fun ?? null,
    target: targetOf(opening, showsData),
    ping: ping?.key ?? null,
    waves: waves.flatMap((job) =>
      (job.waves ?? [{ mark: job.start, minions: job.target?.names ?? [] }]).map(({ mark, minions }) => ({
        job: job.key,
        size: minions.length,
        seconds: secondsBetween(opening.start, mark),
      })),
    ),
    missed: [...(standings.get(opening) ?? [])]
      .filter(([, standing]) => isMissed(standing))
      .map(([minion]) => minion.id)
      .sort(compareText),
  };
}
