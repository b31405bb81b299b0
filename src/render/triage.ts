import { ruleOf } from "../diagnose/catalog.js";
import { count, someOf } from "../diagnose/phrases.js";
import type { Evidence, Finding, Report, Suggestion } from "../report/types.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";
import { isOnlyQuoted, leadOf } from "./triage-lead.js";
import { captureRequest, settlingRequest } from "./triage-request.js";
import { storyOf, storyWithoutFault } from "./triage-story.js";
import { capitalized, names, sentence } from "./triage-text.js";
import { affectedBy, inputText, namesItsMinion, positionText } from "./wording.js";

const MOST_OTHERS = 10;

function steps(suggestions: Suggestion[]): string {
  const item = ({ command, note }: Suggestion): string =>
    command === null ? sentence(capitalized(note)) : `Run ${codeSpan(command)} (${escapeMarkdown(note)}).`;
  return suggestions.map((suggestion) => `- ${item(suggestion)}`).join("\n");
}

/** A note may end in the very words that are quoted below it. */
function noteOf({ note, quote }: Evidence): string {
  const own = quote && note.endsWith(quote) ? note.slice(0, -quote.length).replace(/: $/, " this") : note;
  return sentence(own.trim() || "it reads thus");
}

function evidenceOf({ input }: Report, { evidence, error }: Finding): string {
  const quoted = (lines: string[]): string => `\n\n${codeBlock(lines, "text", "  ")}`;
  const items = evidence.map((each) => {
    const position = escapeMarkdown(positionText(each, input).replace(/^line /, "Line "));
    return `- ${position}: ${noteOf(each)}${each.quote === null ? "" : quoted([each.quote])}`;
  });
  if (!error) return items.join("\n\n");
  const where = `${error.sls ? ` in ${codeSpan(error.sls)}` : ""}${error.line ? `, at its line ${error.line}` : ""}`;
  const lines = [error.message, error.detail, error.source].flatMap((line) => line || []);
  return [...items, `- The error${where}:${quoted(lines)}`].join("\n\n");
}

function causeOf(report: Report, lead: Finding, alike: Finding[]): string[] {
  const summaryOf = (code: string): string => ruleOf(code)?.summary ?? code;
  const title = lead.minions.includes(lead.title.split(" ", 1)[0] ?? "") ? lead.title : capitalized(lead.title);
  const alsoFits = lead.alsoFits.filter(
    (code) => !report.findings.some((finding) => finding.code === code && finding.severity !== "error"),
  );
  return [
    isOnlyQuoted(lead)
      ? "### The error (its cause is not known)"
      : `### Most likely cause (${lead.confidence} confidence)`,
    `**${sentence(title)}** ${escapeMarkdown(lead.why)}`.trim(),
    ...(alike.length > 0 ? [`The same holds for ${names(alike.flatMap(({ minions }) => minions))}.`] : []),
    ...(alsoFits.length > 0 ? [`Not ruled out:\n\n${alsoFits.map((code) => `- ${summaryOf(code)}`).join("\n")}`] : []),
    "### Evidence",
    evidenceOf(report, lead),
    ...(lead.check.length > 0 ? ["### To confirm it", steps(lead.check)] : []),
    ...(lead.fix.length > 0 ? ["### Fix", steps(lead.fix)] : []),
  ];
}

/** A reply that a support engineer can paste into a ticket as it is. */
export function renderTriage(unsafe: Report): string {
  const report = allPrintable(unsafe);
  const lead = leadOf(report);
  const alike = report.findings.filter(
    (finding) =>
      finding !== lead && finding.code === lead?.code && finding.reason === lead.reason && namesItsMinion(finding),
  );
  const minions = [lead, ...alike].flatMap((finding) => (finding ? affectedBy(finding) : []));
  const probe = report.findings.find(
    (each) => each.code === "unanswered-probe" && minions.includes(each.minions[0] ?? ""),
  );
  const isTold = (finding: Finding): boolean =>
    finding === lead || alike.includes(finding) || finding === probe || lead?.why.includes(finding.title) === true;
  const others = report.findings.filter((finding) => !isTold(finding));
  const otherLine = (finding: Finding): string =>
    `- ${sentence(finding.title + (finding.error && finding.minions.length > 0 ? ` (on ${someOf(affectedBy(finding))})` : ""))} (${codeSpan(finding.code)}, ${escapeMarkdown(positionText(finding.evidence[0] ?? { file: "", line: null }, report.input))})`;
  const otherLines = [
    ...others.slice(0, MOST_OTHERS).map(otherLine),
    ...(others.length > MOST_OTHERS ? [`- And ${count(others.length - MOST_OTHERS, "more finding")}.`] : []),
  ];
  const isThin =
    lead &&
    !lead.error &&
    !lead.reason &&
    lead.jobs.length > 0 &&
    (lead.confidence === "low" ||
      (lead.confidence === "medium" && lead.severity === "error" && report.input.events === 0));
  const unread =
    report.input.problemCount > 0 ? ` ${count(report.input.problemCount, "line")} could be read only in part.` : "";
  const parts = [
    "### What happened",
    lead ? storyOf(report, lead, minions, probe) : storyWithoutFault(report),
    ...(lead ? causeOf(report, lead, alike) : []),
    ...(others.length > 0 ? ["### Also found", otherLines.join("\n")] : []),
    ...(isThin ? captureRequest(report, lead) : !lead || report.input.omissions?.length ? settlingRequest(report) : []),
    `_Written by saltscope. ${escapeMarkdown(inputText(report.input))}${unread}_`,
  ];
  return `${parts.join("\n\n")}\n`;
}
