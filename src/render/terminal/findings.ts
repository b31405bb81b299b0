import { count, someOf } from "../../diagnose/phrases.js";
import { storiesOf } from "../../report/ranking.js";
import type { Finding, Place, Report, Suggestion } from "../../report/types.js";
import { groupBy } from "../../salt/values.js";
import {
  affectedBy,
  errorText,
  frequencyText,
  namesItsMinion,
  otherSuspects,
  placeText,
  positionText,
  reasonText,
  recoveryText,
  ruledOutText,
} from "../wording.js";
import { type Style, sections } from "./style.js";

const MOST_IN_FULL = 12;
const MOST_HEADLINES = 32;
/** More stories than this do not fit on a screen, and are listed first. */
const MOST_UNLISTED = 4;
/** In a narrower list, the titles need the room more. */
const WIDTH_FOR_CODES = 100;
const MOST_NAMES = 12;
/** Up to this many minions with one cause are each told in full; of more, one is. */
const MOST_ALIKE = 3;
const LABEL_WIDTH = 9;

export function headline(style: Style, finding: Finding, isFurther = false): string[] {
  const label = style.severity(finding.severity)(`${finding.severity}[${finding.code}]`);
  return style.hang(
    `${isFurther ? "  also " : ""}${label} ${finding.change === "new" ? `${style.color.inverse("(new)")} ` : ""}`,
    finding.title,
    style.color.bold,
    2,
  );
}

/** Breaks a command only between its words, with backslashes, so that it can still be pasted. */
function commandLines(style: Style, command: string, width: number): string[] {
  const lines = [""];
  for (const word of command.match(/(?:'[^']*'|\\.|[^ '\\])+/g) ?? []) {
    const line = lines.at(-1) as string;
    const isFull = line.trim() !== "" && style.measure(command) > width && style.measure(`${line} ${word}`) > width - 2;
    lines.splice(-1, 1, ...(isFull ? [`${line} \\`, `  ${word}`] : [line === "" ? word : `${line} ${word}`]));
  }
  return lines;
}

function suggestionLines(style: Style, label: string, { command, note }: Suggestion): string[] {
  if (command === null) return style.hang(label, note);
  const indent = " ".repeat(style.measure(label));
  const lines = commandLines(style, command, style.width - indent.length).map(
    (line, index) => (index === 0 ? label : indent) + style.color.cyan(line),
  );
  const together = `${lines[0]}  ${style.color.dim(`# ${note}`)}`;
  return lines.length === 1 && style.measure(together) <= style.width
    ? [together]
    : [...lines, ...style.hang(`${indent}${style.color.dim("# ")}`, note, style.color.dim)];
}

function spanText(style: Style, { first, last }: Finding): string | undefined {
  const [from, to] = [style.dateTime(first), style.dateTime(last)];
  return from === to
    ? from || undefined
    : `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`.replace(/^ to /, "until ");
}

function groupsText(report: Report, minions: string[]): string {
  if (!report.groups) return "";
  const named = new Set(minions);
  const members = groupBy(
    report.minions.filter(({ id }) => named.has(id)),
    ({ group }) => group,
  );
  const shares = report.groups.flatMap(({ name, minions: size }) =>
    members.has(name) ? [`${name} ${members.get(name)?.length}/${size}`] : [],
  );
  return ` (${someOf(shares, 6)})`;
}

function placeLines(style: Style, place: Place, label: string, indent: string): string[] {
  const { bold, yellow } = style.color;
  const own = style
    .hang(label, `${placeText(place)}  ${place.note}`)
    .map((line) => line.replace(placeText(place), (text) => bold(text)));
  return [
    ...own,
    ...(place.text === undefined ? [] : style.hang(`${indent}${style.color.dim("│")} `, place.text.trim(), yellow)),
  ];
}

