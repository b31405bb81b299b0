import { count, someOf } from "../diagnose/phrases.js";
import { holdsPrintedOutput } from "../input/forms.js";
import { formatDuration, parseStamp, SECOND } from "../salt/time.js";
import { timeAt } from "./provenance.js";
import type { JobTotals } from "./tally.js";
import type { Assessment, Finding, Input, Minion, RuleError, Summary } from "./types.js";

type Counts = Omit<Summary, "verdict" | "extent" | "headline" | "assessment">;

/** What the report was asked to be about. */
export interface Scope {
  narrowsJobs: boolean;
  narrowsRows: boolean;
  since: number;
  until: number;
  /** With `--open`, how many findings it left out. */
  leftOut: number | undefined;
  /** The present, where the input should reach up to it. */
  now: Date | undefined;
  /** A phrase for each filter that matches nothing. */
  unmatched: string[];
  ruleErrors: RuleError[];
  /** The prose around pasted output tells of a problem. */
  hasComplaint: boolean;
}

export const ONLY_COMPLAINT = "the text tells of a problem, but Salt reports no failure in the output shown";

/** A fleet that runs its highstate every half hour is never quiet for longer. */
const LONG_AGO_SECONDS = 35 * 60;

function timesOf({ from, to }: Input, { since, until, now }: Scope): Pick<Summary, "from" | "to" | "staleSeconds"> {
  const [first, last] = [parseStamp(from), parseStamp(to)];
  if (first === undefined || last === undefined) return { from: null, to: null };
  const [start, end] = [Math.max(first, since), Math.min(last, until)];
  const staleSeconds = now && until >= last ? Math.round(now.getTime() / 1000 - last / SECOND) : 0;
  return {
    // A window that misses the capture leaves its dates, which show why nothing passed.
    from: start <= end ? timeAt(start) : from,
    to: start <= end ? timeAt(end) : to,
    ...(staleSeconds > LONG_AGO_SECONDS && { staleSeconds }),
  };
}

export const stalenessIn = ({ staleSeconds }: Counts): string[] =>
  staleSeconds === undefined
    ? []
    : [`the recorder's last event was ${formatDuration(staleSeconds)} ago, so it may have stopped`];

function recoveryIn({ recovered = 0 }: Counts, findings: Finding[], { leftOut }: Scope): string[] {
  if (recovered === 0) return [];
  if (leftOut !== undefined) return [`${count(recovered, "recovered finding")} left out`];
  const open = findings.filter((each) => !each.recovered && each.severity !== "info").length;
  return [open === 0 ? "all recovered since" : `${count(open, "finding")} open, ${recovered} recovered`];
}

function failuresOf({ failedJobs, otherFailedJobs }: JobTotals, { failedMinions }: Counts): string {
  const failures = [
    failedMinions > 0 && `${count(failedMinions, "minion")} failed in ${count(failedJobs, "job")}`,
    failedMinions > 0 && otherFailedJobs > 0 && `${count(otherFailedJobs, "other job")} failed`,
    failedMinions === 0 && failedJobs + otherFailedJobs > 0 && `${count(failedJobs + otherFailedJobs, "job")} failed`,
  ];
  return failures.filter(Boolean).join(", ") || "no failures";
}

