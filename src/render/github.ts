import type { Finding, Report } from "../report/types.js";
import { adviceLines } from "./advice-lines.js";
import { printable } from "./printable.js";

const LEVELS = { error: "error", warning: "warning", info: "notice" } as const;
const MOST_MINIONS = 10;

/** `printable` leaves no line break, so a capture's text cannot begin a command of its own. */
const escapeText = (text: string): string => printable(text).replaceAll("%", "%25");
const escapeProperty = (text: string): string => escapeText(text).replaceAll(":", "%3A").replaceAll(",", "%2C");

function annotation(level: string, properties: Record<string, string | number | undefined>, lines: string[]): string {
  const set = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escapeProperty(String(value))}`,
  );
  return `::${level} ${set.join(",")}::${lines.map(escapeText).join("%0A")}\n`;
}

function annotationOf(finding: Finding, pathOf: (file: string) => string): string {
  const { severity, code, title, minions, places: [place] = [] } = finding;
  const more = minions.length > MOST_MINIONS ? ` and ${minions.length - MOST_MINIONS} more` : "";
  const who = minions.length > 0 ? [`minions: ${minions.slice(0, MOST_MINIONS).join(", ")}${more}`] : [];
  const properties = { file: place && pathOf(place.file), line: place?.line, title: `saltscope ${code}` };
  return annotation(LEVELS[severity], properties, [title, ...who, ...adviceLines(finding)]);
}

/** GitHub's workflow commands: one annotation for each finding, on the line to edit where that is known. */
export function renderGithub(
  { findings, input, summary, ruleErrors }: Report,
  pathOf: (file: string) => string,
): string {
  // An empty list of annotations reads as an all-clear, so what kept saltscope from judging is one too.
  const doubts = [
    ...(input.omissions ?? []).map(({ file, why }) => `${file} was not read in full: ${why}`),
    ...(ruleErrors ? ["a rule failed, so findings may be missing"] : []),
    ...(summary.assessment === "inconclusive" ? ["the input does not show whether anything is wrong"] : []),
  ];
  const annotations = findings.map((finding) => annotationOf(finding, pathOf));
  return annotations.join("") + (doubts.length > 0 ? annotation("warning", { title: "saltscope" }, doubts) : "");
}
