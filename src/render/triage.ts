import { ruleOf } from "../diagnose/catalog.js";
import { count, someOf } from "../diagnose/phrases.js";
import { holdsPrintedOutput } from "../input/forms.js";
import type { Finding, Job, Report, Suggestion } from "../report/types.js";
import { reasonNamed } from "../salt/reasons/catalog.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";
import { captureRequest, settlingRequest } from "./triage-request.js";
import { countParts, inputText, jobTitle, namesItsMinion, positionText, targetText } from "./wording.js";

const MOST_OTHERS = 10;
const CONFIDENCE_RANK = { high: 0, medium: 1, low: 2 };

const sentence = (text: string): string => escapeMarkdown(/[.?!…]$/.test(text) ? text : `${text}.`);
/** Only a plain word takes a capital: an id or a file's name must stay as it is. */
const capitalized = (text: string): string =>
  text.replace(/^[a-z](?=[a-z]*(?:,? |: ))/, (letter) => letter.toUpperCase());
const names = (ids: string[]): string => someOf(ids.map(codeSpan), 5);

function jobPhrase(job: Job): string {
  const target = job.target === null ? "" : ` on ${codeSpan(targetText(job).slice(0, 80))}`;
  return job.fun === null ? (job.jid ? `job ${codeSpan(job.jid)}` : "a job") : `${codeSpan(jobTitle(job))}${target}`;
}

/** Lower for a finding that names a cause than for one that repeats an error, or only knows that there was one. */
function vaguenessOf({ code, reason, error, confidence, jobs, minions }: Finding): number {
  if (reason) return reasonNamed(reason)?.isSymptom ? 1 : 0;
  if (ruleOf(code)?.isVague || (error && confidence !== "high") || (!error && jobs.length === 0)) return 3;
  // A step only passes on its minions' errors, and salt-ssh those of ssh.
  return (error && minions.length === 0 && jobs.length > 0) || code === "ssh-failed" ? 2 : 0;
}

/** A ticket is about the first thing that went wrong, even if a later experiment failed too or the fault is over. */
function leadOf({ findings, jobs, input }: Report): Finding | undefined {
  const order = new Map(jobs.map(({ key }, index) => [key, index]));
  const firstJob = (finding: Finding): number => order.get(finding.jobs[0] ?? "") ?? jobs.length;
  const worst = findings.filter(({ severity }) => severity === findings[0]?.severity && severity !== "info");
  if (!holdsPrintedOutput(input.forms)) return worst[0];
  return worst.toSorted(
    (a, b) =>
      vaguenessOf(a) - vaguenessOf(b) ||
      firstJob(a) - firstJob(b) ||
      CONFIDENCE_RANK[a.confidence] - CONFIDENCE_RANK[b.confidence],
  )[0];
}

function whatHappened(report: Report, lead: Finding | undefined, minions: string[]): string {
  const { summary, jobs } = report;
  const scope =
    summary.jobs > 0
      ? `What you sent shows ${count(summary.jobs, "job")}${summary.minions > 0 ? ` on ${count(summary.minions, "minion")}` : ""}.`
      : "";
  if (!lead) {
    const unfinished = jobs.filter((job) => !job.settled);
    const [first] = unfinished;
    const state =
      first &&
      `${capitalized(jobPhrase(first))} had not finished when the capture ended (${
        countParts(first.counts)
          .map(([, text]) => text)
          .join(", ") || "no return yet"
      }).`;
    const probed =
      jobs.some((job) => job.probes.length > 0) &&
      "The `saltutil.find_job` calls are Salt asking whether a job still runs, which is normal.";
    const doubts = /\((.*)\)$/.exec(summary.headline ?? "")?.[1];
    const verdict =
      summary.assessment === "healthy"
        ? summary.silentMinions + summary.failedMinions > 0
          ? "All that went wrong in it is on the list of what to ignore."
          : "No minion failed or stayed silent in it."
        : sentence(`Whether anything is wrong cannot be told from it${doubts ? `: ${doubts}` : ""}`).replace(
            /from it/,
            scope ? "$&" : "from what you sent",
          );
    return [scope, verdict, state, probed].filter(Boolean).join(" ");
  }
  const job = jobs.find(({ key }) => key === lead.jobs[0]);
  const rows = job?.minions.filter(({ id }) => minions.includes(id)) ?? [];
  const status = rows[0]?.status;
  const others =
    job && job.counts.succeeded > 0 ? `, while ${count(job.counts.succeeded, "other minion")} succeeded` : "";
  const event =
    job && (status === "silent" || status === "failed")
      ? `${job.fun === null && job.jid === null ? "" : `In ${jobPhrase(job)}, `}${names(rows.map(({ id }) => id))} ${status === "silent" ? "never returned" : "failed"}${others}.`
      : job
        ? sentence(lead.title)
        : `${scope ? "It also" : "What you sent"} holds ${lead.code === "logged-error" ? "an error from Salt's log" : lead.severity === "error" ? "an error" : "a warning"}${lead.count > 1 ? `, ${lead.count} times` : ""}.`;
  const again = lead.jobs.length > 1 ? `The same happened in ${count(lead.jobs.length - 1, "more job")}.` : "";
  const since = lead.recovered ? (lead.error ? "A later run worked." : "It has returned a later job.") : "";
  const probe = report.findings.find(
    ({ code, minions: ids }) => code === "unanswered-probe" && minions.includes(ids[0] ?? ""),
  );
  return [scope, event, again || since, probe && `${sentence(probe.title)} ${escapeMarkdown(probe.why)}`]
    .filter(Boolean)
    .join(" ");
}

