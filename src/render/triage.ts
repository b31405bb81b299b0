import { ruleOf } from "../diagnose/catalog.js";
import { count, someOf } from "../diagnose/phrases.js";
import { isOnlyQuoted } from "../report/ranking.js";
import type { Evidence, Finding, Report, Suggestion, Suspect } from "../report/types.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";
import { captureRequest, settlingRequest } from "./triage-request.js";
import { storyOf, storyWithoutFault } from "./triage-story.js";
import { capitalized, imperative, names, sentence, titleOf } from "./triage-text.js";
import {
  affectedBy,
  inputText,
  namesItsMinion,
  otherSuspects,
  placeText,
  positionText,
  recoveryText,
  ruledOutText,
} from "./wording.js";

const [MOST_OTHERS, MOST_HARMLESS] = [10, 2];
/** In a terminal such a note continues the one above it. In a reply, a quote stands between them. */
const LACKS_SUBJECT = /^(?:answered|asked|confirmed|did|missed|returned|sent|showed|signed|started|told|was) /;

const stepText = ({ command, note }: Pick<Suggestion, "command" | "note">): string =>
  command === null ? sentence(imperative(note)) : `Run ${codeSpan(command)} (${escapeMarkdown(note)}).`;

const steps = (suggestions: Suggestion[]): string => suggestions.map((each) => `- ${stepText(each)}`).join("\n");

/** A check that the reply asks for anyway is not repeated under its suspect. */
function suspectItem({ title, check, checkNote, fix = [] }: Suspect, asked: Suggestion[]): string {
  const isAsked = asked.some(({ command, note }) => (check ? command === check : note === checkNote));
  const test =
    checkNote === undefined || isAsked ? [] : [`To tell: ${stepText({ command: check ?? null, note: checkNote })}`];
  const cure = fix.length > 0 ? [`If so: ${fix.map(stepText).join(" ")}`] : [];
  return [`- **${sentence(capitalized(title))}**`, ...[...test, ...cure].map((line) => `  - ${line}`)].join("\n");
}

function placesOf({ places = [] }: Finding): string[] {
  const items = places.map((place) => {
    const text = place.text === undefined ? "" : `\n\n${codeBlock([place.text.trim()], "text", "  ")}`;
    return `- ${codeSpan(placeText(place))}: ${escapeMarkdown(place.note)}${text}`;
  });
  return items.length > 0 ? ["### Where to edit", items.join("\n\n")] : [];
}

/** Where the input leaves the cause open, each suspect comes with its own fix, and the reply asks for what would decide. */
function adviceOf(lead: Finding): string[] {
  const [others, ruledOut] = [otherSuspects(lead), ruledOutText(lead)];
  const isOpen = lead.confidence === "low" && others.length > 0;
  const suspects = [
    ...(others.length > 0
      ? [
          isOpen ? "### Possible causes" : "### If it is not that",
          others.map((each) => suspectItem(each, lead.check)).join("\n"),
        ]
      : []),
    ...(ruledOut ? [`Ruled out by the evidence: ${escapeMarkdown(ruledOut)}.`] : []),
  ];
  const request = `Please send what ${lead.check.length > 1 ? "these print" : "this prints"}:`;
  if (isOpen)
    return [...suspects, ...(lead.check.length > 0 ? ["### What would decide it", request, steps(lead.check)] : [])];
  return [
    ...(lead.check.length > 0 ? ["### To confirm it", steps(lead.check)] : []),
    ...(lead.fix.length > 0 ? ["### Fix", steps(lead.fix)] : []),
    ...suspects,
  ];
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
    lead.confidence === "low" && (isOnlyQuoted(lead) || lead.error || lead.suspects)
      ? "### The symptom (the input does not show its cause)"
      : `### Most likely cause (${lead.confidence} confidence)`,
    `**${sentence(titleOf(lead))}** ${escapeMarkdown(lead.why)}`.trim(),
    ...(alike.length > 0 ? [`The same holds for ${names(alike.flatMap(({ minions }) => minions))}.`] : []),
    ...(alsoFits.length > 0 && !lead.suspects
      ? [`Not ruled out:\n\n${alsoFits.map((code) => `- ${summaryOf(code)}`).join("\n")}`]
      : []),
    "### Evidence",
    evidenceOf(report, lead),
    ...placesOf(lead),
    ...adviceOf(lead),
  ];
}

function otherLine({ input }: Report, finding: Finding): string {
  const { code, error, minions, evidence, recovered } = finding;
  const where = error && minions.length > 0 ? ` (on ${someOf(affectedBy(finding))})` : "";
  const position = evidence[0] && escapeMarkdown(positionText(evidence[0], input));
  const facts = [codeSpan(code), position, recovered && recoveryText(finding)];
  return `- ${sentence(titleOf(finding) + where)} (${facts.filter(Boolean).join(", ")})`;
}

const isHarmless = ({ code, reason, jobs }: Finding): boolean =>
  (code === "logged-error" || code === "printed-error") && reason !== "minion-stopped" && jobs.length === 0;

/** A reply that a support engineer can paste into a ticket as it is. */
export function renderTriage(unsafe: Report): string {
  const report = allPrintable(unsafe);
  const lead = report.findings.find(({ severity }) => severity !== "info");
  // Where nothing else is wrong, a message that looks alarming is what the ticket asks about.
  const harmless = lead ? [] : report.findings.filter(isHarmless).slice(0, MOST_HARMLESS);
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
  const others = report.findings.filter((finding) => !isTold(finding) && !harmless.includes(finding));
  const otherLines = [
    ...others.slice(0, MOST_OTHERS).map((finding) => otherLine(report, finding)),
    ...(others.length > MOST_OTHERS ? [`- And ${count(others.length - MOST_OTHERS, "more finding")}.`] : []),
  ];
  const isThin =
    lead &&
    !lead.error &&
    !lead.reason &&
    !lead.suspects &&
    lead.jobs.length > 0 &&
    (lead.confidence === "low" ||
      (lead.confidence === "medium" && lead.severity === "error" && report.input.events === 0));
  const unread =
    report.input.problemCount > 0 ? ` ${count(report.input.problemCount, "line")} could be read only in part.` : "";
  const parts = [
    "### What happened",
    lead ? storyOf(report, lead, minions, probe) : storyWithoutFault(report),
    ...(lead ? causeOf(report, lead, alike) : []),
    ...harmless.flatMap((finding) => [
      "### A message that does no harm",
      `**${sentence(titleOf(finding))}** ${escapeMarkdown(finding.why)}`,
      evidenceOf(report, finding),
      steps(finding.fix),
    ]),
    ...(others.length > 0 ? ["### Also found", otherLines.join("\n")] : []),
    ...(isThin ? captureRequest(report, lead) : !lead || report.input.omissions?.length ? settlingRequest(report) : []),
    `_Written by saltscope. ${escapeMarkdown(inputText(report.input))}${unread}_`,
  ];
  return `${parts.join("\n\n")}\n`;
}
