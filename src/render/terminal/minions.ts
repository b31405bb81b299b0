import { count } from "../../diagnose/phrases.js";
import { holdsPrintedOutput } from "../../input/forms.js";
import type { Highstate, Minion, Report } from "../../report/types.js";
import { footerLines, verdictLines } from "./footer.js";
import { countsText } from "./jobs.js";
import { type Style, sections } from "./style.js";
import { type Column, table } from "./table.js";

const COLUMNS: Column[] = [
  { head: "MINION", least: 24 },
  { head: "GROUP", least: 8, dropped: 5 },
  { head: "RELEASE", dropped: 6 },
  { head: "LAST JOB", dropped: 2 },
  { head: "JOBS", least: 14, dropped: 4 },
  { head: "HIGHSTATE", least: 34 },
  { head: "DRIFT", align: "right", dropped: 7 },
  { head: "STARTS", align: "right", dropped: 1 },
  { head: "LAST SEEN", dropped: 3 },
  { head: "FINDINGS", least: 18 },
];
const MOST_MINIONS = 100;
const MOST_GROUPS = 15;

export function highstateText(style: Style, { status, changed, failed }: Highstate): string {
  const result = status === "succeeded" ? "ok" : failed ? `${count(failed, "state")} failed` : status;
  return style.status(status)(result) + (changed ? `, ${changed} changed` : "");
}

export function groupsTable(style: Style, { groups = [] }: Report): string[] {
  const shown = groups.slice(0, style.most(MOST_GROUPS));
  const share = (part: number, whole: number): string =>
    part === 0 ? "0" : `${part} (${Math.round((100 * part) / whole)}%)`;
  const rows = shown.map(({ name, minions, silent, failed }) => [
    name,
    `${minions}`,
    share(silent, minions),
    share(failed, minions),
  ]);
  const columns: Column[] = [
    { head: "GROUP", least: 10 },
    { head: "MINIONS", align: "right" },
    { head: "SILENT", align: "right" },
    { head: "FAILED", align: "right" },
  ];
  return [
    ...table(style, columns, rows),
    ...(groups.length > shown.length
      ? style.aside(`${count(groups.length - shown.length, "more group")} with less trouble; --all lists them.`)
      : []),
  ];
}

/** The codes of a minion's findings, with those marked that it has recovered from. */
function codesOf(style: Style, { findings }: Report): (id: string, codes: string[]) => string {
  const open = new Set<string>();
  for (const { code, minions, recovered, recoveredMinions } of findings) {
    const over = new Set(recovered ? minions : recoveredMinions);
    for (const id of minions) if (!over.has(id)) open.add(`${code} ${id}`);
  }
  return (id, codes) =>
    codes.map((code) => (open.has(`${code} ${id}`) ? code : style.color.dim(`${code} (recovered)`))).join(", ");
}

export function renderMinions(style: Style, report: Report, onlyProblems: boolean): string[] {
  const trouble = ({ counts, findings }: Minion): number =>
    findings.length > 0 ? 1 + counts.silent + counts.failed : 0;
  const listed = report.minions
    .filter((minion) => !onlyProblems || trouble(minion) > 0 || minion.drift)
    .sort((a, b) => trouble(b) - trouble(a) || (b.drift ?? 0) - (a.drift ?? 0));
  const shown = listed.slice(0, style.most(MOST_MINIONS));
  const clock = style.clockFor(shown.flatMap(({ lastSeen, highstate }) => [lastSeen, highstate?.time ?? null]));
  const hasHighstates = report.minions.some(({ highstate }) => highstate);
  const hasTimes = report.input.from !== null && !holdsPrintedOutput(report.input.forms);
  const codes = codesOf(style, report);
  const rows = shown.map(({ id, group, release, status, counts, highstate, drift, starts, lastSeen, findings }) => [
    id,
    group ?? "",
    release ?? "",
    style.status(status)(status ?? ""),
    countsText(style, counts),
    highstate
      ? `${clock(highstate.time).slice(0, -3)} ${highstateText(style, highstate)}`.trim()
      : hasHighstates
        ? style.color.dim("none seen")
        : "",
    drift ? style.color.yellow(`${drift}`) : `${drift ?? ""}`,
    starts > 0 ? `${starts}` : "",
    clock(lastSeen) ||
      (hasTimes && counts.succeeded + counts.failed + counts.returned === 0 ? style.color.dim("never") : ""),
    codes(id, findings),
  ]);
  const hidden = listed.slice(shown.length);
  const hint = `${count(hidden.length, "more minion")}, ${hidden.filter(trouble).length} of them with findings: --all lists them; --minion GLOB narrows them.`;
  return sections(
    verdictLines(style, report),
    groupsTable(style, report),
    [...table(style, COLUMNS, rows), ...(hidden.length > 0 ? style.aside(hint) : [])],
    footerLines(style, report),
  );
}
