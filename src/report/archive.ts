import { conclude } from "../diagnose/advice/conclusion.js";
import type { Advice } from "../diagnose/advice.js";
import type { RuleContext } from "../diagnose/context.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { findingKey, type Occurrence } from "../diagnose/rule.js";
import { lostEvidence, unknown } from "../diagnose/rules/unknown.js";
import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import { timeOfOccurrence } from "./finding-ids.js";
import { leadingOccurrence } from "./findings.js";
import { type Episode, episodesOf } from "./outages.js";
import { bounded } from "./overflow.js";
import { countOutcome, emptyTally, JobTotals, type MinionTally, visitOutcomes } from "./tally.js";

const MOST_OCCURRENCES = 20_000;

export const keyOf = (occurrence: Occurrence): string => `${findingKey(occurrence)} ${occurrence.minion}`;

/** Made apart from the occurrence, so that the closure holds on to nothing of its diagnosis. */
const fixed = (advice: Advice) => (): Advice => advice;

/**
 * What remains of the jobs that an endless input has dropped: counts, and for each finding and minion one occurrence
 * for its latest episode and one for all the earlier ones.
 */
export class Archive {
  readonly totals = new JobTotals();
  readonly minions = new Map<string, MinionTally>();
  /** The rules that threw while jobs were dropped, whose findings on those jobs are lost for good. */
  readonly ruleErrors = new Map<string, string>();
  /** `sample` is the key of a job with the same silence that is still kept, and so can still be judged afresh. */
  private kept: { occurrence: Occurrence; sample: string | undefined }[] = [];

  /** A dropped silence keeps its cause only while its sample, judged with all the later evidence, still has it. */
  occurrencesIn({ context: { facts }, awaited }: Diagnosis): Occurrence[] {
    return this.kept.map(({ occurrence, sample }) => {
      const [job, minion] = [facts.jobs.get(sample ?? ""), facts.findMinion(occurrence.minion ?? "")];
      const cause = job && minion && awaited.get(job)?.get(minion)?.cause;
      const isOwnSilence = occurrence.outcome?.status === "silent" && occurrence.rule.scope === "minion";
      if (!minion || !isOwnSilence || cause === occurrence.outcome?.cause) return occurrence;
      const outcome = { status: "silent" as const, cause: unknown.code };
      const advise = fixed(lostEvidence(minion, [occurrence.citation]));
      return {
        ...occurrence,
        rule: unknown,
        subject: minion.id,
        outcome,
        confidence: "low",
        reason: undefined,
        conclusion: undefined,
        advise,
      };
    });
  }

  /** Takes in jobs that are about to be dropped. `samples` has the sample job for each key of a silence. */
  add(diagnosis: Diagnosis, jobs: Job[], samples: Map<string, Job>): void {
    const { context } = diagnosis;
    for (const job of jobs) {
      const counts = visitOutcomes(diagnosis, job, (index, status) => {
        const { id } = context.facts.minionAt(index);
        const tally = this.minions.get(id) ?? emptyTally();
        this.minions.set(id, tally);
        countOutcome(tally, status, job.start.at);
      });
      this.totals.add(job, counts);
    }
    const dropped = new Set<Job | undefined>(jobs);
    const all = [...this.occurrencesIn(diagnosis), ...diagnosis.occurrences.filter(({ job }) => dropped.has(job))];
    const merged = [...groupBy(bounded(all), keyOf)].flatMap(([key, group]) => {
      const episodes = episodesOf(context, group);
      return [episodes.slice(0, -1), episodes.slice(-1)]
        .filter((part) => part.length > 0)
        .map((part) => ({ occurrence: merge(context, part), sample: samples.get(key)?.key }));
    });
    merged.sort((a, b) => timeOfOccurrence(a.occurrence) - timeOfOccurrence(b.occurrence));
    this.kept = merged.slice(-MOST_OCCURRENCES);
    for (const [code, message] of context.ruleErrors.byCode) this.ruleErrors.set(code, message);
  }

  /** Takes in the findings that belong to no job, and that could no longer be made from what was left after a drop. */
  addVanished({ context, occurrences }: Diagnosis, after: Diagnosis): void {
    const remaining = new Set(after.occurrences.map(keyOf));
    const vanished = occurrences.filter((each) => !each.job && !remaining.has(keyOf(each)));
    for (const group of groupBy(vanished, keyOf).values())
      this.kept.push({ occurrence: merge(context, episodesOf(context, group)), sample: undefined });
  }
}

function merge(context: RuleContext, episodes: Episode[]): Occurrence {
  const group = episodes.flatMap(({ occurrences }) => occurrences);
  const { recovered, to } = episodes.at(-1) as Episode;
  const lead = leadingOccurrence(group);
  const { rule, subject, minion, outcome, confidence, failure, message, reason } = lead;
  const conclusion = conclude(context, lead);
  const [first, { citation, recovery }] = [group[0] as Occurrence, group.at(-1) as Occurrence];
  const repeats = {
    count: group.reduce((sum, each) => sum + (each.repeats?.count ?? 1), 0),
    first: first.repeats?.first ?? first.job?.start ?? first.citation.provenance,
  };
  // What showed the recovery may be dropped too.
  const settled = recovered ? { by: "already" as const, at: to } : recovery;
  return {
    rule,
    subject,
    minion,
    outcome,
    confidence,
    failure,
    message,
    reason,
    citation,
    repeats,
    recovery: settled,
    advise: fixed({ ...conclusion, suspects: undefined }),
    conclusion,
  };
}
