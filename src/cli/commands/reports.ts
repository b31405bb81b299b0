import type { AnalysisOptions } from "../../analysis.js";
import { jsonLine } from "../../render/json.js";
import { renderChanges } from "../../render/terminal/changes.js";
import { MOST_JOBS, renderJobs } from "../../render/terminal/jobs.js";
import { renderMinion } from "../../render/terminal/minion.js";
import { renderMinions } from "../../render/terminal/minions.js";
import { renderOverview } from "../../render/terminal/overview.js";
import { renderReactors } from "../../render/terminal/reactors.js";
import { renderStateChanges } from "../../render/terminal/state-changes.js";
import { renderStats } from "../../render/terminal/stats.js";
import { NO_FILTERS } from "../../report/options.js";
import type { Minion, Report } from "../../report/types.js";
import { exactGlob } from "../../salt/glob.js";
import { NameFilter } from "../../salt/name-filter.js";
import { UnrecognisedInput, UserError } from "../errors.js";
import { planInputs } from "../inputs.js";
import type { Watcher } from "../live/live-diagnosis.js";
import type { Log } from "../log.js";
import { print, printView } from "../output.js";
import { type Live, Session } from "../session.js";
import type { Settings } from "../settings.js";
import { exitStatusOf, needsOf, printReport, type View } from "./formats.js";

export interface Invocation {
  files: string[];
  settings: Settings;
  log: Log;
}

/** What is printed while an endless input is open. Any other format is one document, at the end. */
export function livePrinter(settings: Settings, printsText: boolean): Watcher[] {
  if (settings.format === "ndjson")
    return [{ update: (_, changes) => (changes.length > 0 ? print(changes.map(jsonLine)) : undefined) }];
  if (!printsText || (settings.format ?? "text") !== "text") return [];
  const update: Watcher["update"] = async (report, changes) => {
    const news = changes.filter(({ type }) => type !== "job");
    if (news.length > 0)
      await printView(settings, { report: { ...report, jobs: [], findings: [] }, news }, (style, data) =>
        renderChanges(style, data.report, data.news),
      );
  };
  return [{ update }];
}

async function runView(
  { files, settings, log }: Invocation,
  options: AnalysisOptions,
  view: View,
  live?: Live,
): Promise<number> {
  const session = new Session(
    planInputs(files, settings, false),
    settings,
    log,
    options,
    live ?? { watch: () => livePrinter(settings, false) },
  );
  const isCut = (settings.format ?? "text") === "text" && !settings.all;
  const { report, lastChanges } = await session.run({ mostQuietRuns: isCut ? MOST_JOBS : undefined });
  await printReport(settings, report, lastChanges, view);
  return exitStatusOf(report, settings);
}

export function overview(invocation: Invocation): Promise<number> {
  const { settings } = invocation;
  const live = { watch: () => livePrinter(settings, true), waitsForLive: settings.format !== "ndjson" };
  const view: View = (style, report) => renderOverview(style, report, settings.cause !== undefined);
  return runView(invocation, needsOf(settings, false), view, live);
}

export function jobs(invocation: Invocation): Promise<number> {
  return runView(invocation, needsOf(invocation.settings, false), renderJobs);
}

export function minions(invocation: Invocation): Promise<number> {
  const { settings } = invocation;
  return runView(invocation, { ...needsOf(settings, false), include: ["changes"] }, (style, report) =>
    renderMinions(style, report, settings.onlyProblems === true),
  );
}

export function changes(invocation: Invocation): Promise<number> {
  return runView(invocation, { ...needsOf(invocation.settings, false), include: ["changes"] }, renderStateChanges);
}

export function reactors(invocation: Invocation): Promise<number> {
  return runView(invocation, { ...needsOf(invocation.settings, false), include: ["reactors"] }, renderReactors);
}

export async function triage(invocation: Invocation): Promise<number> {
  const settings = { ...invocation.settings, format: invocation.settings.format ?? "markdown" };
  try {
    return await runView({ ...invocation, settings }, needsOf(settings, false), renderOverview);
  } catch (error) {
    // The customer is owed a reply even then. The exit status still tells a script that nothing was read.
    if (error instanceof UnrecognisedInput && settings.format === "markdown")
      await print([(await import("../../render/triage-request.js")).renderUnrecognised(error.rejections)]);
    throw error;
  }
}

export async function stats({ files, settings, log }: Invocation): Promise<number> {
  const isText = (settings.format ?? "text") === "text";
  const rows: AnalysisOptions = isText ? { keepsDetails: true, countsHealthy: true, mostQuietRuns: 0 } : {};
  const options: AnalysisOptions = { ...needsOf(settings, true), ...rows, onlyProblems: false, include: ["stats"] };
  const { report, lastChanges } = await new Session(planInputs(files, settings, false), settings, log, options).run();
  const shown = isText ? { ...report, jobs: [], minions: [] } : report;
  await printReport(settings, shown, lastChanges, (style, safe) =>
    safe.stats ? renderStats(style, safe, safe.stats) : [],
  );
  return exitStatusOf(report, settings);
}

export async function minion(id: string, { files, settings, log }: Invocation): Promise<number> {
  const options: AnalysisOptions = {
    ...needsOf(settings, true),
    minions: [exactGlob(id)],
    include: ["histories", "changes"],
  };
  const session = new Session(planInputs(files, settings, false), settings, log, options, {
    watch: () => livePrinter(settings, false),
  });
  const { report, lastChanges } = await session.run();
  if (report.minions.length === 0) {
    const everyone: Report = await session.report({ ...NO_FILTERS, onlyProblems: true, include: [] });
    const [miss] = new NameFilter("minion", options.minions).see(everyone.minions.map((each) => each.id)).misses;
    throw new UserError(`${miss ?? `nothing of ${id} passes the filters`}; "saltscope minions" lists them`);
  }
  await printReport(settings, report, lastChanges, (style, safe) =>
    renderMinion(style, safe, safe.minions[0] as Minion, settings.cause !== undefined),
  );
  return exitStatusOf(report, settings);
}
