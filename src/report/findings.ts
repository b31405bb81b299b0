import { conclude } from "../diagnose/advice/conclusion.js";
import { type Suggestion as Advised, type Citation, CONFIDENCES, type SuspectAccount } from "../diagnose/advice.js";
import type { RuleContext } from "../diagnose/context.js";
import { sentences, someOf } from "../diagnose/phrases.js";
import { groupByFinding, type Occurrence } from "../diagnose/rule.js";
import type { Failure } from "../salt/errors/parsed-error.js";
import { quoteCommand } from "../salt/shell.js";
import { compareText, groupBy } from "../salt/values.js";
import { timeOfOccurrence } from "./finding-ids.js";
import { loopsAmong } from "./loops.js";
import { type Episode, outagesOf } from "./outages.js";
import { type Locate, quoteOf, timeAt, timeOf } from "./provenance.js";
import { type Ranked, rank, SEVERITIES } from "./ranking.js";
import type { ErrorDetails, Evidence, Finding, Outage, Suggestion, Suspect } from "./types.js";

export interface FindingContext {
  context: RuleContext;
  locate: Locate;
  /** The number of jobs in which this minion was expected. */
  jobsOf(minion: string): number;
  idOf(occurrence: Occurrence): string;
  /** The input holds printed output, so somebody is asking about it. */
  isTicket: boolean;
}

const MORE_CITED = 2;
const MOST_STATES_NAMED = 5;

/** The worst occurrence tells the story: one with a reason before one without, then the surest, then the first. */
export function leadingOccurrence(occurrences: Occurrence[]): Occurrence {
  const weigh = (occurrence: Occurrence): number =>
    CONFIDENCES.indexOf(occurrence.confidence) +
    (occurrence.reason ? 3 : 0) -
    6 * SEVERITIES.indexOf(occurrence.rule.severity);
  return occurrences.reduce((best, occurrence) => (weigh(occurrence) > weigh(best) ? occurrence : best));
}

function suggestionOf({ command, note }: Advised): Suggestion {
  return { command: command ? quoteCommand(command) : null, argv: command ?? null, note };
}

type Cited = Evidence & { place: number };

function evidenceOf(
  { context: { facts }, locate }: FindingContext,
  lead: Occurrence,
  occurrences: Occurrence[],
  told: Citation[],
): Cited[] {
  const cited = new Map<string, Cited>();
  const add = ({ provenance, note, mayRepeat }: Citation, minion: string | undefined, isExtra: boolean): void => {
    const position = locate(provenance.place);
    const key = position.line === null && !isExtra ? `${provenance.place} ${note}` : `${provenance.place}`;
    const known = cited.get(key);
    if (!known && note !== "")
      cited.set(key, {
        ...position,
        note,
        time: timeOf(provenance),
        quote: quoteOf(facts, provenance, minion),
        place: provenance.place,
      });
    else if (known && !isExtra && !mayRepeat && !known.note.includes(note)) known.note += `; ${note}`;
  };
  for (const citation of told) add(citation, lead.minion, false);
  for (const occurrence of occurrences.filter((each) => each !== lead).slice(-MORE_CITED))
    add(occurrence.citation, occurrence.minion, true);
  return [...cited.values()].sort((a, b) => a.place - b.place);
}

function suspectOf({ name, title, standing, evidence, check, fix }: SuspectAccount, cited: Cited[]): Suspect {
  const places = evidence.map(({ provenance }) => provenance.place);
  return {
    name,
    title,
    standing,
    evidence: cited.flatMap(({ place }, at) => (places.includes(place) ? at : [])),
    ...(check?.command && { check: quoteCommand(check.command) }),
    ...(check && { checkNote: check.note }),
    ...(fix.length > 0 && { fix: fix.map(suggestionOf) }),
  };
}

function recoveryOf(episodes: Episode[]): Pick<Finding, "recovered" | "recoveredAt" | "recoveredMinions"> {
  const open = episodes.filter(({ recovered }) => !recovered);
  if (open.length === 0)
    return { recovered: true, recoveredAt: timeAt(episodes.reduce((latest, { to }) => Math.max(latest, to), 0)) };
  const down = new Set(open.map(({ minion }) => minion));
  const well = new Set(episodes.flatMap(({ minion }) => (minion === undefined || down.has(minion) ? [] : minion)));
  return {
    recovered: open.some(({ recovered }) => recovered === false) ? false : null,
    ...(well.size > 0 && { recoveredMinions: [...well].sort(compareText) }),
  };
}

function detailsOf(failure: Failure): ErrorDetails {
  const { cause, message, detail, sls, line, source, reads, stateId, fun, followers, definedIn, lockedBy, exitCode } =
    failure;
  return { cause, message, detail, sls, line, source, reads, stateId, fun, followers, definedIn, lockedBy, exitCode };
}

function occurrencesIn(episodes: Episode[]): Occurrence[] {
  const all: Occurrence[] = [];
  for (const { occurrences } of episodes) for (const each of occurrences) all.push(each);
  return all.sort((a, b) => timeOfOccurrence(a) - timeOfOccurrence(b) || compareText(a.minion ?? "", b.minion ?? ""));
}

