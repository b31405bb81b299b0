import { count, someOf } from "../diagnose/phrases.js";
import { holdsPrintedOutput } from "../input/forms.js";
import { formatDuration } from "../salt/time.js";
import type { JobTotals } from "./tally.js";
import type { Assessment, Finding, Input, Minion, Summary } from "./types.js";

type Counts = Omit<Summary, "verdict" | "extent" | "headline" | "assessment">;

function troubleOf({ silentJobs, failedJobs }: JobTotals, counts: Counts, findings: Finding[]): string[] {
  const { silentMinions, failedMinions, warnings, jobs } = counts;
  const silent =
    silentMinions > 0 ? `${count(silentMinions, "minion")} silent in ${count(silentJobs, "job")}` : "none silent";
  const failed =
    failedMinions > 0
      ? `${count(failedMinions, "minion")} failed in ${count(failedJobs, "job")}`
      : failedJobs > 0
        ? `${count(failedJobs, "job")} failed`
        : "no failures";
  const others = findings.filter((finding) => finding.severity === "error" && finding.jobs.length === 0).length;
  const isInJobs = silentMinions + failedJobs > 0;
  // Where the errors lie outside the jobs, "none silent, no failures" would read as an all-clear.
  return [
    ...(isInJobs || (jobs > 0 && others === 0) ? [silent, failed] : []),
    ...(others > 0 ? [count(others, isInJobs ? "other error" : "error")] : []),
    ...(warnings > 0 ? [count(warnings, "warning")] : []),
  ];
}

function omissionsIn({ omissions = [] }: Input): string[] {
  return [false, true].flatMap((isPartial) => {
    const named = omissions.filter(({ partly }) => partly === isPartial).map(({ file, why }) => `${file} (${why})`);
    return named.length > 0 ? [`${isPartial ? "not all" : "nothing"} could be read from ${someOf(named, 2)}`] : [];
  });
}

/** What stands between the input and "nothing wrong". */
function doubtsOf({ jobs, unfinishedJobs, outcomes }: Counts, input: Input, isNarrowed: boolean): string[] {
  const omitted = new Set(input.omissions?.map(({ file }) => file));
  const damaged = input.problemCount - input.problems.filter(({ file }) => omitted.has(file)).length;
  const doubts = [
    jobs === 0 && (isNarrowed ? "no job passes the filters" : "the input holds no job, and no known error"),
    unfinishedJobs > 0 && `${count(unfinishedJobs, "job")} unfinished`,
    outcomes.returned > 0 && `the input does not show how ${count(outcomes.returned, "return")} went`,
    ...omissionsIn(input),
    damaged > 0 && `${count(damaged, "line")} could be read only in part`,
  ];
  return doubts.filter((doubt) => doubt !== false);
}

function assess(
  totals: JobTotals,
  counts: Counts,
  findings: Finding[],
  input: Input,
  isNarrowed: boolean,
): [Assessment, string] {
  const { unfinishedJobs, errors, warnings, silentMinions } = counts;
  if (errors + warnings > 0) {
    const unfinished = unfinishedJobs > 0 ? [`${count(unfinishedJobs, "job")} unfinished`] : [];
    return ["problems", [...troubleOf(totals, counts, findings), ...unfinished, ...omissionsIn(input)].join(", ")];
  }
  const hidden =
    silentMinions + totals.failedJobs > 0 ? `${troubleOf(totals, counts, []).join(", ")}, all ignored` : undefined;
  const doubts = doubtsOf(counts, input, isNarrowed);
  if (doubts.length > 0)
    return ["inconclusive", [hidden, `cannot tell (${doubts.join("; ")})`].filter(Boolean).join("; ")];
  // The trouble that somebody writes of may lie in a run that they did not paste.
  const isPartOfText = holdsPrintedOutput(input.forms) && input.skippedLines > 0;
  return ["healthy", hidden ?? (isPartOfText ? "Salt reports no failure in the output shown" : "nothing wrong")];
}

export function summaryOf(
  totals: JobTotals,
  minions: Minion[],
  findings: Finding[],
  input: Input,
  { narrowsJobs, narrowsRows }: { narrowsJobs: boolean; narrowsRows: boolean },
): Summary {
  const counts: Counts = {
    jobs: totals.jobs,
    unfinishedJobs: totals.unfinishedJobs,
    minions: minions.filter((minion) => Object.values(minion.counts).some(Boolean)).length,
    outcomes: totals.outcomes,
    silentMinions: minions.filter((minion) => minion.counts.silent > 0).length,
    failedMinions: minions.filter((minion) => minion.counts.failed > 0).length,
    errors: findings.filter(({ severity }) => severity === "error").length,
    warnings: findings.filter(({ severity }) => severity === "warning").length,
  };
  const isTimed = input.from && input.to && !narrowsJobs && !holdsPrintedOutput(input.forms);
  const seconds = isTimed ? (Date.parse(input.to as string) - Date.parse(input.from as string)) / 1000 : 0;
  const jobs = counts.jobs === 0 ? "No jobs" : `${count(counts.jobs, "job")} on ${count(counts.minions, "minion")}`;
  const extent = `${jobs}${seconds >= 0.01 ? ` in ${formatDuration(seconds)}` : ""}`;
  const [assessment, headline] = assess(totals, counts, findings, input, narrowsJobs || narrowsRows);
  return { verdict: `${extent}: ${headline}`, extent, headline, assessment, ...counts };
}
