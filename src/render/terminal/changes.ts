import { count } from "../../diagnose/phrases.js";
import type { Change } from "../../report/changes.js";
import type { Finding, Report } from "../../report/types.js";
import { findingsSection } from "./findings.js";
import { type Style, sections } from "./style.js";

const MOST_WITHDRAWN = 5;

/** What an endless pipe prints as it goes: findings that have settled, and those that later events took back. */
export function renderChanges(style: Style, report: Report, changes: Change[]): string[] {
  const of = (type: Change["type"]): Finding[] =>
    changes.flatMap((change) => (change.type === type && "finding" in change ? [change.finding] : []));
  const withdrawn = of("withdrawn");
  const shown = withdrawn.slice(0, style.most(MOST_WITHDRAWN));
  const takenBack = shown.flatMap(({ code, title }) =>
    style.hang(`${style.color.green(`withdrawn[${code}]`)} `, `later events overturn: ${title}`, undefined, 2),
  );
  const more =
    withdrawn.length > shown.length
      ? style.aside(`And ${count(withdrawn.length - shown.length, "more finding")} withdrawn.`)
      : [];
  const lines = sections([...takenBack, ...more], findingsSection(style, report, of("finding")));
  return lines.length > 0 ? [...lines, ""] : [];
}
