import { join } from "node:path";
import { Analysis, type AnalysisOptions } from "../analysis.js";
import type { Change } from "../report/changes.js";
import type { ViewOptions } from "../report/options.js";
import type { Report } from "../report/types.js";
import type { LocalMaster } from "./gate/master.js";
import {
  type InputPlan,
  readFeeds,
  readFinite,
  readingOptions,
  requireRecognised,
  stopOnSignals,
  tellUnreadable,
} from "./inputs.js";
import { type Feed, LISTENER_NAME } from "./live/feed.js";
import { LiveDiagnosis, type Watcher } from "./live/live-diagnosis.js";
import type { Log } from "./log.js";
import type { Settings } from "./settings.js";
import { MasterRecords } from "./sources/master-records.js";
import { masterTree } from "./sources/master-tree.js";
import { isRecorderFolder } from "./sources/recorder-folder.js";
import { readBaseline, readIgnoreEntries } from "./stored-options.js";
import { parseMoment } from "./values.js";

export interface Live {
  /** Makes the watchers, once it is known that there is a live input. `stop` ends the reading. */
  watch?(feeds: Feed[], stop: () => void): Watcher[] | Promise<Watcher[]>;
  /** An input that the command has made itself. */
  feed?: Feed;
  /** The master on this host, whose records are read without being asked for. */
  master?: LocalMaster;
  /** Narrows the reports that the watchers get, by what is known at the time. */
  view?(): ViewOptions;
  /** Watchers hear nothing while the input is only a backlog. */
  waitsForLive?: boolean;
  /** An input with nothing in it is no error. */
  mayBeEmpty?: boolean;
}

interface LastReport {
  report: Report;
  /** What has changed since the watchers last heard. */
  lastChanges(): Change[];
}

/** On a live input the master's records are read again this often, and whenever there is a new suspect. */
const RECORDS_LAST_MS = 10_000;

function analysisOptions(settings: Settings): AnalysisOptions {
  const { onlyProblems, showData, groupBy, saltVersion, tz = "UTC" } = settings;
  return {
    ...readingOptions(settings),
    unsaved: [LISTENER_NAME],
    onlyProblems,
    open: settings.open,
    showData,
    groupBy,
    saltVersion,
    timeoutSeconds: settings.timeout,
    since: parseMoment("--since", settings.since, tz),
    until: parseMoment("--until", settings.until, tz),
    funs: settings.fun,
    minions: settings.minion,
    users: settings.user,
    statuses: settings.status,
    causes: settings.cause,
    ignore: readIgnoreEntries(settings.ignore),
    baseline: settings.baseline === undefined ? undefined : readBaseline(settings.baseline),
  };
}

/** One command's analysis, from its inputs to its last report. */
export class Session {
  private readonly analysis: Analysis;
  private readonly records: MasterRecords | undefined;
  private checked = { suspects: new Set<string>(), at: Number.NEGATIVE_INFINITY };
  private readonly diagnosis: LiveDiagnosis;

  constructor(
    private readonly plan: InputPlan,
    private readonly settings: Settings,
    private readonly log: Log,
    options: AnalysisOptions,
    private readonly live: Live = {},
  ) {
    const now = plan.paths.some(isRecorderFolder) ? new Date() : undefined;
    this.analysis = new Analysis({ ...analysisOptions(settings), endless: plan.live !== undefined, now, ...options });
    const { masterRoot, configDir } = settings;
    const { reading } = this.analysis;
    if (masterRoot !== undefined) this.records = new MasterRecords(masterRoot, reading);
    else if (live.master) this.records = new MasterRecords("/", reading, live.master.settings);
    if (masterRoot !== undefined) this.analysis.reading.keepFiles(masterTree(join(masterRoot, "etc/salt"), masterRoot));
    else if (configDir !== undefined) this.analysis.reading.keepFiles(masterTree(configDir));
    const waitsForLive = live.waitsForLive === true && settings.metrics === undefined;
    const briefReport = (): Promise<Report> =>
      this.report({ countsHealthy: true, include: [], open: false, ...live.view?.() });
    this.diagnosis = new LiveDiagnosis(this.analysis, briefReport, waitsForLive);
  }

  async run(view?: ViewOptions): Promise<LastReport> {
    await this.read();
    return this.lastReport(view);
  }

  /** Reads everything. Returns whether the reading was stopped, as opposed to having come to an end. */
  async read(): Promise<boolean> {
    const { reading } = this.analysis;
    const feeds = await readFinite(this.plan, this.settings, reading, this.log);
    if (this.live.feed) feeds.push(this.live.feed);
    const wasStopped = feeds.length > 0 && (await this.readLive(feeds));
    if (!wasStopped && !this.live.mayBeEmpty) requireRecognised(reading, this.plan);
    tellUnreadable(reading);
    this.checked.at = Number.NEGATIVE_INFINITY;
    return wasStopped;
  }

  readText(name: string, text: string): void {
    const reader = this.analysis.reading.open(name);
    reader.write(Buffer.from(text));
    reader.end();
  }

  async readMasterLog(): Promise<void> {
    await this.live.master?.readLog(this.analysis.reading);
  }

  async lastReport(view?: ViewOptions): Promise<LastReport> {
    const report = await this.report(view);
    this.log.write("debug", "made the report", {
      events: report.input.events,
      findings: report.findings.length,
      ms: Math.round(performance.now()),
    });
    // What has recovered was not overturned, so the records are those without --open.
    const told =
      this.settings.open && this.settings.format === "ndjson"
        ? await this.report({ include: [], open: false })
        : report;
    return { report, lastChanges: () => this.diagnosis.tracker.changesIn(told) };
  }

  /** How many events have been read so far. */
  get events(): number {
    return this.analysis.reading.events;
  }

  async report(view?: ViewOptions): Promise<Report> {
    const { analysis, records, checked } = this;
    if (!records) return analysis.report(view);
    const everyFinding = { onlyProblems: true, include: [], statuses: undefined, causes: undefined, ignore: [] };
    const suspects = new Set(
      analysis
        .report({ ...everyFinding, ...this.live.view?.() })
        .findings.flatMap(({ error, minions }) => (error ? [] : minions)),
    );
    if (performance.now() - checked.at > RECORDS_LAST_MS || [...suspects].some((id) => !checked.suspects.has(id))) {
      await records.read(suspects);
      this.checked = { suspects, at: performance.now() };
    }
    const report = analysis.report(view);
    return { ...report, notes: [...report.notes, ...records.notes] };
  }

  private async readLive(feeds: Feed[]): Promise<boolean> {
    const { settings, log, diagnosis } = this;
    const stopping = stopOnSignals();
    const watchers: Watcher[] = [];
    try {
      if (settings.metrics)
        watchers.push(await (await import("./live/metrics.js")).serveMetrics(settings.metrics, log));
      watchers.push(...((await this.live.watch?.(feeds, () => stopping.abort())) ?? []));
      const read = async (): Promise<boolean> => {
        await readFeeds(feeds, settings, this.analysis.reading, log, stopping.signal, () => diagnosis.heard());
        const wasStopped = stopping.signal.aborted;
        diagnosis.noteIdle();
        stopping.abort();
        return wasStopped;
      };
      return (await Promise.all([read(), diagnosis.run(watchers, stopping.signal)]))[0];
    } finally {
      stopping.abort();
      for (const watcher of watchers) watcher.close?.();
    }
  }
}
