import type { NamedJob, ViewOptions } from "../../report/options.js";
import type { Report } from "../../report/types.js";
import { exactGlob } from "../../salt/glob.js";
import { allPrintable, printable } from "../printable.js";
import { findingLines } from "../terminal/findings.js";
import { renderJob } from "../terminal/job.js";
import { jobsTable } from "../terminal/jobs.js";
import { renderMinion } from "../terminal/minion.js";
import { renderOverview } from "../terminal/overview.js";
import { Style, sections } from "../terminal/style.js";
import { KEY_HELP } from "./keys.js";
import { itemOf } from "./listing.js";
import { settingOf } from "./previews.js";
import type { Page, Subject } from "./state.js";

const [MOST_JOBS, MOST_ROWS] = [10, 1000];
const KEYS_WIDTH = 22;

/** The style of a page that shows more. With no bound at all, a job of 10,000 minions takes seconds to draw. */
export class RoomyStyle extends Style {
  override most(count: number): number {
    return Math.max(count, MOST_ROWS);
  }
}

/** No view reads these, and there may be a million to make printable. */
const withoutNames = (job: NamedJob): NamedJob => ({ ...job, succeeded: undefined });

/** The report that a page needs, where that of the lists lacks something. */
export function viewFor(about: Page["about"]): ViewOptions | undefined {
  if (typeof about === "string" || about.list === "findings") return undefined;
  const whole = { countsHealthy: false, namesSucceeded: false, isAnotherView: true };
  return about.list === "jobs"
    ? { ...whole, job: about.key, include: ["timelines", "changes"] }
    : { ...whole, minions: [exactGlob(about.key)], include: ["histories", "changes"] };
}

function keysPage(style: Style): string[] {
  const { bold, cyan } = style.color;
  return KEY_HELP.flatMap(([heading, keys]) => [
    bold(heading),
    ...keys.flatMap(([key, does]) => style.hang(`  ${cyan(key.padEnd(KEYS_WIDTH))}`, does)),
  ]);
}

function findingPage(style: Style, report: Report, id: string): string[] | undefined {
  const finding = itemOf(report, "findings", id);
  if (!finding) return undefined;
  const [keys, setting] = [new Set(finding.jobs), settingOf(report)];
  const jobs = report.jobs.filter(({ key }) => keys.has(key));
  const shown = jobs.slice(-style.most(MOST_JOBS)).map(withoutNames);
  const heading = shown.length < jobs.length ? `The latest ${shown.length} of its ${jobs.length} jobs` : "Its jobs";
  return sections(
    findingLines(style, allPrintable(finding), setting),
    jobs.length > 0 ? [style.color.bold(heading), ...jobsTable(style, setting, allPrintable(shown), false)] : [],
    style.aside(`saltscope explain ${finding.reason ?? finding.code} says more.`),
  );
}

function subjectPage(style: Style, report: Report, { list, key }: Subject): string[] | undefined {
  if (list === "findings") return findingPage(style, report, key);
  const safe = allPrintable(report);
  const item = itemOf(safe, list, printable(key));
  return item && ("key" in item ? renderJob(style, safe, item) : renderMinion(style, safe, item, true));
}

/** A page's lines, none wider than the screen. Nothing if the report does not hold its subject. */
export function pageLines(style: Style, about: Page["about"], report: Report): string[] | undefined {
  const lines =
    about === "keys"
      ? keysPage(style)
      : about === "overview"
        ? renderOverview(style, allPrintable({ ...report, jobs: report.jobs.map(withoutNames) }))
        : subjectPage(style, report, about);
  // The views leave a command's long word whole, for the terminal to wrap.
  return lines?.flatMap((line) =>
    style.measure(line) > style.width ? style.wrap(style.uncolored(line), style.width) : [line],
  );
}
