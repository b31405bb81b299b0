import { ruleOf } from "../diagnose/catalog.js";
import { count, someOf } from "../diagnose/phrases.js";
import { holdsPrintedOutput } from "../input/forms.js";
import type { Finding, Job, Report, Suggestion } from "../report/types.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";
import { countParts, inputText, jobTitle, namesItsMinion, positionText, targetText } from "./wording.js";

const MOST_OTHERS = 10;
const CONFIDENCE_RANK = { high: 0, medium: 1, low: 2 };

const sentence = (text: string): string => escapeMarkdown(/[.?!…]$/.test(text) ? text : `${text}.`);
/** Only a plain word takes a capital: an id or a file's name must stay as it is. */
const capitalized = (text: string): string => text.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase());
const names = (ids: string[]): string => someOf(ids.map(codeSpan), 5);

function jobPhrase(job: Job): string {
  const target = job.target === null ? "" : ` on ${codeSpan(targetText(job).slice(0, 80))}`;
  return job.fun === null ? (job.jid ? `job ${codeSpan(job.jid)}` : "a job") : `${codeSpan(jobTitle(job))}${target}`;
}

/** A ticket is about the first thing that went wrong, even if a later experiment failed too or the fault is over. */
function leadOf({ findings, jobs, input }: Report): Finding | undefined {
  const order = new Map(jobs.map(({ key }, index) => [key, index]));
  const firstJob = (finding: Finding): number => order.get(finding.jobs[0] ?? "") ?? Number.POSITIVE_INFINITY;
  const worst = findings.filter(({ severity }) => severity === findings[0]?.severity);
  if (!holdsPrintedOutput(input.forms)) return worst[0];
  const isVague = ({ code }: Finding): number => Number(ruleOf(code)?.isVague === true);
  return worst.toSorted(
    (a, b) =>
      isVague(a) - isVague(b) ||
      firstJob(a) - firstJob(b) ||
      CONFIDENCE_RANK[a.confidence] - CONFIDENCE_RANK[b.confidence],
  )[0];
}

function whatHappened(report: Report, lead: Finding | undefined, minions: string[]): string {
  const { summary, jobs } = report;
  const scope =
    summary.jobs > 0
      ? `What you sent shows ${count(summary.jobs, "job")} on ${count(summary.minions, "minion")}.`
      : "What you sent shows no job.";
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
    return [scope, "No minion failed or stayed silent in it.", state, probed].filter(Boolean).join(" ");
  }
  const job = jobs.find(({ key }) => key === lead.jobs[0]);
  const rows = job?.minions.filter(({ id }) => minions.includes(id)) ?? [];
  const status = rows[0]?.status;
  const others =
    job && job.counts.succeeded > 0 ? `, while ${count(job.counts.succeeded, "other minion")} succeeded` : "";
  const event =
    job && (status === "silent" || status === "failed")
      ? `${job.fun === null && job.jid === null ? "" : `In ${jobPhrase(job)}, `}${names(rows.map(({ id }) => id))} ${status === "silent" ? "never returned" : "failed"}${others}.`
      : sentence(lead.title);
  const again = lead.jobs.length > 1 ? `The same happened in ${count(lead.jobs.length - 1, "more job")}.` : "";
  const since = lead.recovered ? (lead.error ? "A later run worked." : "It has been heard from since.") : "";
  return [scope, event, again || since].filter(Boolean).join(" ");
}

function steps(suggestions: Suggestion[]): string {
  const item = ({ command, note }: Suggestion): string =>
    command === null ? sentence(capitalized(note)) : `Run ${codeSpan(command)} (${escapeMarkdown(note)}).`;
  return suggestions.map((suggestion) => `- ${item(suggestion)}`).join("\n");
}

function evidenceOf({ input }: Report, { evidence, error }: Finding): string {
  const items = evidence.map(
    (each) =>
      `- ${escapeMarkdown(positionText(each, input).replace(/^line /, "Line "))}: ${sentence(each.note)}${each.quote === null ? "" : `\n\n${codeBlock([each.quote], "text", "  ")}`}`,
  );
  const said =
    error &&
    `- The error${error.sls ? ` in ${codeSpan(error.sls)}` : ""}${error.line ? `, at its line ${error.line}` : ""}:\n\n${codeBlock([error.message, ...(error.source ? [error.source] : [])], "text", "  ")}`;
  return [...items, ...(said ? [said] : [])].join("\n\n");
}

