import { Correlator } from "./correlate/correlator.js";
import { diagnose } from "./diagnose/diagnose.js";
import type { DiagnosisOptions } from "./diagnose/inquiry.js";
import type { ByteSearch } from "./input/fast/fast-path.js";
import type { Observation, Routine } from "./input/observation.js";
import { Reading, type ReadingOptions } from "./input/reading.js";
import { ReportBuilder } from "./report/builder.js";
import type { ReportOptions, ViewOptions } from "./report/options.js";
import { Retention } from "./report/retention.js";
import type { Report } from "./report/types.js";
import { SECOND } from "./salt/time.js";

export interface AnalyzeOptions extends ReportOptions {
  /** How long a minion with no sign of life may take, in place of ten times its slowest peer. */
  timeoutSeconds?: number;
  /** The master's release, such as `3006.9`, where the input does not show it. */
  saltVersion?: string;
  /** The input may never end, so old jobs give way to counts past fixed bounds. */
  endless?: boolean;
}

/** What only the command line and the page set. */
export interface AnalysisOptions extends AnalyzeOptions, ViewOptions, Omit<ReadingOptions, "fastPath"> {
  /** The view lists every job, however many there are. */
  listsEveryJob?: boolean;
  /** The view shows when each progress event came. */
  showsProgress?: boolean;
  search?: ByteSearch;
  /** Parses every event in full, to compare the fast path with. */
  isPlain?: boolean;
}

/** One analysis: it wires the readers to the facts, and makes a report of them whenever asked. */
export class Analysis {
  readonly reading: Reading;
  private readonly correlator: Correlator;
  private readonly retention: Retention;
  private readonly diagnosisOptions: DiagnosisOptions;

  constructor(private readonly options: AnalysisOptions = {}) {
    const { include = [], showData = false, timeoutSeconds, saltVersion } = options;
    const isBrief = Boolean(options.onlyProblems || options.countsHealthy);
    const hasFilter = Boolean(
      options.since ??
        options.until ??
        options.funs ??
        options.users ??
        options.minions ??
        options.statuses ??
        options.job,
    );
    const keepsSteps = options.showsProgress === true || include.includes("timelines");
    const keeping = {
      data: showData,
      states: !isBrief,
      steps: (key: string) => keepsSteps && key.includes(options.job ?? ""),
    };
    this.correlator = new Correlator(keeping, include.includes("stats"));
    this.diagnosisOptions = { timeout: timeoutSeconds && timeoutSeconds * SECOND, saltVersion };
    // A filter's counts are of the rows that pass it, which folding would have lost.
    const plan = {
      foldsHealthy: isBrief && !hasFilter && include.length === 0,
      dropsHealthyJobs: !options.listsEveryJob,
      isEndless: options.endless === true,
    };
    this.retention = new Retention(this.correlator, plan, this.diagnosisOptions);
    const isPlain = options.isPlain || showData || include.includes("stats");
    this.reading = new Reading(this, {
      ...options,
      fastPath: isPlain ? undefined : { takesStates: isBrief, search: options.search },
    });
  }

  observe(observation: Observation): void {
    this.correlator.observe(observation);
    this.retention.countObservation();
  }

  observeRoutine(routine: Routine): void {
    this.correlator.observeRoutine(routine);
    this.retention.countObservation();
  }

  /** The time of the latest event, in microseconds. */
  get latest(): number | undefined {
    return this.correlator.facts.coverage.stamp.latest;
  }

  /** Says that the input has been open, with nothing on it, for this long since its latest event. */
  idle(seconds: number): void {
    this.correlator.facts.coverage.stamp.setIdle(Math.round(seconds * SECOND));
  }

  report(view: ViewOptions = {}): Report {
    const { reading, correlator, retention } = this;
    const diagnosis = diagnose(correlator.settledFacts(), this.diagnosisOptions);
    return new ReportBuilder({ reading, correlator, retention, diagnosis }, { ...this.options, ...view }).build();
  }
}
