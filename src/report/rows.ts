import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Provenance } from "../input/observation.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import { secondsBetween } from "./provenance.js";
import type { JobMinion, Status } from "./types.js";

/** One minion in one job, before it is dressed for the report. */
export interface Outcome {
  minion: Minion;
  status: Status;
  cause: string | undefined;
  note: string | undefined;
  returned: Provenance | undefined;
}

export const isHealthy = (status: Status): boolean => status === "succeeded" || status === "returned";
export const isProblem = (status: Status): boolean => status === "silent" || status === "failed";

const BARS_ORDER: Status[] = ["silent", "failed", "running", "pending", "returned", "succeeded"];

/** The order of a job's bars, in which those without a return stand out at the top. */
export const byStatus = (a: JobMinion, b: JobMinion): number =>
  BARS_ORDER.indexOf(a.status) - BARS_ORDER.indexOf(b.status);

export function outcomeOf({ awaited }: Diagnosis, job: Job, minion: Minion): Outcome | undefined {
  const waiting = awaited.get(job)?.get(minion);
  const row = waiting ? undefined : job.replies.get(minion.index);
  const status = waiting?.status ?? row?.reply;
  if (status === undefined || status === "none" || status === "not-running") return undefined;
  const failure = status === "failed" ? job.details?.get(minion.index)?.result?.failures[0] : undefined;
  const note = failure?.message ?? waiting?.silence.reason?.note ?? waiting?.note;
  return { minion, status, cause: failure?.cause ?? waiting?.cause, note, returned: row };
}

export function secondsOf(job: Job, { minion, returned }: Outcome): number | null {
  return returned && job.hasStart ? secondsBetween(job.startFor(minion.index), returned) : null;
}

export function rowOf(job: Job, outcome: Outcome, isIgnored: boolean): JobMinion {
  const { minion, status, cause, note } = outcome;
  const row: JobMinion = { id: minion.id, status, cause: cause ?? null, seconds: secondsOf(job, outcome) };
  if (note !== undefined) row.note = note;
  if (isIgnored) row.ignored = true;
  const { progress, result, body } = job.details?.get(minion.index) ?? {};
  if (progress) {
    const seconds = (progress.steps ?? [progress.last]).flatMap(
      ({ provenance }) => secondsBetween(job.start, provenance) ?? [],
    );
    row.progress = { done: progress.last.step, of: progress.of ?? null, seconds: seconds.sort((a, b) => a - b) };
  }
  if (result?.states) row.states = result.states;
  if (result?.isTrimmed) row.trimmed = true;
  if (body !== undefined) row.data = body;
  return row;
}
