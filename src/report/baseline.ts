import { callOf, type RuleContext, workOf } from "../diagnose/context.js";
import { hasReturnedPublished } from "../diagnose/recovery.js";
import { findingId, type Occurrence } from "../diagnose/rule.js";
import { parseStamp } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Baseline } from "./options.js";
import type { Finding, FixedFinding } from "./types.js";

/** The ids by which a baseline may know it. Earlier releases told errors apart by their request ids. */
export function idsOf(occurrence: Occurrence): string[] {
  const former = occurrence.formerSubject?.();
  return [findingId(occurrence), ...(former === undefined ? [] : [`${occurrence.rule.code}:${former}`])];
}

/** Tells whether what a finding of the baseline was about has since been seen to work, for real, on all its minions. */
function verifier(context: RuleContext, { jobs = [] }: Baseline): (finding: Baseline["findings"][number]) => boolean {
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
        (error ? hasWorked(minion.index) : failed.length > 0 && hasReturnedPublished(context, minion, after))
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
  const before = new Set(baseline.findings.map(({ id }) => id));
  const ids = present.map(idsOf);
  const ongoing = new Set(ids.flatMap((own) => (own.some((id) => before.has(id)) ? own : [])));
  for (const finding of findings)
    finding.change = ongoing.has(finding.id) || before.has(finding.id) ? "ongoing" : "new";
  const isVerified = verifier(context, baseline);
  const shown = new Set(findings.map(({ id }) => id));
  return baseline.findings
    .filter(({ id }) => !ongoing.has(id) && !shown.has(id))
    .map((finding) => {
      const { id, code, title, minions } = finding;
      return { id, code, title, minions, verified: isVerified(finding) };
    });
}