/** Each open suspect has a line, with its check unless the finding's own give that. Where none leads, or with `--all`, its fix follows. */
function suspectLines(style: Style, finding: Finding, label: (text: string) => string): string[] {
  const ruledOut = ruledOutText(finding);
  const lines = otherSuspects(finding).flatMap((suspect, at) => {
    const { title, check = null, fix = [] } = suspect;
    const head = label(at > 0 ? "or" : finding.confidence === "low" ? "either" : "or else");
    const isNew = check !== null && !finding.check.some(({ command }) => command === check);
    const together = `${head}${title}: ${style.color.cyan(check)}`;
    const own = !isNew
      ? style.hang(head, title)
      : style.measure(together) <= style.width
        ? [together]
        : [
            ...style.hang(head, `${title}:`),
            ...commandLines(style, check, style.width - style.measure(head) - 2).map(
              (line) => `${label("")}  ${style.color.cyan(line)}`,
            ),
          ];
    const fixes = fix.slice(0, style.most(finding.confidence === "low" ? 1 : 0));
    return [...own, ...fixes.flatMap((step) => suggestionLines(style, `${label("")}  fix: `, step))];
  });
  return [...lines, ...(ruledOut ? style.hang(label("ruled out"), ruledOut, style.color.dim) : [])];
}

/** Headline, evidence, check, fix. A further finding about one minion is given `told`, the advice above it. */
export function findingLines(style: Style, finding: Finding, report: Report, told?: Suggestion[]): string[] {
  const { dim, bold } = style.color;
  const { evidence, error, recoveredMinions = [], outages } = finding;
  const minions = affectedBy(finding);
  const places = evidence.map((each) => positionText(each, report.input));
  const width = Math.max(LABEL_WIDTH, ...places.map((place) => place.length).filter((length) => length <= 28));
  const label = (text: string, paint = dim): string => `  ${paint(text.padStart(width))}  `;
  const advice = (name: string, steps: Suggestion[]): string[] =>
    steps
      .filter((step) => !told?.some(({ command, note }) => (command ?? note) === (step.command ?? step.note)))
      .flatMap((step, index) => suggestionLines(style, label(index === 0 ? name : "", bold), step));
  const facts = [
    reasonText(finding),
    `${finding.confidence} confidence`,
    frequencyText(finding),
    spanText(style, finding),
    outages && `${outages.count} outages, the latest from ${style.dateTime(outages.latest.first) || "an unknown time"}`,
    recoveryText(finding),
    finding.change === "ongoing" && (finding.recovered ? "in the baseline too" : "ongoing"),
  ];
  const isOpen = finding.confidence === "low" && otherSuspects(finding).length > 0;
  const said = finding.reason || finding.suspects ? errorText(finding) : undefined;
  const who =
    minions.length > 0 && !namesItsMinion(finding)
      ? someOf(minions, style.most(MOST_NAMES)) + groupsText(report, minions)
      : "";
  return [
    ...headline(style, finding, told !== undefined),
    ...style.aside(facts.filter(Boolean).join(" · "), "  "),
    ...(finding.why ? style.hang("  ", finding.why) : []),
    ...(who ? style.hang(label("on"), minions.length > 1 ? `${count(minions.length, "minion")}: ${who}` : who) : []),
    ...(recoveredMinions.length > 0
      ? style.hang(label("recovered"), someOf(recoveredMinions, style.most(MOST_NAMES)))
      : []),
    ...(said ? style.hang(label("error"), said, style.color.yellow) : []),
    ...(finding.places ?? []).flatMap((place, at) =>
      placeLines(style, place, label(at === 0 ? "edit" : "see", bold), label("")),
    ),
    ...(error?.source && !finding.places?.some(({ text }) => text)
      ? style.hang(label(`${error.line ?? ""} │`), error.source, style.color.yellow)
      : []),
    ...evidence.flatMap(({ note }, index) => {
      const place = places[index] ?? "";
      return place.length > width
        ? [...style.aside(place, "  "), ...style.hang(label(""), note)]
        : style.hang(label(place), note);
    }),
    ...(finding.alsoFits.length > 0 ? style.hang(label("also fits"), finding.alsoFits.join(", ")) : []),
    ...advice("check", finding.check),
    ...advice("fix", isOpen ? [] : finding.fix),
    ...suspectLines(style, finding, label),
  ];
}

/** The findings of one story, and the other minions whose findings are just the same. */
interface Block {
  findings: [Finding, ...Finding[]];
  alike: Finding[];
}

