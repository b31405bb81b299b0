import type { GateResult } from "../report/gate.js";
import type { GateMinion } from "../report/gate-minions.js";
import type { Finding, Place } from "../report/types.js";
import { addTo } from "../salt/values.js";
import { adviceLines } from "./advice-lines.js";
import { printable } from "./printable.js";

/** XML 1.0 cannot hold these even as references. `printable` spells out the control characters. */
const NOT_XML = /[\p{Surrogate}\ufffe\uffff]/gu;
const MOST_FINDINGS = 5;

const escapeXml = (text: string): string =>
  printable(text)
    .replace(NOT_XML, "\ufffd")
    .replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);

interface Case {
  name: string;
  seconds: number;
  /** JUnit's `error` is for a test that did not come to an end. */
  result?: "failure" | "error" | "skipped";
  type?: string;
  message?: string;
  lines?: string[];
  place?: Place;
}

const RESULTS: Record<GateMinion["outcome"] | GateResult["state"], Case["result"]> = {
  succeeded: undefined,
  passed: undefined,
  failed: "failure",
  awaited: "error",
  unsent: "error",
  unfinished: "error",
  ignored: "skipped",
};

const findingLines = (finding: Finding): string[] => [
  `${finding.severity}[${finding.code}] ${finding.title}`,
  ...adviceLines(finding).map((line) => `  ${line}`),
];

function caseXml(group: string, { name, seconds, result, type, message = "", lines = [], place }: Case): string {
  const where = place ? ` file="${escapeXml(place.file)}"${place.line ? ` line="${place.line}"` : ""}` : "";
  const head = `    <testcase classname="${group}" name="${escapeXml(name)}"${where} time="${seconds.toFixed(3)}"`;
  if (!result) return `${head}/>\n`;
  const attributes = `message="${escapeXml(message)}"${type ? ` type="${escapeXml(type)}"` : ""}`;
  return `${head}>\n      <${result} ${attributes}>${lines.map(escapeXml).join("\n")}</${result}>\n    </testcase>\n`;
}

/** A case for each minion, and one for the verdict, so that a deploy which reached nobody does not show as green. */
export function renderJunit(
  title: string,
  gate: GateResult,
  findings: Finding[],
  pathOf = (file: string): string => file,
): string {
  const named = new Map<string, Finding[]>();
  for (const finding of findings) for (const id of finding.minions) addTo(named, id, finding);
  const told = (own: Finding[] = []): Pick<Case, "lines" | "place"> => {
    const [place] = own.flatMap(({ places = [] }) => places);
    return {
      lines: own.slice(0, MOST_FINDINGS).flatMap(findingLines),
      place: place && { ...place, file: pathOf(place.file) },
    };
  };
  const minions = gate.minions.map(({ id, outcome, cause, note, seconds }): Case => {
    const message = note ?? named.get(id)?.[0]?.title ?? cause ?? outcome;
    return {
      name: id,
      seconds: Math.max(0, seconds),
      result: RESULTS[outcome],
      type: cause,
      message,
      ...told(named.get(id)),
    };
  });
  const verdict: Case = {
    name: "verdict",
    seconds: 0,
    result: RESULTS[gate.state],
    type: gate.state,
    message: gate.reason,
    ...told(findings.filter((finding) => finding.minions.length === 0)),
  };
  const cases = [verdict, ...minions];
  const total = (result: Case["result"]): number => cases.filter((each) => each.result === result).length;
  const counts = `tests="${cases.length}" failures="${total("failure")}" errors="${total("error")}"`;
  return [
    `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="saltscope" ${counts}>\n`,
    `  <testsuite name="${escapeXml(title)}" ${counts} skipped="${total("skipped")}">\n`,
    caseXml("gate", verdict),
    ...minions.map((each) => caseXml("minions", each)),
    "  </testsuite>\n</testsuites>\n",
  ].join("");
}
