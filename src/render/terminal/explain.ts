import { RULE_GROUPS } from "../../diagnose/catalog.js";
import type { Rule } from "../../diagnose/rule.js";
import { type Style, sections } from "./style.js";

const CODE_WIDTH = 22;

export function renderCodes(style: Style): string[] {
  const groups = RULE_GROUPS.map(({ heading, rules }) => [
    style.color.bold(heading),
    ...rules.flatMap(({ code, severity, summary }) =>
      style.hang(`  ${style.pad(style.severity(severity)(code), CODE_WIDTH)}`, summary),
    ),
  ]);
  return sections(...groups, style.aside('"saltscope explain CODE" tells more.'));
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