function blocksOf(style: Style, findings: Finding[]): Block[] {
  const groups = storiesOf(findings);
  const kindOf = (group: Block["findings"]): string | Finding =>
    namesItsMinion(group[0])
      ? group
          .map(({ code, reason }) => `${code} ${reason}`)
          .sort()
          .join()
      : group[0];
  const byKind = groupBy(groups, kindOf);
  return groups.flatMap((group) => {
    const same = byKind.get(kindOf(group)) ?? [];
    if (same.length <= style.most(MOST_ALIKE)) return [{ findings: group, alike: [] }];
    return same[0] === group ? [{ findings: group, alike: same.slice(1).map(([first]) => first) }] : [];
  });
}

function blockLines(style: Style, report: Report, { findings, alike }: Block): string[] {
  const lines = findings.flatMap((finding, at) =>
    findingLines(
      style,
      finding,
      report,
      at === 0 ? undefined : findings.slice(0, at).flatMap(({ check, fix }) => [...check, ...fix]),
    ),
  );
  return [...lines, ...alikeLines(style, report, alike)];
}

function alikeLines(style: Style, report: Report, alike: Finding[]): string[] {
  if (alike.length === 0) return [];
  const ids = alike.flatMap(({ minions }) => minions);
  const fresh = alike.filter(({ change }) => change === "new").length;
  return [
    ...style.hang(
      "  ",
      `The same on ${count(ids.length, "more minion")}${fresh > 0 ? ` (${fresh} new)` : ""}: ${someOf(ids, MOST_NAMES)}${groupsText(report, ids)}`,
      style.color.bold,
    ),
    ...style.aside(
      `--minion ID shows one, --all shows each, and --cause ${alike[0]?.code} --format ids lists them.`,
      "  ",
    ),
  ];
}

/** One line, in which the title gives way first, since the line must say whom it is about. */
export function briefLine(style: Style, lead: string, { title, minions }: Finding, alike: number): string {
  const isNamed = minions.length === 0 || (minions.length === 1 && title.includes(minions[0] as string));
  const tail = alike > 0 ? ` (and ${count(alike, "more minion")})` : isNamed ? "" : ` (on ${someOf(minions, 2)})`;
  const room = Math.max(20, style.width - style.measure(lead + tail));
  return style.cut(lead + style.cut(title.replace(/^runner\.state\.(?=orch)/, ""), room) + tail, style.width);
}

function listLines(style: Style, blocks: Block[]): string[] {
  const shown = blocks.slice(0, style.most(MOST_HEADLINES));
  const lines = shown.flatMap(({ findings: [finding, ...rest], alike }) => {
    const { severity, code, change } = finding;
    const label = `${severity === "error" ? "" : severity}${style.width < WIDTH_FOR_CODES ? "" : `[${code}]`}`;
    const own = { ...finding, minions: affectedBy(finding) };
    return [
      briefLine(
        style,
        `  ${style.severity(severity)(label || "-")} ${change === "new" ? "new: " : ""}`,
        own,
        alike.length,
      ),
      ...rest.map((each) => briefLine(style, `    ${style.color.dim(each.causedBy ? "so" : "also")} `, each, 0)),
    ];
  });
  const hidden = blocks
    .slice(shown.length)
    .reduce((sum, { findings, alike }) => sum + findings.length + alike.length, 0);
  return [style.color.bold("Worst first"), ...lines, ...style.more(hidden, "finding", "  ")];
}

/** The findings in the report's order. Many are listed first, a line each, and only the worst are told in full. */
export function findingsSection(style: Style, report: Report, findings = report.findings): string[] {
  const blocks = blocksOf(style, findings);
  const full = blocks.slice(0, style.most(MOST_IN_FULL));
  const hint = `The other ${blocks.length - full.length} are only listed: --all shows each in full, and --cause CODE narrows them.`;
  return sections(
    blocks.length > MOST_UNLISTED ? listLines(style, blocks) : [],
    ...full.map((block) => blockLines(style, report, block)),
    blocks.length > full.length ? style.aside(hint) : [],
  );
}