/** Counts all of these episodes. Those that still go on tell the story, since they are what a reader must act on. */
function accountOf(context: FindingContext, id: string, episodes: Episode[]): Outage {
  const occurrences = occurrencesIn(episodes);
  const open = episodes.filter(({ recovered }) => !recovered);
  const telling = open.length > 0 && open.length < episodes.length ? occurrencesIn(open) : occurrences;
  const lead = leadingOccurrence(telling);
  const advice = conclude(context.context, lead);
  const cited = evidenceOf(context, lead, telling, advice.evidence);
  const minions = [...new Set(episodes.map(({ minion }) => minion))].filter((id) => id !== undefined).sort(compareText);
  const jobs = [...new Set(occurrences.map(({ job }) => job))].filter((job) => job !== undefined);
  const count = occurrences.reduce((sum, { repeats }) => sum + (repeats?.count ?? 1), 0);
  const isAboutMinion = lead.rule.scope === "minion" && (lead.outcome !== undefined || jobs.length > 0);
  const chances = isAboutMinion
    ? context.jobsOf(lead.subject)
    : minions.length === 0
      ? count
      : jobs.reduce((sum, job) => sum + job.size, 0);
  const first = occurrences.reduce(
    (earliest, occurrence) => Math.min(earliest, occurrence.repeats?.first.at ?? timeOfOccurrence(occurrence)),
    Number.POSITIVE_INFINITY,
  );
  return {
    id,
    code: lead.rule.code,
    ...(lead.reason && { reason: lead.reason.name }),
    ...(advice.fault && { fault: advice.fault }),
    severity: lead.rule.severity,
    scope: lead.rule.scope,
    title: advice.title,
    why: advice.why,
    confidence: advice.confidence,
    minions,
    jobs: jobs.map((job) => job.key),
    count,
    chances: Math.max(chances, count),
    first: timeAt(first),
    last: timeAt(timeOfOccurrence(occurrences.at(-1) as Occurrence)),
    ...recoveryOf(episodes),
    evidence: cited.map(({ place: _, ...evidence }) => evidence),
    ...(advice.suspects.length > 0 && { suspects: advice.suspects.map((each) => suspectOf(each, cited)) }),
    ...(advice.places.length > 0 && { places: advice.places }),
    alsoFits: advice.alsoFits,
    check: advice.check.map(suggestionOf),
    fix: advice.fix.map(suggestionOf),
    ...(lead.failure && { error: detailsOf(lead.failure) }),
  };
}

function findingOf(context: FindingContext, id: string, occurrences: Occurrence[]): Finding {
  const outages = outagesOf(context.context, occurrences);
  const whole = accountOf(context, id, outages.flat());
  if (outages.length === 1) return whole;
  const earlier = accountOf(context, id, outages.slice(0, -1).flat());
  const latest = accountOf(context, id, outages.at(-1) as Episode[]);
  return { ...whole, outages: { count: outages.length, earlier, latest } };
}

interface Made extends Ranked {
  occurrences: Occurrence[];
}

function make(context: FindingContext, occurrences: Occurrence[]): Made {
  return {
    finding: findingOf(context, context.idOf(occurrences[0] as Occurrence), occurrences),
    lead: leadingOccurrence(occurrences),
    firstJobAt: occurrences.reduce(
      (first, { job }) => Math.min(first, job?.start.at ?? first),
      Number.POSITIVE_INFINITY,
    ),
    occurrences,
  };
}

/** The states of one loop are one finding, in which each return counts once. */
function merge(context: FindingContext, loop: Made[]): Made {
  if (loop.length === 1) return loop[0] as Made;
  const all = loop.flatMap(({ occurrences }) => occurrences);
  const byReturn = groupBy(all, (each) => (each.job ? `${each.job.key} ${each.minion}` : each));
  const made = make(
    context,
    [...byReturn.values()].map(([first]) => first as Occurrence),
  );
  const { finding } = made;
  const others = new Set(loop.flatMap((each) => each.finding.error?.stateId ?? []));
  others.delete(finding.error?.stateId ?? "");
  if (others.size > 0)
    finding.why = sentences(finding.why, `The same goes for ${someOf([...others], MOST_STATES_NAMED)}.`);
  return { ...made, occurrences: all };
}

/** Makes one finding of the occurrences with one code and subject, and ranks the findings. */
export function findingsOf(context: FindingContext, occurrences: Occurrence[]): Finding[] {
  const each = groupByFinding(occurrences).map((group) => make(context, group));
  const made = loopsAmong(each).map((loop) => merge(context, loop));
  const ids = new Map(each.map(({ finding }) => [finding.id, finding.id]));
  for (const { finding, occurrences } of made.length < each.length ? made : [])
    for (const occurrence of occurrences) ids.set(context.idOf(occurrence), finding.id);
  for (const { finding, occurrences } of made) {
    const cause = occurrences.every(({ causedBy }) => causedBy) ? occurrences.at(-1)?.causedBy : undefined;
    const id = cause && ids.get(context.idOf(cause));
    if (id === undefined || id === finding.id) continue;
    finding.causedBy = id;
    // The place to edit is the cause's.
    delete finding.places;
  }
  return rank(made, context.isTicket);
}
