import type { RuleContext } from "../diagnose/context.js";
import { subjectOf } from "../diagnose/failures.js";
import { firstPublishedReturn } from "../diagnose/recovery.js";
import { callOf, workOf } from "../diagnose/reruns.js";
import { findingId, type Occurrence } from "../diagnose/rule.js";
import type { Failure } from "../salt/failure.js";
import { commandsOfState } from "../salt/secrets/command-line.js";
import { maskSecrets, quoteTypedCommand } from "../salt/secrets.js";
import { parseStamp } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Baseline } from "./options.js";
import type { Finding, FixedFinding } from "./types.js";

const MOST_HOSTS = 20;

type Earlier = Baseline["findings"][number];

/** Its id, and those that its error gets today. Earlier releases told errors apart by their request ids and tokens. */
function idsOf(
  context: RuleContext,
  { id, code, error, minions, jobs = [] }: Earlier,
  funs: Map<string, string | null>,
): string[] {
  if (!error) return [id];
  const failure = {
    ...error,
    message: maskSecrets(error.message),
    source: error.source && maskSecrets(error.source),
  } as Failure;
  const fun = funs.get(jobs[0] ?? "") ?? undefined;
  // Earlier releases also showed the whole of a command line that was a state's ID.
  const isCommand = commandsOfState(failure.fun, failure.stateId, failure.stateId).length > 0;
  const failures = isCommand ? [failure, { ...failure, stateId: quoteTypedCommand(failure.stateId ?? "") }] : [failure];
  const hosts = minions.length > 0 ? minions.slice(0, MOST_HOSTS).map((each) => ({ id: each })) : [undefined];
  return [id, ...failures.flatMap((each) => hosts.map((host) => `${code}:${subjectOf(context, each, fun, host)}`))];
}

/** Tells whether what a finding of the baseline was about has since been seen to work, for real, on all its minions. */
function verifier(context: RuleContext, { jobs = [] }: Baseline): (finding: Earlier) => boolean {
  const earlier = new Map(jobs.map((job) => [job.key, job]));
  const reruns = groupBy(context.jobs, (job) => workOf(job.fun, job.sls));
  return ({ minions, jobs: keys = [], last, error }) => {
    const after = parseStamp(last?.replace(/Z$/, "") ?? "") ?? 0;
    const failed = keys.flatMap((key) => earlier.get(key) ?? []);
    const hasWorked = (index: number): boolean =>
      failed.some(({ key, fun, sls, dryRun }) => {
        const own = context.facts.jobs.get(key);
        // A report has no arguments, so a command counts as the same only where this capture holds the failed job too.
        const isSame = (call: string | undefined): boolean => (own ? call === callOf(own) : workOf(fun, sls) !== fun);
        return (reruns.get(workOf(fun, sls)) ?? []).some(
          (job) =>
            job.start.at > after &&
            (dryRun || !job.call?.isDryRun) &&
            isSame(callOf(job)) &&
            job.replies.replyOf(index) === "succeeded",
        );
      });
    const isWell = (id: string): boolean => {
      const minion = context.facts.findMinion(id);
      return (
        minion !== undefined &&
        (error
          ? hasWorked(minion.index)
          : failed.length > 0 && firstPublishedReturn(context, minion, after) !== undefined)
      );
    };
    return minions.length > 0 && minions.every(isWell);
  };
}

/**
 * Marks each finding as new or ongoing, and gives the baseline's findings that are gone.
 * `present` has every occurrence of the time asked about, shown or not, since one that a filter hides is not fixed.
 */
export function compareWithBaseline(
  context: RuleContext,
  baseline: Baseline,
  findings: Finding[],
  present: Occurrence[],
): FixedFinding[] {
  const funs = new Map(baseline.jobs?.map(({ key, fun }) => [key, fun]));
  const earlier = baseline.findings.map((finding) => ({ finding, ids: idsOf(context, finding, funs) }));
  const before = new Set(earlier.flatMap(({ ids }) => ids));
  const now = new Set([...present.map(findingId), ...findings.map(({ id }) => id)]);
  for (const finding of findings) finding.change = before.has(finding.id) ? "ongoing" : "new";
  const isVerified = verifier(context, baseline);
  return earlier
    .filter(({ ids }) => !ids.some((id) => now.has(id)))
    .map(({ finding }) => {
      const { id, code, title, minions } = finding;
      return { id, code, title, minions, verified: isVerified(finding) };
    });
}
