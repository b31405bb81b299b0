import type { Finding, Report } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import { namesItsMinion } from "../wording.js";
import { briefLine, findingsSection } from "./findings.js";
import { type Style, sections } from "./style.js";

const MOST_LINES = 20;
/** Of more minions than this with one cause, one stands for all. */
const MOST_ALIKE = 3;

function lineOf(style: Style, [finding, ...alike]: Finding[], time: string): string {
  const { code, change } = finding as Finding;
  const lead = `  ${time ? `${style.color.dim(time)} ` : ""}${style.color.green(`[${code}]`)} ${change === "new" ? "new: " : ""}`;
  return briefLine(style, lead, finding as Finding, alike.length);
}

function recoveredLines(style: Style, findings: Finding[]): string[] {
  if (findings.length === 0) return [];
  const kindOf = (each: Finding): string | Finding => (namesItsMinion(each) ? `${each.code} ${each.reason}` : each);
  const byKind = groupBy(findings, kindOf);
  const groups = findings.flatMap((each) => {
    const alike = byKind.get(kindOf(each)) ?? [];
    return alike.length <= MOST_ALIKE ? [[each]] : alike[0] === each ? [alike] : [];
  });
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
  // In a ticket, a fault that is over can rank above one that is open.
  const end = report.findings.findLastIndex(({ recovered }) => !recovered) + 1;
  const [open, over] = [report.findings.slice(0, end), report.findings.slice(end)];
  return sections(
    findingsSection(style, report, open),
    isAskedFor || style.showsAll ? findingsSection(style, report, over) : recoveredLines(style, over),
  );
}
