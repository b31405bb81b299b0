import { count, someOf } from "../../diagnose/phrases.js";
import type { Finding, Report } from "../../report/types.js";
import { compareText, groupBy } from "../../salt/values.js";
import { namesItsMinion } from "../wording.js";
import { findingsSection } from "./findings.js";
import { type Style, sections } from "./style.js";

const MOST_LINES = 20;
/** Of more minions than this with one cause, one stands for all. */
const MOST_ALIKE = 3;

function lineOf(style: Style, [finding, ...alike]: Finding[], time: string): string {
  const { code, title, minions, change } = finding as Finding;
  const who = alike.length > 0 ? `and ${count(alike.length, "more minion")}` : `on ${someOf(minions, 2)}`;
  const isNamed =
    alike.length === 0 && (minions.length === 0 || (minions.length === 1 && title.includes(minions[0] as string)));
  const lead = `  ${time ? `${style.color.dim(time)} ` : ""}${style.color.green(`[${code}]`)} ${change === "new" ? "new: " : ""}`;
  const tail = isNamed ? "" : ` (${who})`;
  // The title gives way first, since the line must say whom it was about.
  const room = Math.max(20, style.width - style.measure(lead + tail));
  return style.cut(lead + style.cut(title, room) + tail, style.width);
}

function recoveredLines(style: Style, findings: Finding[]): string[] {
  if (findings.length === 0) return [];
  const latestFirst = findings.toSorted((a, b) => compareText(b.last ?? "", a.last ?? ""));
  const groups = [
    ...groupBy(latestFirst, (each) => (namesItsMinion(each) ? `${each.code} ${each.reason}` : each)).values(),
  ]
    .flatMap((group) => (group.length > MOST_ALIKE ? [group] : group.map((each) => [each])))
    .sort((a, b) => compareText(b[0]?.last ?? "", a[0]?.last ?? ""));
  const shown = groups.slice(0, MOST_LINES);
  const clock = style.clockFor(shown.map((group) => group[0]?.last ?? null));
  const hint =
    "--all or --cause CODE shows these in full. Errors among them still count for the exit status, unless you give --open.";
  return [
    ...style.hang(
      `${style.color.bold("Recovered since")} `,
      "(each with the time when it last happened)",
      style.color.dim,
      2,
    ),
    ...shown.map((group) => lineOf(style, group, clock(group[0]?.last ?? null))),
    ...style.more(groups.slice(shown.length).flat().length, "finding", "  "),
    ...style.aside(hint, "  "),
  ];
}

/** What is open in full, and then a line for each finding that is over, unless those were asked for. */
export function openFirstSection(style: Style, report: Report, isAskedFor = false): string[] {
  const open = report.findings.filter(({ recovered }) => !recovered);
  const over = report.findings.filter(({ recovered }) => recovered);
  return sections(
    findingsSection(style, report, open),
    isAskedFor || style.showsAll ? findingsSection(style, report, over) : recoveredLines(style, over),
  );
}
