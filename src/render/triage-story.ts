import { count, sentences } from "../diagnose/phrases.js";
import type { Finding, Job, Report, Summary } from "../report/types.js";
import { codeSpan, escapeMarkdown } from "./markdown.js";
import { capitalized, names, sentence, titleOf } from "./triage-text.js";
import { countParts, jobTitle, targetText } from "./wording.js";

function jobPhrase(job: Job): string {
  const target = job.target === null ? "" : ` (sent to ${codeSpan(targetText(job).slice(0, 80))})`;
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
  return sentence(`It is not yet possible to tell whether anything is wrong${doubts ? `: ${doubts}` : ""}`);
}

const MOST_RUNS = 3;

/** What a state run that went well did, which is often not what the asker believes. */
function runOf(job: Job): string[] {
  const [only, another] = job.minions;
  if (!only?.states || another) return [];
  const { succeeded, changed, wouldChange } = only.states;
  const outcome =
    wouldChange > 0
      ? `was a dry run, so ${count(wouldChange, "change")} that it lists ${wouldChange > 1 ? "were" : "was"} not made`
      : changed > 0
        ? `changed ${changed} of ${count(succeeded, "state")}`
        : `changed nothing: Salt found its ${count(succeeded, "state")} in order already`;
  return [`${jobPhrase(job)} ${outcome}.`];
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
    ...(jobs.length <= MOST_RUNS && summary.assessment === "inconclusive" && !open ? jobs.flatMap(runOf) : []),
    open && `${capitalized(jobPhrase(open))} had not finished when the capture ended (${state}).`,
    isProbed ? "The `saltutil.find_job` calls are Salt asking whether a job still runs, which is normal." : undefined,
  );
}

const OUTSIDE_JOBS: Partial<Record<string, string>> = {
  "logged-error": "an error from Salt's log",
  "printed-error": "an error that a command printed",
  "suspicious-answer": "an answer that Salt counts as a success, though something is amiss",
};

function eventOf({ jobs, summary }: Report, lead: Finding, minions: string[]): string {
  const job = jobs.find(({ key }) => key === lead.jobs[0]);
  if (!job) {
    const what = OUTSIDE_JOBS[lead.code] ?? "a fault";
    const often = lead.count > 1 ? `, which appears ${count(lead.count, "time")}` : "";
    return `${summary.jobs > 0 ? "It also" : "What you sent"} shows ${what}${often}.`;
  }
  const rows = job.minions.filter(({ id }) => minions.includes(id));
  const status = rows[0]?.status;
  if (status !== "silent" && status !== "failed") return sentence(titleOf(lead));
  const [verb, joint] = status === "silent" ? ["never returned", ""] : ["failed", " in"];
  const where = job.fun === null && job.jid === null ? "" : `${joint} ${jobPhrase(job)}`;
  const others = job.counts.succeeded > 0 ? `, while ${count(job.counts.succeeded, "other minion")} succeeded` : "";
  return `${names(rows.map(({ id }) => id))} ${verb}${where}${others}.`;
}

function recoveryOf({ findings }: Report, lead: Finding, minions: string[]): string {
  if (lead.error) return "A later run worked.";
  // The reply speaks of every minion with this cause, and each recovers by itself.
  const well = new Set(findings.flatMap((each) => (each.code === lead.code && each.recovered ? each.minions : [])));
  const ids = minions.filter((id) => well.has(id));
  return ids.length > 0 ? `${names(ids)} ${ids.length > 1 ? "have" : "has"} recovered since.` : "It has ended since.";
}

/** The opening of a reply about `lead`, which concerns these minions. `probe` is an unanswered one about another job. */
export function storyOf(report: Report, lead: Finding, minions: string[], probe: Finding | undefined): string {
  const again = lead.jobs.length > 1 ? `The same happened in ${count(lead.jobs.length - 1, "more job")}.` : undefined;
  return sentences(
    extentOf(report.summary),
    eventOf(report, lead, minions),
    again,
    lead.recovered ? recoveryOf(report, lead, minions) : undefined,
    probe && `${sentence(probe.title)} ${escapeMarkdown(probe.why)}`,
  );
}
