import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Job } from "../store/job.js";
import { noCounts, STATUSES } from "../store/minion.js";
import { isSettled, statusOf } from "./jobs.js";
import type { Status, StatusCounts } from "./types.js";

export interface MinionTally {
  counts: StatusCounts;
  /** Its status in the latest job that was counted, and when that job began. */
  status: Status | null;
  at: number;
}

export const emptyTally = (): MinionTally => ({ counts: noCounts(), status: null, at: Number.NEGATIVE_INFINITY });

export function countOutcome(tally: MinionTally, status: Status, at: number): void {
  // Nearly all are this one, and a named field is far quicker than a computed one.
  if (status === "succeeded") tally.counts.succeeded++;
  else tally.counts[status]++;
  if (at < tally.at) return;
  tally.status = status;
  tally.at = at;
}

export const totalOf = (counts: StatusCounts): number => STATUSES.reduce((sum, status) => sum + counts[status], 0);

/** Visits each minion of a job with its status, and gives the job's counts. */
export function visitOutcomes(
  { awaited }: Diagnosis,
  job: Job,
  visit: (minion: number, status: Status) => void,
): StatusCounts {
  const counts = noCounts();
  for (const reply of ["succeeded", "failed", "returned"] as const) {
    const minions = job.replies.minions((each) => each === reply);
    counts[reply] = minions.length;
    for (let at = 0; at < minions.length; at++) visit(minions[at] as number, reply);
  }
  for (const [{ index }, { status }] of awaited.get(job) ?? []) {
    counts[status]++;
    visit(index, status);
  }
  return counts;
}

/** The jobs that the summary speaks of, added up. */
export class JobTotals {
  jobs = 0;
  unfinishedJobs = 0;
  silentJobs = 0;
  failedJobs = 0;
  /** Those that failed on the master, such as runners, and on no minion. */
  otherFailedJobs = 0;
  /** Runners whose result is cut short, or not shown. */
  unclearRunners = 0;
  readonly outcomes = noCounts();

  /** `shown` counts the minions that the filters let through, and `counts` all of them. `isOver` leaves out a runner's own failure. */
  add(job: Job, counts: StatusCounts, shown = counts, isOver = false): void {
    this.jobs++;
    if (!isSettled(job, counts)) this.unfinishedJobs++;
    if (job.runner?.returned?.result.outcome === "returned") this.unclearRunners++;
    if (shown.silent > 0) this.silentJobs++;
    if (shown.failed > 0) this.failedJobs++;
    else if (!isOver && counts.failed === 0 && statusOf(job, counts) === "failed") this.otherFailedJobs++;
    for (const status of STATUSES) this.outcomes[status] += shown[status];
  }

  /** A job that is over, and went well on its one minion. */
  addSuccess(): void {
    this.jobs++;
    this.outcomes.succeeded++;
  }

  /** Nothing more can be learnt of a job that was dropped, so it is not counted as unfinished. */
  addDropped(dropped: JobTotals): void {
    this.jobs += dropped.jobs;
    this.unclearRunners += dropped.unclearRunners;
    this.silentJobs += dropped.silentJobs;
    this.failedJobs += dropped.failedJobs;
    this.otherFailedJobs += dropped.otherFailedJobs;
    for (const status of STATUSES) this.outcomes[status] += dropped.outcomes[status];
  }
}