function troubleOf(totals: JobTotals, counts: Counts, findings: Finding[]): string[] {
  const { silentJobs, failedJobs, otherFailedJobs } = totals;
  const { silentMinions, warnings, jobs } = counts;
  const silent =
    silentMinions > 0 ? `${count(silentMinions, "minion")} silent in ${count(silentJobs, "job")}` : "none silent";
  const others = findings.filter((finding) => finding.severity === "error" && finding.jobs.length === 0).length;
  const isInJobs = silentMinions + failedJobs + otherFailedJobs > 0;
  // Where the errors lie outside the jobs, "none silent, no failures" would read as an all-clear.
  return [
    ...(isInJobs || (jobs > 0 && others === 0) ? [silent, failuresOf(totals, counts)] : []),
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

const unreadIn = ({ omissions = [] }: Input): string =>
  `${count(omissions.length, "file")} ${omissions.some(({ partly }) => partly) ? "not read in full" : "unread"}`;

/** A headline with more to say than this only counts what is open. */
const MOST_CLAUSES = 3;

function openIn(findings: Finding[], { recovered = 0 }: Counts, { leftOut }: Scope): string {
  const open = ["error", "warning"].flatMap((kind) => {
    const { length } = findings.filter((each) => each.severity === kind && !each.recovered);
    return length > 0 ? count(length, kind) : [];
  });
  const over = recovered > 0 ? `, ${recovered} recovered${leftOut === undefined ? "" : " and left out"}` : "";
  return `${open.join(" and ") || "nothing"} open${over}`;
}

/** What stands between the input and "nothing wrong". */
function doubtsOf(
  totals: JobTotals,
  { jobs, unfinishedJobs, outcomes }: Counts,
  input: Input,
  isNarrowed: boolean,
): string[] {
  const unclear = outcomes.returned + totals.unclearRunners;
  const omitted = new Set(input.omissions?.map(({ file }) => file));
  const damaged = input.problemCount - input.problems.filter(({ file }) => omitted.has(file)).length;
  const doubts = [
    jobs === 0 && (isNarrowed ? "no job passes the filters" : "the input holds no job, and no known error"),
    unfinishedJobs > 0 && `${count(unfinishedJobs, "job")} unfinished`,
    unclear > 0 && `the input does not show how ${count(unclear, "return")} went`,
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
  scope: Scope,
): [Assessment, string] {
  const { unfinishedJobs, errors, warnings, silentMinions } = counts;
  const recovery = recoveryIn(counts, findings, scope);
  const gaps = [...scope.ruleErrors.map(({ code }) => `the rule ${code} broke`), ...scope.unmatched];
  if (errors + warnings > 0) {
    const unfinished = unfinishedJobs > 0 ? [`${count(unfinishedJobs, "job")} unfinished`] : [];
    const trouble = troubleOf(totals, counts, findings);
    const unread = (input.omissions?.length ?? 0) > 1 ? [unreadIn(input)] : omissionsIn(input);
    const isLong = trouble.length > MOST_CLAUSES && findings.length > MOST_CLAUSES;
    const parts = isLong
      ? [openIn(findings, counts, scope), ...unread]
      : [[...trouble, ...unfinished, ...unread].join(", "), ...recovery];
    return ["problems", [...parts, ...stalenessIn(counts), ...gaps].join("; ")];
  }
  const hidden =
    silentMinions + totals.failedJobs + totals.otherFailedJobs > 0
      ? `${troubleOf(totals, counts, []).join(", ")}${scope.ruleErrors.length > 0 ? "" : "; all of it is ignored"}`
      : undefined;
  const doubts = [
    ...gaps,
    ...stalenessIn(counts),
    ...doubtsOf(totals, counts, input, scope.narrowsJobs || scope.narrowsRows),
  ];
  if (doubts.length === 0 && !hidden && scope.hasComplaint && findings.length === 0 && holdsPrintedOutput(input.forms))
    doubts.push(ONLY_COMPLAINT);
  if (doubts.length > 0)
    return ["inconclusive", [hidden, `cannot tell (${doubts.join("; ")})`, ...recovery].filter(Boolean).join("; ")];
  if (scope.leftOut) return ["healthy", [hidden ?? "nothing open", ...recovery].join("; ")];
  // The trouble that somebody writes of may lie in a run that they did not paste.
  const isPartOfText = holdsPrintedOutput(input.forms) && input.skippedLines > 0;
  return ["healthy", hidden ?? (isPartOfText ? "Salt reports no failure in the output shown" : "nothing wrong")];
}

export function summaryOf(
  totals: JobTotals,
  minions: Minion[],
  findings: Finding[],
  input: Input,
  scope: Scope,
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
    recovered: scope.leftOut ?? findings.filter(({ recovered }) => recovered).length,
    ...timesOf(input, scope),
  };
  const isTimed = input.from && input.to && !scope.narrowsJobs && !holdsPrintedOutput(input.forms);
  const seconds = isTimed ? (Date.parse(input.to as string) - Date.parse(input.from as string)) / 1000 : 0;
  const where = counts.minions > 0 ? ` on ${count(counts.minions, "minion")}` : "";
  const jobs = counts.jobs === 0 ? "No jobs" : count(counts.jobs, "job") + where;
  const extent = `${jobs}${seconds >= 0.01 ? ` in ${formatDuration(seconds)}` : ""}`;
  const [assessment, headline] = assess(totals, counts, findings, input, scope);
  return { verdict: `${extent}: ${headline}`, extent, headline, assessment, ...counts };
}
