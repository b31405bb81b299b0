import type { GateResult } from "../report/gate.js";
import type { GateMinion } from "../report/gate-minions.js";
import type { Finding } from "../report/types.js";
import { addTo } from "../salt/values.js";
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

function findingLines({ severity, code, title, why, check, fix }: Finding): string[] {
  const steps = Object.entries({ check, fix }).flatMap(([label, suggestions]) =>
    suggestions.map(({ command, note }) => `  ${label}: ${command ? `${command}  # ` : ""}${note}`),
  );
  return [`${severity}[${code}] ${title}`, ...(why ? [`  ${why}`] : []), ...steps];
}

function caseXml(group: string, { name, seconds, result, type, message = "", lines = [] }: Case): string {
  const head = `    <testcase classname="${group}" name="${escapeXml(name)}" time="${seconds.toFixed(3)}"`;
  if (!result) return `${head}/>\n`;
  const attributes = `message="${escapeXml(message)}"${type ? ` type="${escapeXml(type)}"` : ""}`;
  return `${head}>\n      <${result} ${attributes}>${lines.map(escapeXml).join("\n")}</${result}>\n    </testcase>\n`;
}

/** A case for each minion, and one for the verdict, so that a deploy which reached nobody does not show as green. */
export function renderJunit(title: string, gate: GateResult, findings: Finding[]): string {
  const named = new Map<string, Finding[]>();
  for (const finding of findings) for (const id of finding.minions) addTo(named, id, finding);
  const linesOf = (own: Finding[] = []): string[] => own.slice(0, MOST_FINDINGS).flatMap(findingLines);
  const minions = gate.minions.map(({ id, outcome, cause, note, seconds }): Case => {
    const message = note ?? named.get(id)?.[0]?.title ?? cause ?? outcome;
    return {
      name: id,
      seconds: Math.max(0, seconds),
      result: RESULTS[outcome],
      type: cause,
      message,
      lines: linesOf(named.get(id)),
    };
  });
  const verdict: Case = {
    name: "verdict",
    seconds: 0,
    result: RESULTS[gate.state],
    type: gate.state,
    message: gate.reason,
    lines: linesOf(findings.filter((finding) => finding.minions.length === 0)),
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
