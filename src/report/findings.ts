import type { Facts } from "../correlate/facts.js";
import type { Job } from "../correlate/job.js";
import { type Citation, CONFIDENCES, type Step, type Strike } from "../diagnose/rule.js";
import { quoteCommand } from "../salt/shell.js";
import { compareText, groupBy } from "../salt/values.js";
import { type Locate, quoteOf, timeAt, timeOf } from "./marks.js";
import type { Evidence, Finding, Suggestion } from "./types.js";

export interface FindingContext {
  facts: Facts;
  locate: Locate;
  /** The number of jobs in which this minion was expected. */
  jobsOf(minion: string): number;
}

const SEVERITIES = ["error", "warning", "info"];
const MORE_STRIKES_CITED = 2;

export const findingId = ({ rule, subject }: Strike): string => `${rule.code}:${subject}`;
export const timeOfStrike = ({ job, citation }: Strike): number => (job?.start ?? citation.mark).at;

/** The surest strike tells the story, and among equals the first. */
export function leadingStrike(strikes: Strike[]): Strike {
  const rank = (strike: Strike): number => CONFIDENCES.indexOf(strike.confidence);
  return strikes.reduce((best, strike) => (rank(strike) > rank(best) ? strike : best));
}

function suggestionOf({ command, note }: Step): Suggestion {
  return { command: command ? quoteCommand(command) : null, argv: command ?? null, note };
}

function evidenceOf({ facts, locate }: FindingContext, lead: Strike, strikes: Strike[], told: Citation[]): Evidence[] {
  const cited = new Map<string, Evidence & { place: number }>();
  const add = ({ mark, note }: Citation, minion: string | undefined, isExtra: boolean): void => {
    const position = locate(mark.place);
    const key = position.line === null && !isExtra ? `${mark.place} ${note}` : `${mark.place}`;
    const known = cited.get(key);
    if (!known)
      cited.set(key, { ...position, note, time: timeOf(mark), quote: quoteOf(facts, mark, minion), place: mark.place });
    else if (
      !isExtra &&
      !known.note.includes(note) &&
      !(note.startsWith("answered find_job") && known.note.includes("find_job"))
    )
      known.note += `; ${note}`;
  };
  for (const citation of told) add(citation, lead.minion, false);
  for (const strike of strikes.filter((each) => each !== lead).slice(-MORE_STRIKES_CITED))
    add(strike.citation, strike.minion, true);
  return [...cited.values()].sort((a, b) => a.place - b.place).map(({ place: _, ...evidence }) => evidence);
}

function recoveryOf(strikes: Strike[]): boolean | null {
  const latest = [...new Map(strikes.map((strike) => [strike.minion, strike])).values()];
  return latest.some((strike) => !strike.hasRecovered) ? null : latest.every((strike) => strike.hasRecovered?.());
}

function findingOf(context: FindingContext, id: string, unordered: Strike[]): Finding {
  const strikes = unordered.toSorted((a, b) => timeOfStrike(a) - timeOfStrike(b));
  const lead = leadingStrike(strikes);
  const advice = lead.advise();
  const minions = [...new Set(strikes.flatMap(({ minion }) => minion ?? []))].sort(compareText);
  const jobs = [...new Set(strikes.flatMap(({ job }): Job | Job[] => job ?? []))];
  const count = strikes.reduce((sum, { past }) => sum + (past?.count ?? 1), 0);
  const isAboutMinion = lead.subject === lead.minion && lead.rule.code !== "auth-storm";
  const chances = isAboutMinion
    ? context.jobsOf(lead.subject)
    : minions.length === 0
      ? count
      : jobs.reduce((sum, job) => sum + job.size, 0);
  const first = strikes.reduce(
    (earliest, strike) => Math.min(earliest, strike.past?.first.at ?? timeOfStrike(strike)),
    Number.POSITIVE_INFINITY,
  );
  return {
    id,
    code: lead.rule.code,
    severity: lead.rule.severity,
    title: advice.title,
    why: advice.why,
    confidence: lead.confidence,
    minions,
    jobs: jobs.map((job) => job.key),
    count,
    chances: Math.max(chances, count),
    first: timeAt(first),
    last: timeAt(timeOfStrike(strikes.at(-1) as Strike)),
    recovered: recoveryOf(strikes),
    evidence: evidenceOf(context, lead, strikes, advice.evidence),
    alsoFits: advice.alsoFits ?? [],
    check: advice.check.map(suggestionOf),
    fix: advice.fix.map(suggestionOf),
    ...(lead.failure && { error: lead.failure }),
  };
}

/** Worst first: errors before warnings, what goes on before what is over, and the widespread before the rare. */
function compareFindings(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(a.recovered === true) - Number(b.recovered === true) ||
    Number(b.code === "mass-silence") - Number(a.code === "mass-silence") ||
    b.count - a.count ||
    Number(a.minions.length === 0) - Number(b.minions.length === 0) ||
    compareText(a.first ?? "", b.first ?? "") ||
    compareText(a.id, b.id)
  );
}

/** Makes one finding of the strikes with one code and subject. Those about one minion follow its worst. */
export function findingsOf(context: FindingContext, strikes: Strike[]): Finding[] {
  const findings = [...groupBy(strikes, findingId)]
    .map(([id, group]) => findingOf(context, id, group))
    .sort(compareFindings);
  return [
    ...groupBy(findings, (finding) => (finding.minions.length === 1 ? finding.minions[0] : finding)).values(),
  ].flat();
}