/** The commands with which the customer can capture what the ticket lacks. */
function captureRequest({ input }: Report, lead: Finding | undefined): string[] {
  const reason = !lead
    ? "If the problem is not in what you sent, please capture it."
    : "The evidence is thin, so please treat the cause as a suspicion. A capture would settle it.";
  const records = lead?.check.filter(({ argv }) => argv?.includes("cache.grains")) ?? [];
  const commands = [
    "salt-run state.event > events.log &",
    "sleep 5     # then run the failing command again, and wait for it to end",
    "sleep 20; kill $!",
    "salt-key --out=json > keys.json",
    ...records.map(({ command }) => `${command} > grains.json`),
    ...(input.saltVersion === null ? ["salt --versions-report > versions.txt"] : []),
  ];
  return [
    "### What would help",
    `${reason} On the master:`,
    codeBlock(commands, "sh"),
    "Send those files, and the last 200 lines of `/var/log/salt/minion` from an affected minion. The bus carries passwords and pillar data, so first remove them with `saltscope redact events.log > events.redacted.log`, and send that instead.",
  ];
}

function causeOf(report: Report, lead: Finding, alike: Finding[]): string[] {
  const summaryOf = (code: string): string => ruleOf(code)?.summary ?? code;
  const alsoFits = lead.alsoFits.filter(
    (code) => !report.findings.some((finding) => finding.code === code && finding.severity !== "error"),
  );
  return [
    `### Most likely cause (${lead.confidence} confidence)`,
    `**${sentence(lead.minions.some((id) => lead.title.startsWith(id)) ? lead.title : capitalized(lead.title))}** ${escapeMarkdown(lead.why)}`.trim(),
    ...(alike.length > 0 ? [`The same holds for ${names(alike.flatMap(({ minions }) => minions))}.`] : []),
    ...(alsoFits.length > 0 ? [`Not ruled out:\n\n${alsoFits.map((code) => `- ${summaryOf(code)}`).join("\n")}`] : []),
    "### Evidence",
    evidenceOf(report, lead),
    ...(lead.check.length > 0 ? ["### To confirm it", steps(lead.check)] : []),
    "### Fix",
    steps(lead.fix),
  ];
}

/** A reply that a support engineer can paste into a ticket as it is. */
export function renderTriage(unsafe: Report): string {
  const report = allPrintable(unsafe);
  const lead = leadOf(report);
  const alike = report.findings.filter(
    (finding) => finding !== lead && finding.code === lead?.code && namesItsMinion(finding),
  );
  const isTold = (finding: Finding): boolean =>
    finding === lead || alike.includes(finding) || lead?.why.includes(finding.title) === true;
  const others = report.findings.filter((finding) => !isTold(finding));
  const otherLine = (finding: Finding): string =>
    `- ${sentence(finding.title + (finding.error && finding.minions.length > 0 ? ` (on ${someOf(finding.minions)})` : ""))} (${codeSpan(finding.code)}, ${escapeMarkdown(positionText(finding.evidence[0] ?? { file: "", line: null }, report.input))})`;
  const otherLines = [
    ...others.slice(0, MOST_OTHERS).map(otherLine),
    ...(others.length > MOST_OTHERS ? [`- And ${count(others.length - MOST_OTHERS, "more finding")}.`] : []),
  ];
  const isThin =
    !lead ||
    (!lead.error &&
      (lead.confidence === "low" ||
        (lead.confidence === "medium" && lead.severity === "error" && report.input.events === 0)));
  const unread =
    report.input.problemCount > 0 ? ` ${count(report.input.problemCount, "line")} could be read only in part.` : "";
  const parts = [
    "### What happened",
    whatHappened(
      report,
      lead,
      [lead, ...alike].flatMap((finding) => finding?.minions ?? []),
    ),
    ...(lead ? causeOf(report, lead, alike) : []),
    ...(others.length > 0 ? ["### Also found", otherLines.join("\n")] : []),
    ...(isThin ? captureRequest(report, lead) : []),
    `_Written by saltscope. ${escapeMarkdown(inputText(report.input))}${unread}_`,
  ];
  return `${parts.join("\n\n")}\n`;
}
