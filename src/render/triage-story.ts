import { count, sentences } from "../diagnose/phrases.js";
import type { Finding, Job, Report, Summary } from "../report/types.js";
import { codeSpan, escapeMarkdown } from "./markdown.js";
import { capitalized, names, sentence } from "./triage-text.js";
import { countParts, jobTitle, targetText } from "./wording.js";

function jobPhrase(job: Job): string {
  const target = job.target === null ? "" : ` on ${codeSpan(targetText(job).slice(0, 80))}`;
  return job.fun === null ? (job.jid ? `job ${codeSpan(job.jid)}` : "a job") : `${codeSpan(jobTitle(job))}${target}`;
}

function extentOf({ jobs, minions }: Summary): string | undefined {
  return jobs > 0
    ? `What you sent shows ${count(jobs, "job")}${minions > 0 ? ` on ${count(minions, "minion")}` : ""}.`
    : undefined;
}

function assessmentOf({ assessment, headline = "", silentMinions, failedMinions, recovered }: Summary): string {
  if (assessment === "healthy" && recovered && silentMinions + failedMinions === 0)
    return "All that went wrong in it has recovered since.";
  if (assessment === "healthy")
    return silentMinions + failedMinions > 0
      ? "All that went wrong in it is on the list of what to ignore."
      : "No minion failed or stayed silent in it.";
  const doubts = /cannot tell \((.*)\)/.exec(headline)?.[1];
  return sentence(`Whether anything is wrong cannot be told yet${doubts ? `: ${doubts}` : ""}`);
}

/** The opening of a reply that has no fault to tell of. */
export function storyWithoutFault({ summary, jobs }: Report): string {
  const open = jobs.find((job) => !job.settled);
  const state =
    open &&
    (countParts(open.counts)
      .map(([, text]) => text)
      .join(", ") ||
      "no return yet");
  const isProbed = jobs.some((job) => job.probes.length > 0);
  return sentences(
    extentOf(summary),
    assessmentOf(summary),
    open && `${capitalized(jobPhrase(open))} had not finished when the capture ended (${state}).`,
    isProbed ? "The `saltutil.find_job` calls are Salt asking whether a job still runs, which is normal." : undefined,
  );
}

function eventOf({ jobs, summary }: Report, lead: Finding, minions: string[]): string {
  const job = jobs.find(({ key }) => key === lead.jobs[0]);
  if (!job) {
    const what = lead.code === "logged-error" ? "an error from Salt's log" : "signs of a fault";
    return `${summary.jobs > 0 ? "It also" : "What you sent"} holds ${what}${lead.count > 1 ? `, ${lead.count} times` : ""}.`;
  }
  const rows = job.minions.filter(({ id }) => minions.includes(id));
  const status = rows[0]?.status;
  if (status !== "silent" && status !== "failed") return sentence(lead.title);
  const where = job.fun === null && job.jid === null ? "" : `In ${jobPhrase(job)}, `;
  const others = job.counts.succeeded > 0 ? `, while ${count(job.counts.succeeded, "other minion")} succeeded` : "";
  return `${where}${names(rows.map(({ id }) => id))} ${status === "silent" ? "never returned" : "failed"}${others}.`;
}

/** The opening of a reply about `lead`, which concerns these minions. `probe` is an unanswered one about another job. */
export function storyOf(report: Report, lead: Finding, minions: string[], probe: Finding | undefined): string {
  const again = lead.jobs.length > 1 ? `The same happened in ${count(lead.jobs.length - 1, "more job")}.` : undefined;
  const since = lead.recovered ? (lead.error ? "A later run worked." : "A later job was answered.") : undefined;
  return sentences(
    extentOf(report.summary),
    eventOf(report, lead, minions),
    again ?? since,
    probe && `${sentence(probe.title)} ${escapeMarkdown(probe.why)}`,
  );
}
