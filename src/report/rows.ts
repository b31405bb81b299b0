import type { Job } from "../correlate/job.js";
import type { Minion } from "../correlate/minion.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Mark } from "../input/observation.js";
import { secondsBetween } from "./marks.js";
import type { JobMinion, Status } from "./types.js";

/** One minion in one job, before it is dressed for the report. */
export interface Outcome {
  minion: Minion;
  status: Status;
  cause: string | undefined;
  note: string | undefined;
  returned: Mark | undefined;
}

export const isHealthy = (status: Status): boolean => status === "succeeded" || status === "returned";
export const isProblem = (status: Status): boolean => status === "silent" || status === "failed";

export function outcomeOf({ standings }: Diagnosis, job: Job, minion: Minion): Outcome | undefined {
  const standing = standings.get(job)?.get(minion);
  const entry = standing ? undefined : job.ledger.get(minion.index);
  const status = standing?.status ?? entry?.reply;
  if (status === undefined || status === "none" || status === "not-running") return undefined;
  const failure = status === "failed" ? job.details?.get(minion.index)?.verdict?.failures[0] : undefined;
  const note = failure?.message ?? standing?.silence.reason?.note ?? standing?.note;
  return { minion, status, cause: failure?.cause ?? standing?.cause, note, returned: entry };
}

/** Every minion of the job that has not been folded. */
export function outcomesOf(diagnosis: Diagnosis, job: Job): Outcome[] {
  const { facts } = diagnosis.inquiry;
  const outcomes: Outcome[] = [];
  for (const entry of job.ledger.entries()) {
    const minion = facts.minionAt(entry.minion);
    if (entry.reply === "succeeded")
      outcomes.push({ minion, status: "succeeded", cause: undefined, note: undefined, returned: entry });
    else if (entry.reply !== "none") outcomes.push(outcomeOf(diagnosis, job, minion) as Outcome);
  }
  for (const minion of diagnosis.standings.get(job)?.keys() ?? [])
    outcomes.push(outcomeOf(diagnosis, job, minion) as Outcome);
  return outcomes;
}

export function secondsOf(job: Job, { minion, returned }: Outcome): number | null {
  return returned && job.hasStart ? secondsBetween(job.startFor(minion.index), returned) : null;
}

export function rowOf(job: Job, outcome: Outcome, isIgnored: boolean): JobMinion {
  const { minion, status, cause, note } = outcome;
  const row: JobMinion = { id: minion.id, status, cause: cause ?? null, seconds: secondsOf(job, outcome) };
  if (note !== undefined) row.note = note;
  if (isIgnored) row.ignored = true;
  const { progress, verdict, body } = job.details?.get(minion.index) ?? {};
  if (progress) {
    const seconds = (progress.steps ?? [progress.last]).flatMap(({ mark }) => secondsBetween(job.start, mark) ?? []);
    row.progress = { done: progress.last.step, of: progress.of ?? null, seconds: seconds.sort((a, b) => a - b) };
  }
  if (verdict?.states) row.states = verdict.states;
  if (verdict?.isTrimmed) row.trimmed = true;
  if (body !== undefined) row.data = body;
  return row;
}
