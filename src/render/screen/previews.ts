import { count, grouped, someOf } from "../../diagnose/phrases.js";
import { isProblem } from "../../report/rows.js";
import type { Finding, Job, Minion, Report, Suggestion } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import { allPrintable, printable } from "../printable.js";
import { findingLines, headline } from "../terminal/findings.js";
import { countsText, outcomeText, statusText } from "../terminal/jobs.js";
import type { Style } from "../terminal/style.js";
import { affectedBy, duration, frequencyText, jobHeading, jobTitle, namesItsMinion, recoveryText } from "../wording.js";
import type { Item } from "./listing.js";

const BAR_WIDTH = 12;
const MOST_NAMES = 6;
const MOST_HEADLINES = 30;

/** The parts of a report that a finding's view reads besides the finding. A whole fleet's is slow to make printable. */
export const settingOf = (report: Report): Report =>
  allPrintable({ ...report, findings: [], jobs: [], batches: [], minions: report.groups ? report.minions : [] });

/** A time that runs on the screen, in whole seconds. */
export const elapsed = (seconds: number): string => duration(Math.max(1, Math.floor(seconds))).replace(".0s", "s");

/** A bar for a job that has not settled, and whom it waits for. `now` is the master's clock, in milliseconds. */
export function progressLine(style: Style, job: Job, now: number | undefined, isNamed: boolean): string {
  const { cyan, dim, bold } = style.color;
  const waiting = job.minions.filter(({ status }) => status === "running" || status === "pending");
  const size = Object.values(job.counts).reduce((sum, each) => sum + each, 0);
  const partly = waiting.reduce(
    (sum, { progress }) => sum + (progress?.of ? Math.min(1, progress.done / progress.of) : 0),
    0,
  );
  const filled = size === 0 ? 0 : Math.floor((BAR_WIDTH * (size - waiting.length + partly)) / size);
  const names = waiting.map(({ id, progress }) => (progress?.of ? `${id} (${progress.done}/${progress.of})` : id));
  const step = job.steps?.at(-1)?.id;
  const doing = names.length > 0 ? `waiting for ${someOf(names)}` : step ? `at step ${step}` : "not finished";
  const parts = [
    cyan("█".repeat(filled)) + dim("░".repeat(BAR_WIDTH - filled)),
    size > 0 && `${grouped(size - waiting.length)}/${grouped(size)}`,
    isNamed && bold(printable(jobTitle(job))),
    job.start && now && elapsed((now - Date.parse(job.start)) / 1000),
    dim(printable(doing)),
  ];
  return parts.filter(Boolean).join(" ");
}

const headlines = (style: Style, findings: Finding[]): string[] =>
  findings.slice(0, MOST_HEADLINES).flatMap((finding) => headline(style, allPrintable(finding)));

function jobPreview(style: Style, job: Job, now: number | undefined): string[] {
  const facts = [
    job.user && `by ${job.user}`,
    job.start && `${style.dateTime(job.start)} ${style.zoneName}`,
    job.seconds !== null && `last return after ${duration(job.seconds)}`,
    job.parent && `part of ${job.parent}`,
  ];
  const troubled = groupBy(
    job.minions.filter(({ status }) => isProblem(status)),
    ({ status, cause }) => statusText(style, status, cause),
  );
  return [
    style.color.bold(printable(jobHeading(job))),
    style.color.dim(printable(facts.filter(Boolean).join(" · "))),
    outcomeText(style, job),
    ...(job.settled ? [] : [progressLine(style, job, now, false)]),
    ...[...troubled].flatMap(([label, rows]) => {
      const ids = rows.map(({ id }) => id);
      return style.hang(`  ${label}: `, printable(someOf(ids, MOST_NAMES)), undefined, 4);
    }),
    ...job.notes.flatMap((note) => style.aside(printable(note))),
  ];
}

function minionPreview(style: Style, { id, lastSeen, starts, counts }: Minion, findings: Finding[]): string[] {
  const seen = lastSeen
    ? `last sign of life ${style.dateTime(lastSeen)} ${style.zoneName}`
    : "not known when it was last alive";
  return [
    style.color.bold(printable(id)),
    style.color.dim(`${seen} · ${count(starts, "start")}`),
    countsText(style, counts) || "no jobs",
    ...headlines(
      style,
      findings.filter(({ minions }) => minions.includes(id)),
    ),
  ];
}

/** The finding in full if it fits. If not, what to run matters more than the evidence. */
function findingPreview(style: Style, finding: Finding, report: Report, room: number): string[] {
  const { bold, cyan, dim } = style.color;
  const setting = settingOf(report);
  const full = findingLines(style, finding, setting);
  if (full.length <= room) return full;
  const unproven = findingLines(style, { ...finding, evidence: [] }, setting);
  if (unproven.length < room) return [...unproven, dim("  Enter shows the evidence.")];
  const stepText = ({ command, note }: Suggestion): string =>
    command === null ? note : `${cyan(command)}  ${dim(`# ${note}`)}`;
  const advice = (name: string, [step]: Suggestion[]): string[] =>
    step ? [`  ${bold(name.padStart(5))}  ${stepText(step)}`] : [];
  const facts = [`${finding.confidence} confidence`, frequencyText(finding), recoveryText(finding)];
  const named = namesItsMinion(finding) ? [] : affectedBy(finding);
  const top = [...headline(style, finding), dim(`  ${facts.filter(Boolean).join(" · ")}`)];
  const end = [
    ...(named.length > 0 ? [`  ${dim("   on")}  ${someOf(named, 2)}`] : []),
    ...advice("check", finding.check),
    ...advice("fix", finding.fix),
    dim("  Enter shows the evidence, and every check and fix."),
  ];
  const why = finding.why ? style.hang("  ", finding.why) : [];
  return [...top, ...(top.length + why.length + end.length <= room ? why : []), ...end];
}

/** What stands under a list about its selected row. It needs no new report, so it keeps up with the keys. */
export function previewLines(
  style: Style,
  item: Item,
  report: Report,
  room: number,
  now: number | undefined,
): string[] {
  if ("key" in item) return jobPreview(style, item, now);
  if ("code" in item) return findingPreview(style, allPrintable(item), report, room);
  return minionPreview(style, item, report.findings);
}
