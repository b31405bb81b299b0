import { count } from "../diagnose/phrases.js";
import { holdsPrintedOutput } from "../input/forms.js";
import { formatDuration } from "../salt/time.js";
import type { JobTotals } from "./tally.js";
import type { Finding, Input, Minion, Summary } from "./types.js";

function troubleOf(
  { silentJobs, failedJobs, unfinishedJobs }: JobTotals,
  summary: Omit<Summary, "verdict" | "extent" | "headline">,
): string[] {
  const { silentMinions, failedMinions, warnings, jobs } = summary;
  const silent =
    silentMinions > 0 ? `${count(silentMinions, "minion")} silent in ${count(silentJobs, "job")}` : "none silent";
  const failed =
    failedMinions > 0
      ? `${count(failedMinions, "minion")} failed in ${count(failedJobs, "job")}`
      : failedJobs > 0
        ? `${count(failedJobs, "job")} failed`
        : "no failures";
  const isClean = silentMinions + failedJobs + warnings === 0;
  const found = isClean
    ? [`nothing wrong${summary.outcomes.returned > 0 ? " that the input shows" : unfinishedJobs > 0 ? " so far" : ""}`]
    : jobs > 0
      ? [silent, failed]
      : [];
  return [
    ...found,
    ...(warnings > 0 ? [count(warnings, "warning")] : []),
    ...(unfinishedJobs > 0 ? [`${count(unfinishedJobs, "job")} unfinished`] : []),
  ];
}

/** `input` gives the span of time, which is left out where filters have narrowed the jobs. */
export function summaryOf(
  totals: JobTotals,
  minions: Minion[],
  findings: Finding[],
  input: Input | undefined,
): Summary {
  const summary = {
    jobs: totals.jobs,
    unfinishedJobs: totals.unfinishedJobs,
    minions: minions.filter(({ counts }) => Object.values(counts).some(Boolean)).length,
    outcomes: totals.outcomes,
    silentMinions: minions.filter(({ counts }) => counts.silent > 0).length,
    failedMinions: minions.filter(({ counts }) => counts.failed > 0).length,
    errors: findings.filter(({ severity }) => severity === "error").length,
    warnings: findings.filter(({ severity }) => severity === "warning").length,
  };
  const seconds =
    input?.from && input.to && !holdsPrintedOutput(input.forms)
      ? (Date.parse(input.to) - Date.parse(input.from)) / 1000
      : 0;
  const scope = summary.jobs === 0 ? "No jobs" : `${count(summary.jobs, "job")} on ${count(summary.minions, "minion")}`;
  const extent = `${scope}${seconds > 0 ? ` in ${formatDuration(seconds)}` : ""}`;
  const headline = troubleOf(totals, summary).join(", ");
  return { verdict: `${extent}: ${headline}`, extent, headline, ...summary };
}
