import { Correlator } from "./correlate/correlator.js";
import { joinFacts } from "./correlate/joins.js";
import { type DiagnosisOptions, RuleContext } from "./diagnose/context.js";
import { type Diagnosis, diagnose } from "./diagnose/diagnose.js";
import type { Block } from "./input/document/block.js";
import type { Observation } from "./input/observation.js";
import { type FastObserver, Reading, type ReadingOptions } from "./input/reading.js";
import type { TreeFile } from "./intake/entry.js";
import { ReportBuilder } from "./report/builder.js";
import { type Excerpts, excerptsOf } from "./report/excerpts.js";
import type { ReportOptions, ViewOptions } from "./report/options.js";
import { Retention } from "./report/retention.js";
import type { Report } from "./report/types.js";
import { SECOND } from "./salt/time.js";
import { Facts } from "./store/facts.js";
import { type Plan, THRESHOLDS, type Thresholds } from "./store/plan.js";

export interface AnalyzeOptions extends ReportOptions {
  /** How long a minion with no sign of life may take, in place of ten times its slowest peer. */
  timeoutSeconds?: number;
  /** The master's release, such as `3006.9`, where the input does not show it. */
  saltVersion?: string;
  /** The input may never end, so old jobs give way to counts past fixed bounds. */
  endless?: boolean;
}

/** What only the command line, the page and the tests set. */
export interface AnalysisOptions extends AnalyzeOptions, ViewOptions, Omit<ReadingOptions, "fastPath" | "onSource"> {
  /** The view shows when each progress event came. */
  showsProgress?: boolean;
  /** A later view may list the healthy rows that the first only counts. */
  keepsDetails?: boolean;
  /** The counts of each state run also name its SLS files. */
  listsSls?: boolean;
  /** Parses every event in full, to compare the fast path with. */
  isPlain?: boolean;
  thresholds?: Partial<Thresholds>;
}

const MOST_PILLAR_FILES = 1000;

function planOf(options: AnalysisOptions): Plan {
  return {
    keepsData: options.showData === true,
    keepsStateRuns: options.include?.includes("changes") === true,
    keepsHealthyDetails: options.keepsDetails === true || !(options.onlyProblems || options.countsHealthy),
    listsSls: options.listsSls,
    keepsProgressSteps: options.showsProgress === true || options.include?.includes("timelines") === true,
    selectedJob: options.job,
    isEndless: options.endless === true,
    thresholds: { ...THRESHOLDS, ...options.thresholds },
  };
}

/** One analysis: it wires the readers to the facts, and makes a report of them whenever asked. */
export class Analysis {
  readonly reading: Reading;
  private readonly facts: Facts;
  private readonly correlator: Correlator;
  private readonly retention: Retention;
  private readonly diagnosisOptions: DiagnosisOptions;
  /** With `keepsDetails`: the last report's, until the next observation. */
  private diagnosis: Diagnosis | undefined;
  private hasUnreadPillar = false;

  constructor(private readonly options: AnalysisOptions = {}) {
    const { timeoutSeconds, saltVersion } = options;
    const plan = planOf(options);
    const countsTags = options.include?.some((part) => part === "stats" || part === "reactors") === true;
    this.facts = new Facts(plan);
    this.correlator = new Correlator(this.facts, countsTags);
    this.diagnosisOptions = { timeout: timeoutSeconds && timeoutSeconds * SECOND, saltVersion };
    this.retention = new Retention(this.facts, this.diagnosisOptions);
    const isPlain = options.isPlain || plan.keepsData;
    const detail = plan.keepsHealthyDetails ? "times" : plan.keepsStateRuns ? "changes" : "none";
    this.reading = new Reading(this, {
      ...options,
      onSource: (name) => this.facts.sourceNames.push(name),
      fastPath: isPlain ? undefined : { detail },
    });
  }

  observe(observation: Observation): void {
    this.correlator.observe(observation);
    this.count(1);
  }

  readonly fast: FastObserver = {
    acceptsFrom: (kind) => this.correlator.fast.acceptsFrom(kind),
    // A sweep may drop the job that an event was accepted for.
    room: () => this.facts.compaction.untilSweep,
    observe: (events) => {
      this.correlator.observeFast(events);
      this.count(events.count);
    },
  };

  keep(block: Block): void {
    this.facts.keptBlocks.add(block);
    this.diagnosis = undefined;
  }

  keepFiles(list: () => TreeFile[]): void {
    this.facts.files.add(list);
    this.hasUnreadPillar = true;
    this.diagnosis = undefined;
  }

  /** The time of the latest event, in microseconds. */
  get latest(): number | undefined {
    return this.facts.coverage.stamp.latest;
  }

  /** How many failed returns have come, which tells a live view that it has news without making a report. */
  get failures(): number {
    return this.facts.failures;
  }

  /** Says that the input has been open, with nothing on it, for this long since its latest event. */
  idle(seconds: number): void {
    this.facts.coverage.stamp.setIdle(Math.round(seconds * SECOND));
  }

  /** Only reads, so no later report depends on whether this one was asked for. */
  report(view: ViewOptions = {}): Report {
    const { reading, correlator, retention } = this;
    const diagnosis = (view.isAnotherView && this.diagnosis) || diagnose(joinFacts(this.facts), this.diagnosisOptions);
    if (this.options.keepsDetails) this.diagnosis = diagnosis;
    const report = new ReportBuilder(
      { reading, correlator, retention, diagnosis },
      { ...this.options, ...view },
    ).build();
    if (this.hasUnreadPillar && report.findings.length > 0) {
      // Any error may repeat a secret of the pillar, and reading a file teaches the last pass its secrets.
      const { tree } = diagnosis.context;
      for (const file of tree.pillarFiles().slice(0, MOST_PILLAR_FILES)) file.lines();
      this.hasUnreadPillar = false;
    }
    return this.facts.plan.keepsData ? report : this.masked(report);
  }

  /** The pasted texts, and the lines around a report's places. */
  excerpts({ findings }: Report): Excerpts {
    return this.masked(excerptsOf(new RuleContext(joinFacts(this.facts), this.diagnosisOptions), findings));
  }

  private masked<T>(output: T): T {
    return this.reading.secrets.maskAll(output, (id) => this.facts.findMinion(id) !== undefined);
  }

  private count(observations: number): void {
    this.diagnosis = undefined;
    const { compaction, plan } = this.facts;
    if (compaction.count(observations) && plan.isEndless) this.retention.enforceBounds();
  }
}
