import type { RuleContext } from "../diagnose/context.js";
import { firstPublishedReturn } from "../diagnose/recovery.js";
import { callOf, workOf } from "../diagnose/reruns.js";
import { groupByFinding, type Occurrence } from "../diagnose/rule.js";
import type { Provenance } from "../input/observation.js";
import { holdsLine } from "../salt/errors/identity.js";
import type { ParsedError } from "../salt/errors/parsed-error.js";
import { parseStamp } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import { baseIdOf } from "./finding-ids.js";
import type { Baseline } from "./options.js";
import { type StoredFinding, storedFindingsOf } from "./stored-findings.js";
import type { Finding, FixedFinding } from "./types.js";

type Earlier = Baseline["findings"][number];

/** One thing can fail in several ways, and a new error must not pass for an old one. */
function isError({ finding: { reason }, lines }: StoredFinding, error: ParsedError | undefined): boolean {
  if (!lines || (reason !== undefined && reason === error?.reason?.name)) return true;
  return error !== undefined && lines.some((line) => line !== "" && holdsLine(error, line));
}

function isOf(stored: StoredFinding, occurrence: Occurrence): boolean {
  const hasSubject = stored.baseIds.length > 0 ? stored.baseIds.includes(baseIdOf(occurrence)) : occurrence.message;
  return Boolean(hasSubject) && isError(stored, occurrence.failure ?? occurrence.message);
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
  idOf: (occurrence: Occurrence) => string,
  isInTime: (provenance: Provenance) => boolean,
): FixedFinding[] {
  const leads = groupByFinding(present).map(([first]) => first as Occurrence);
  const bySubject = groupBy(leads, baseIdOf);
  const loose = leads.filter(({ message }) => message);
  const messages = context.facts.messages.episodes
    .map(({ message }) => message)
    .filter(({ provenance }) => isInTime(provenance));
  const ongoing = new Set<string>();
  const gone = storedFindingsOf(baseline).filter((stored) => {
    const { baseIds, finding } = stored;
    const same = (baseIds.length > 0 ? baseIds.flatMap((id) => bySubject.get(id) ?? []) : loose).filter((each) =>
      isOf(stored, each),
    );
    for (const id of same.length > 0 || stored.lines ? same.map(idOf) : [finding.id]) ongoing.add(id);
    // A logged error that is still there is not fixed, though it may now be told as part of another finding.
    const isLogged =
      /^(?:logged|printed)-error$/.test(finding.code) &&
      messages.some((each) =>
        finding.reason ? each.reason?.name === finding.reason && finding.minions.length === 0 : isError(stored, each),
      );
    const isImported =
      stored.lines !== undefined && leads.some(({ failure }) => failure?.file && isError(stored, failure));
    return (
      same.length === 0 &&
      !isImported &&
      !isLogged &&
      (stored.lines !== undefined || !findings.some(({ id }) => id === finding.id))
    );
  });
  for (const finding of findings) finding.change = ongoing.has(finding.id) ? "ongoing" : "new";
  const isVerified = verifier(context, baseline);
  return gone.map(({ finding }) => {
    const { id, code, title, minions } = finding;
    return { id, code, title, minions, verified: isVerified(finding) };
  });
}
