import type { Job, Report } from "./types.js";

export interface GateResult {
  state: "passed" | "failed" | "unfinished";
  /** Waiting longer cannot change it. */
  isFinal: boolean;
  reason: string;
}

const total = (jobs: Job[], countOf: (counts: Job["counts"]) => number): number =>
  jobs.reduce((sum, { counts }) => sum + countOf(counts), 0);

/** A minion counts once, and succeeds only if it did in every job of the family. */
function successOf(report: Report): { succeeded: number; of: number } {
  const ignored = new Set(report.jobs.flatMap((job) => job.minions.filter((row) => row.ignored).map(({ id }) => id)));
  const judged = report.minions.filter(({ id, status }) => status !== null && !ignored.has(id));
  const keyless = new Set(report.jobs.flatMap((job) => job.missing));
  return {
    succeeded: judged.filter(({ counts }) => counts.failed + counts.silent + counts.returned === 0).length,
    of: judged.length + keyless.size,
  };
}

/** Judges a report that has been narrowed to one job and its relatives. `minSuccess` is a share, from 0 to 1. */
export function judgeGate(report: Report, minSuccess: number): GateResult {
  const { jobs } = report;
  if (jobs.length === 0) return { state: "unfinished", isFinal: false, reason: "the job was never seen" };
  const waiting = total(jobs, ({ running, pending }) => running + pending);
  if (jobs.some((job) => !job.settled)) {
    return {
      state: "unfinished",
      isFinal: false,
      reason: waiting > 0 ? `the job is unfinished: ${waiting} still running or pending` : "the job is unfinished",
    };
  }
  const { succeeded, of } = successOf(report);
  const reason = of === 0 ? "the job ran on the master alone" : `${succeeded} of ${of} minions succeeded`;
  // A step that failed through its minions is judged by them; one that kept others from running is not.
  const isBroken = ({ kind, status, steps, counts }: Job): boolean =>
    status === "failed" &&
    (kind === "minion"
      ? counts.failed === 0
      : !steps ||
        minSuccess === 1 ||
        steps.some((step) => step.status === "skipped" || (step.status === "failed" && step.job === null)));
  if (jobs.some(isBroken))
    return {
      state: "failed",
      isFinal: true,
      reason: of === 0 ? "the job failed on the master" : `the job failed, and ${reason}`,
    };
  if (succeeded < minSuccess * of - 1e-9) return { state: "failed", isFinal: true, reason };
  if (jobs.some((job) => !job.complete && job.parent === null)) {
    return {
      state: "unfinished",
      isFinal: false,
      reason: `${reason}, but the input does not show that they were all that the job was meant for`,
    };
  }
  return { state: "passed", isFinal: true, reason };
}
