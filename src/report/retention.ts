import type { Correlator } from "../correlate/correlator.js";
import { foldSettled } from "../correlate/folding.js";
import type { Job } from "../correlate/job.js";
import { diagnose } from "../diagnose/diagnose.js";
import type { DiagnosisOptions } from "../diagnose/inquiry.js";
import { Archive } from "./archive.js";

/** On an endless input, healthy outcomes fold into counts once this many events have come. */
export const FOLD_AFTER_EVENTS = 250_000;
/** Past either of these, the oldest jobs give way to counts. */
export const MOST_JOBS = 10_000;
export const MOST_ROWS = 200_000;
const FIRST_SWEEP = 32_768;
const RAREST_SWEEP = 100_000;

export interface RetentionPlan {
  /** No view shows healthy outcomes one by one. */
  foldsHealthy: boolean;
  /** No view shows every healthy job. */
  dropsHealthyJobs: boolean;
  isEndless: boolean;
}

const rowsOf = (job: Job): number => job.probes.reduce((rows, probe) => rows + 1 + probe.ledger.size, job.ledger.size);
const isSpotless = (job: Job): boolean =>
  job.kind === "minion" &&
  job.folded !== undefined &&
  !job.missing &&
  job.ledger.size === 0 &&
  job.probes.every((probe) => probe.ledger.size === 0);

/** Keeps the facts from growing beyond what the report will show. */
export class Retention {
  readonly archive = new Archive();
  hasFolded = false;
  private observations = 0;
  private nextSweep = FIRST_SWEEP;

  constructor(
    private readonly correlator: Correlator,
    private readonly plan: RetentionPlan,
    private readonly options: DiagnosisOptions,
  ) {}

  /** Sweeps go by the count of observations, so the way in which the bytes were cut cannot change the report. */
  countObservation(): void {
    if (++this.observations < this.nextSweep) return;
    const { correlator, plan } = this;
    const { minions, jobs } = correlator.facts;
    const usual = Math.min(RAREST_SWEEP, this.observations);
    // A sweep looks at every minion and job, so it must not come more often than they are many.
    this.nextSweep = this.observations + Math.max(usual, 4 * minions.length, jobs.size);
    const canFold = plan.foldsHealthy || (plan.isEndless && this.observations > FOLD_AFTER_EVENTS);
    if (!canFold) return;
    correlator.join();
    this.hasFolded = foldSettled(correlator.facts).length > 0 || this.hasFolded;
    if (plan.isEndless) this.retireOldest();
    else if (plan.dropsHealthyJobs)
      this.archive.retire(correlator.facts, this.quietJobs().filter(isSpotless).slice(0, -MOST_JOBS));
  }

  private quietJobs(): Job[] {
    return [...this.correlator.facts.jobs.values()].filter((job) => !job.isActive && !job.subject);
  }

  private retireOldest(): void {
    const { facts } = this.correlator;
    const quiet = this.quietJobs();
    let rows = 0;
    const cut = quiet.findLastIndex((job, index) => {
      rows += rowsOf(job);
      return rows > MOST_ROWS || quiet.length - index > MOST_JOBS;
    });
    if (cut < 0) return;
    // A diagnosis is costly, so each one makes room for a while.
    const retired = quiet.slice(0, cut + 1 + Math.floor((quiet.length - cut) / 4));
    this.archive.retire(facts, retired, diagnose(this.correlator.settledFacts(), this.options));
    const oldest = quiet
      .slice(retired.length)
      .reduce((earliest, job) => Math.min(earliest, job.start.at), facts.coverage.stamp.now);
    for (const minion of facts.minions) minion.anchors = minion.anchors.filter((at) => at >= oldest);
  }
}