function steps(suggestions: Suggestion[]): string {
  const item = ({ command, note }: Suggestion): string =>
    command === null
      ? sentence(/^(?:salt|pip|apt|dnf|yum|git|ssh)\b/.test(note) ? note : capitalized(note))
      : `Run ${codeSpan(command)} (${escapeMarkdown(note)}).`;
  return suggestions.map((suggestion) => `- ${item(suggestion)}`).join("\n");
}

function evidenceOf({ input }: Report, { evidence, error }: Finding): string {
  const items = evidence.map(
    (each) =>
      `- ${escapeMarkdown(positionText(each, input).replace(/^line /, "Line "))}: ${sentence(each.quote !== null && each.note.endsWith(each.quote) ? each.note.slice(0, -each.quote.length).replace(/:? $/, "") || "it reads" : each.note)}${each.quote === null ? "" : `\n\n${codeBlock([each.quote], "text", "  ")}`}`,
  );
  const said =
    error &&
    `- The error${error.sls ? ` in ${codeSpan(error.sls)}` : ""}${error.line ? `, at its line ${error.line}` : ""}:\n\n${codeBlock([error.message, ...(error.detail ? [error.detail] : []), ...(error.source ? [error.source] : [])], "text", "  ")}`;
  return [...items, ...(said ? [said] : [])].join("\n\n");
}

function causeOf(report: Report, lead: Finding, alike: Finding[]): string[] {
  const summaryOf = (code: string): string => ruleOf(code)?.summary ?? code;
  const alsoFits = lead.alsoFits.filter(
    (code) => !report.findings.some((finding) => finding.code === code && finding.severity !== "error"),
  );
  return [
    vaguenessOf(lead) === 3 && !lead.error && lead.jobs.length === 0
      ? "### The error (its cause is not known)"
      : `### Most likely cause (${lead.confidence} confidence)`,
    `**${sentence(/^(?:a|an|the|no|none|there|state|on|some) /.test(lead.title) && !lead.minions.includes(lead.title.split(" ")[0] ?? "") ? capitalized(lead.title) : lead.title)}** ${escapeMarkdown(lead.why)}`.trim(),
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
  const minions = [lead, ...alike].flatMap((finding) => finding?.minions ?? []);
  const isTold = (finding: Finding): boolean =>
    finding === lead ||
    alike.includes(finding) ||
    (finding.code === "unanswered-probe" && minions.includes(finding.minions[0] ?? "")) ||
    lead?.why.includes(finding.title) === true;
  const others = report.findings.filter((finding) => !isTold(finding));
  const otherLine = (finding: Finding): string =>
    `- ${sentence(finding.title + (finding.error && finding.minions.length > 0 ? ` (on ${someOf(finding.minions)})` : ""))} (${codeSpan(finding.code)}, ${escapeMarkdown(positionText(finding.evidence[0] ?? { file: "", line: null }, report.input))})`;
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
    whatHappened(report, lead, minions),
    ...(lead ? causeOf(report, lead, alike) : []),
    ...(others.length > 0 ? ["### Also found", otherLines.join("\n")] : []),
    ...(isThin ? captureRequest(report, lead) : !lead || report.input.omissions?.length ? settlingRequest(report) : []),
    `_Written by saltscope. ${escapeMarkdown(inputText(report.input))}${unread}_`,
  ];
  return `${parts.join("\n\n")}\n`;
}
