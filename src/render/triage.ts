import { ruleOf } from "../diagnose/catalog.js";
import { count, someOf } from "../diagnose/phrases.js";
import type { Evidence, Finding, Report, Suggestion } from "../report/types.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";
import { isOnlyQuoted, leadOf } from "./triage-lead.js";
import { captureRequest, settlingRequest } from "./triage-request.js";
import { storyOf, storyWithoutFault } from "./triage-story.js";
import { imperative, names, sentence, titleOf } from "./triage-text.js";
import { affectedBy, inputText, namesItsMinion, positionText, recoveryText } from "./wording.js";

const MOST_OTHERS = 10;
/** In a terminal such a note continues the one above it. In a reply, a quote stands between them. */
const LACKS_SUBJECT = /^(?:answered|asked|confirmed|did|missed|returned|sent|showed|signed|started|told|was) /;

function steps(suggestions: Suggestion[]): string {
  const item = ({ command, note }: Suggestion): string =>
    command === null ? sentence(imperative(note)) : `Run ${codeSpan(command)} (${escapeMarkdown(note)}).`;
  return suggestions.map((suggestion) => `- ${item(suggestion)}`).join("\n");
}

/** A note may end in the very words that are quoted below it. */
function noteOf({ note, quote }: Evidence, minion: string | undefined): string {
  const own = quote && note.endsWith(quote) ? note.slice(0, -quote.length).replace(/: $/, " this") : note;
  const subject = minion !== undefined && LACKS_SUBJECT.test(own) ? `${minion} ` : "";
  return sentence(subject + own.trim() || "it says this");
}

function evidenceOf({ input }: Report, finding: Finding): string {
  const { evidence, error } = finding;
  const minion = namesItsMinion(finding) ? finding.minions[0] : undefined;
  const quoted = (lines: string[]): string => `\n\n${codeBlock(lines, "text", "  ")}`;
  const items = evidence.map((each) => {
    const position = escapeMarkdown(positionText(each, input).replace(/^line /, "Line "));
    return `- ${position}: ${noteOf(each, minion)}${each.quote === null ? "" : quoted([each.quote])}`;
  });
  if (!error) return items.join("\n\n");
  const where = `${error.sls ? ` in ${codeSpan(error.sls)}` : ""}${error.line ? `, at its line ${error.line}` : ""}`;
  const lines = [error.message, error.detail, error.source].flatMap((line) => line || []);
  return [...items, `- The error${where}:${quoted(lines)}`].join("\n\n");
}

function causeOf(report: Report, lead: Finding, alike: Finding[]): string[] {
  const summaryOf = (code: string): string => ruleOf(code)?.summary ?? code;
  const alsoFits = lead.alsoFits.filter(
    (code) => !report.findings.some((finding) => finding.code === code && finding.severity !== "error"),
  );
  return [
    isOnlyQuoted(lead)
      ? "### The error (its cause is not known)"
      : `### Most likely cause (${lead.confidence} confidence)`,
    `**${sentence(titleOf(lead))}** ${escapeMarkdown(lead.why)}`.trim(),
    ...(alike.length > 0 ? [`The same holds for ${names(alike.flatMap(({ minions }) => minions))}.`] : []),
    ...(alsoFits.length > 0 ? [`Not ruled out:\n\n${alsoFits.map((code) => `- ${summaryOf(code)}`).join("\n")}`] : []),
    "### Evidence",
    evidenceOf(report, lead),
    ...(lead.check.length > 0 ? ["### To confirm it", steps(lead.check)] : []),
    ...(lead.fix.length > 0 ? ["### Fix", steps(lead.fix)] : []),
  ];
}

function otherLine({ input }: Report, finding: Finding): string {
  const { code, error, minions, evidence, recovered } = finding;
  const where = error && minions.length > 0 ? ` (on ${someOf(affectedBy(finding))})` : "";
  const position = evidence[0] && escapeMarkdown(positionText(evidence[0], input));
  const facts = [codeSpan(code), position, recovered && recoveryText(finding)];
  return `- ${sentence(titleOf(finding) + where)} (${facts.filter(Boolean).join(", ")})`;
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
  const otherLines = [
    ...others.slice(0, MOST_OTHERS).map((finding) => otherLine(report, finding)),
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
