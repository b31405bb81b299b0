import { count, someOf } from "../../diagnose/phrases.js";
import type { Change } from "../../report/changes.js";
import type { Finding, Report } from "../../report/types.js";
import { affectedBy, namesItsMinion } from "../wording.js";
import { findingsSection } from "./findings.js";
import { type Style, sections } from "./style.js";

const MOST_LINES = 5;

function recoveredText(style: Style, finding: Finding): string {
  const { minions, title, error, recoveredAt = null } = finding;
  const time = style.dateTime(recoveredAt);
  const when = time ? ` at ${time}` : "";
  if (namesItsMinion(finding)) return `${minions[0]} recovered${when}`;
  const where = minions.length > 0 ? ` on ${someOf(minions)}` : "";
  return `${error ? "worked again" : "ended"}${where}${when}: ${title}`;
}

function updatedText({ finding, added, recovered }: Extract<Change, { type: "updated" }>): string {
  const news = [
    added.length > 0 && `now also on ${someOf(added)}`,
    recovered.length > 0 && `${someOf(recovered)} recovered`,
    `still on ${count(affectedBy(finding).length, "minion")}`,
  ];
  return `${news.filter(Boolean).join("; ")}: ${finding.title}`;
}

/** A line for each change of this type, and a count of those that would flood the screen. */
function linesOf(style: Style, changes: Change[], type: "withdrawn" | "recovered" | "updated"): string[] {
  const all = changes.filter((change) => change.type !== "job").filter((change) => change.type === type);
  const shown = all.slice(0, style.most(MOST_LINES));
  const paint = type === "updated" ? style.color.yellow : style.color.green;
  const lines = shown.flatMap((change) => {
    const { finding } = change;
    const text =
      change.type === "updated"
        ? updatedText(change)
        : type === "recovered"
          ? recoveredText(style, finding)
          : `later events show that this was wrong: ${finding.title}`;
    return style.hang(`${paint(`${type}[${finding.code}]`)} `, text, undefined, 2);
  });
  const more = all.length - shown.length;
  return [...lines, ...(more > 0 ? style.aside(`And ${count(more, "more finding")} ${type}.`) : [])];
}

/** What an endless pipe prints as it goes: outages that open, change and end, and those that later events took back. */
export function renderChanges(style: Style, report: Report, changes: Change[]): string[] {
  // One that is over already needs no advice, and its line of recovery names it.
  const opened = changes.flatMap((change) =>
    change.type === "finding" && !change.finding.recovered ? [change.finding] : [],
  );
  const brief = (["withdrawn", "recovered", "updated"] as const).flatMap((type) => linesOf(style, changes, type));
  const lines = sections(brief, findingsSection(style, report, opened));
  return lines.length > 0 ? [...lines, ""] : [];
}
