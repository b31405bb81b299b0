import type { JoinedFacts } from "../correlate/joins.js";
import { MINUTE } from "../salt/time.js";
import { LIFE } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Episode } from "../store/messages.js";
import type { Minion } from "../store/minion.js";
import type { Advice, Confidence } from "./advice.js";
import { type AwaitedStatus, awaitedStatuses } from "./awaited.js";
import { type Batch, batchesOf } from "./batches.js";
import { SILENCE_RULES, SURVEY_RULES } from "./catalog.js";
import { masterLog } from "./commands.js";
import { type DiagnosisOptions, RuleContext } from "./context.js";
import { failureOccurrences, unplacedFailure } from "./failures.js";
import { withMessages } from "./messages.js";
import { type OrchestrationStep, orchestrationsOf } from "./orchestrations.js";
import { asOverdue } from "./overdue.js";
import { jobLabel, jobName } from "./phrases.js";
import type { Recovery } from "./recovery.js";
import type { Occurrence, SilenceRule } from "./rule.js";
import { massSilenceOf, type SilentOccurrence } from "./rules/mass-silence.js";
import { MasterFaults } from "./rules/master-fault.js";
import { unknown } from "./rules/unknown.js";
import type { Silence } from "./silence.js";

export interface Diagnosis {
  context: RuleContext;
  /** How each minion without a return stands. Those with one speak for themselves. */
  awaited: Map<Job, Map<Minion, AwaitedStatus>>;
  occurrences: Occurrence[];
  batches: Batch[];
  orchestrations: Map<Job, OrchestrationStep[]>;
}

/** Commands in one paste follow one another within minutes. */
const NEARBY = 10 * MINUTE;

/** Printed output has no probes, so only answers on both sides of a silence show that the minion was up. */
function markAnswersAround(silences: Silence[]): void {
  const downSince = new Set<string>();
  const stretchOf = ({ minion, published }: Silence): string =>
    `${minion.index} ${minion.activity.lastUpTo(LIFE, published.at)?.at}`;
  const printed = silences.filter((silence) => silence.detail.gaveUp && silence.job.probes.length === 0);
  for (const silence of printed) if (silence.matchesByName) downSince.add(stretchOf(silence));
  for (const silence of printed) {
    const [before, after] = [
      silence.minion.activity.lastUpTo(LIFE, silence.published.at),
      silence.signAfter(silence.published),
    ];
    const isClose = before && after && (after.at - before.at < NEARBY || silence.job.jid === undefined);
    silence.isBetweenAnswers = isClose === true && after?.kind === "return" && !downSince.has(stretchOf(silence));
  }
}

function causeOf(silence: Silence): [SilenceRule, Confidence] {
  for (const rule of silence.hasLostEvidence ? [unknown] : SILENCE_RULES) {
    const confidence = rule.fits(silence);
    if (confidence) return [rule, confidence];
  }
  throw new Error("the last rule of silence must fit every case");
}

function recoveryOf({ recoversBy }: SilenceRule, { answers, published, reason }: Silence): Recovery {
  if (recoversBy === "nothing") return { by: "nothing" };
  if (recoversBy === "refresh-if-up" && answers.notRunning) return { by: "refresh", after: published.at };
  const lastMissed = reason?.sighting.timing === "guess" ? 0 : (reason?.sighting.at ?? 0);
  return { by: "published-job", after: Math.max(published.at, lastMissed) };
}

function withMasterFirst(advice: Advice, { size }: Job): Advice {
  const why = `${advice.why} None of the job's ${size} minions answered, so look at the master and its network first.`;
  return { ...advice, why, check: [masterLog("on the master: a restart, a new key, or overload"), ...advice.check] };
}

