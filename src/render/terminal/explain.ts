import { RULE_GROUPS } from "../../diagnose/catalog.js";
import { type ExplainedSteps, explanationOf } from "../../diagnose/explanation.js";
import type { Rule } from "../../diagnose/rule.js";
import { KNOWN_FAULT_GROUPS } from "../../salt/known-faults/catalog.js";
import { REASON_GROUPS } from "../../salt/reasons/catalog.js";
import type { Reason } from "../../salt/reasons/reason.js";
import { FAULTS } from "../wording.js";
import { type Style, sections } from "./style.js";

const CODE_WIDTH = 22;

export function renderCodes(style: Style): string[] {
  const groups = RULE_GROUPS.map(({ heading, rules }) => [
    style.color.bold(heading),
    ...rules.flatMap(({ code, severity, summary }) =>
      style.hang(`  ${style.pad(style.severity(severity)(code), CODE_WIDTH)}`, summary),
    ),
  ]);
  const names = (subject: string, group: readonly { name: string }[]): string[] =>
    style.hang(`  ${style.color.dim(`${subject}:`)} `, group.map(({ name }) => name).join(", "), undefined, 4);
  return sections(
    ...groups,
    [
      style.color.bold("Reasons, which say why"),
      ...REASON_GROUPS.flatMap(({ subject, reasons }) => names(subject, reasons)),
    ],
    [
      style.color.bold("Known faults of Salt"),
      ...KNOWN_FAULT_GROUPS.flatMap(({ subject, faults }) => names(subject, faults)),
    ],
    style.aside('"saltscope explain NAME" tells more of any of these.'),
  );
}

export function renderRule(style: Style, { code, severity, summary, meaning, detection, remedy }: Rule): string[] {
  const part = (heading: string, text: string): string[] => [style.color.bold(heading), ...style.hang("  ", text)];
  return sections(
    style.hang(`${style.severity(severity)(`${severity}[${code}]`)} `, summary, style.color.bold, 2),
    part("What it means", meaning),
    part("How it is detected", detection),
    part("What to do", remedy),
  );
}

export function renderReason(style: Style, reason: Reason): string[] {
  const { summary, fault, releases, why, example, suspects, check, fix } = explanationOf(reason);
  const { bold, cyan } = style.color;
  const steps = (heading: string, all: ExplainedSteps): string[] =>
    all.length === 0
      ? []
      : [
          ...style.hang("", heading, bold),
          ...all.flatMap(({ command, note }) =>
            command ? [`  ${cyan(command)}`, ...style.aside(note, "    ")] : style.hang("  ", note),
          ),
        ];
  const facts = [FAULTS[fault], releases && `releases: ${releases}`].filter(Boolean).join(" · ");
  return sections(
    [...style.hang(`${bold(`reason[${reason.name}]`)} `, summary, bold, 2), ...(facts ? style.aside(facts, "  ") : [])],
    [bold("Why it happens"), ...style.hang("  ", why)],
    example ? [bold("How it reads"), ...example.split("\n").flatMap((line) => style.hang("  ", line))] : [],
    steps("Check", check),
    ...suspects.map((each) => steps(`If ${each.title}`, [...each.check, ...each.fix])),
    steps(suspects.length > 0 ? "Afterwards" : "Fix", fix),
  );
}