function silenceOccurrence(silence: Silence, batch: Batch | undefined): SilentOccurrence {
  const [rule, fit] = causeOf(silence);
  // A sure cause has evidence of its own, such as the master's records.
  const mayBeSlow = silence.isOnlyOverdue && fit !== "high";
  const confidence = mayBeSlow ? "low" : fit;
  const { job, minion, published } = silence;
  const advise = (): Advice => {
    const own = mayBeSlow ? asOverdue(rule.advise(silence), silence) : rule.advise(silence);
    const advice =
      isUnexplained && job.answered === 0 && job.size > 1 && !silence.provedUp && !silence.worked && !mayBeSlow
        ? withMasterFirst(own, job)
        : own;
    const wave = batch?.waves[0];
    return wave
      ? { ...advice, why: `${advice.why} It missed a batch's opening ping, so ${jobLabel(wave)} was never sent to it.` }
      : advice;
  };
  const citation = {
    sighting: silence.detail.gaveUp?.sighting ?? published,
    note: `${minion.id} was silent in ${jobName(job)}`,
  };
  const outcome = { status: "silent" as const, cause: rule.code };
  const recovery = recoveryOf(rule, silence);
  const isUnexplained = rule.isUnexplained?.(silence, fit) === true;
  const reason = rule.reasonOf?.(silence);
  const logsMayExplain = isUnexplained || reason !== undefined || (!silence.provedUp && !silence.kill);
  return {
    occurrence: {
      rule,
      subject: minion.id,
      minion: minion.id,
      job,
      outcome,
      confidence,
      citation,
      advise,
      recovery,
      reason,
      logsMayExplain,
    },
    silence,
    isUnexplained,
  };
}

function failuresIn(context: RuleContext, job: Job, awaited: Map<Minion, AwaitedStatus> | undefined): Occurrence[] {
  const own = job.runner?.returned;
  if (own) return failureOccurrences(context, job, undefined, own.result, own.sighting);
  const occurrences = [...(job.details ?? [])].flatMap(([index, { result, quote, log }]) => {
    if (result?.outcome !== "failed") return [];
    const [minion, row] = [context.facts.minionAt(index), job.replies.get(index)];
    const logged = awaited?.get(minion)?.status === "failed" ? log?.returning : undefined;
    const sighting = row?.reply === "failed" ? { ...row, quote } : logged;
    return sighting ? failureOccurrences(context, job, minion, result, sighting) : [];
  });
  const errorExit = occurrences.length === 0 ? job.unplacedError : undefined;
  return errorExit ? [unplacedFailure(job, errorExit)] : occurrences;
}

/** A pure function of the facts and their clock. It changes nothing, and may be run as often as needed. */
export function diagnose(facts: JoinedFacts, options: DiagnosisOptions): Diagnosis {
  const context = new RuleContext(facts, options);
  const awaited = awaitedStatuses(context);
  const batches = batchesOf(context);
  const batchOfPing = new Map(batches.map((batch) => [batch.ping, batch]));
  const silentIn = (job: Job): AwaitedStatus[] =>
    [...(awaited.get(job)?.values() ?? [])].filter(({ status }) => status === "silent");
  const silences = context.jobs.flatMap((job) => silentIn(job).map(({ silence }) => silence));
  markAnswersAround(silences);
  const master = new MasterFaults(context, silences);
  const occurrences = context.jobs.flatMap((job) => {
    const silent = silentIn(job).map((waiting) => {
      const found = silenceOccurrence(waiting.silence, batchOfPing.get(job));
      const occurrence = found.isUnexplained ? master.blame(waiting.silence, found.occurrence) : found.occurrence;
      waiting.cause = occurrence.rule.code;
      return { ...found, occurrence, isUnexplained: found.isUnexplained && occurrence === found.occurrence };
    });
    return [...massSilenceOf(job, silent), ...failuresIn(context, job, awaited.get(job))];
  });
  const surveyed = SURVEY_RULES.flatMap((rule) => rule.survey(context));
  const used = new Set<Episode>();
  return {
    context,
    awaited,
    occurrences: withMessages(context, master.absorb(occurrences.concat(surveyed), used), used),
    batches,
    orchestrations: orchestrationsOf(context),
  };
}
