import type { JoinedFacts } from "../correlate/joins.js";
import type { Provenance } from "../input/observation.js";
import type { ReasonMatch } from "../salt/reasons/reason-match.js";
import { masterLog } from "../salt/reasons/steps.js";
import type { ReturnResult } from "../salt/returns.js";
import { MINUTE } from "../salt/time.js";
import { copyWith } from "../salt/values.js";
import { LIFE } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Episode } from "../store/messages.js";
import type { Minion } from "../store/minion.js";
import type { Advice, Confidence } from "./advice.js";
import { type AwaitedStatus, awaitedStatuses } from "./awaited.js";
import { type Batch, batchesOf } from "./batches.js";
import { SILENCE_RULES, SURVEY_RULES } from "./catalog.js";
import { type DiagnosisOptions, RuleContext } from "./context.js";
import { linkEffects } from "./effects.js";
import { failureOccurrences, unplacedFailure } from "./failures.js";
import { withLeftModule } from "./left-modules.js";
import { withMessages } from "./messages.js";
import { type OrchestrationStep, orchestrationsOf } from "./orchestrations.js";
import { asOverdue } from "./overdue.js";
import { jobLabel, jobName } from "./phrases.js";
import { isOnlyPrinted } from "./printed-silence.js";
import type { Recovery } from "./recovery.js";
import { findingKey, type Occurrence, type SilenceRule } from "./rule.js";
import { loggedError } from "./rules/logged-error.js";
import { massSilence, massSilenceOf, type SilentOccurrence } from "./rules/mass-silence.js";
import { MasterFaults, masterFault } from "./rules/master-fault.js";
import { unknown } from "./rules/unknown.js";
import type { Silence } from "./silence.js";

export interface Diagnosis {
  context: RuleContext;
  /** How each minion without a return stands. Those with one speak for themselves. */
  awaited: Map<Job, Map<Minion, AwaitedStatus>>;
  occurrences: Occurrence[];
  batches: Batch[];
  orchestrations: Map<Job, OrchestrationStep[]>;
  /** The errors in a window of time that have no occurrence there, because something outside it stands for them. */
  errorsOnlyIn(window: TimeWindow): Occurrence[];
}

export interface TimeWindow {
  showsTime(from: number, to: number): boolean;
  isInTime(occurrence: Occurrence): boolean;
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

interface Cause {
  rule: SilenceRule;
  fit: Confidence;
  isUnexplained: boolean;
  reason?: ReasonMatch;
}

function causeBy(rule: SilenceRule, silence: Silence): Cause | null {
  const fit = rule.fits(silence);
  if (!fit) return null;
  return { rule, fit, isUnexplained: rule.isUnexplained?.(silence, fit) === true, reason: rule.reasonOf?.(silence) };
}

function causeOf({ ruleErrors }: RuleContext, silence: Silence): Cause {
  for (const rule of silence.hasLostEvidence ? [unknown] : SILENCE_RULES) {
    const cause = ruleErrors.attempt(rule.code, () => causeBy(rule, silence));
    if (cause) return cause;
    // The rule threw. Each later one takes for granted that it did not fit, and might name a wrong cause.
    if (cause === undefined) break;
  }
  return { rule: unknown, fit: "low", isUnexplained: true };
}

function recoveryOf({ recoversBy }: SilenceRule, { answers, published, reason }: Silence): Recovery {
  if (recoversBy === "nothing") return { by: "nothing" };
  if (recoversBy === "refresh-if-up" && answers.notRunning) return { by: "refresh", after: published.at };
  const lastMissed = reason?.provenance.timing === "guess" ? 0 : (reason?.provenance.at ?? 0);
  return { by: "published-job", after: Math.max(published.at, lastMissed) };
}

/** A sure cause has evidence of its own, such as the master's records. */
const mayBeSlow = (silence: Silence, fit: Confidence): boolean => silence.isOnlyOverdue && fit !== "high";

function withMasterFirst(advice: Advice, { size }: Job): Advice {
  const why = `${advice.why} None of the job's ${size} minions answered, so look at the master and its network first.`;
  return { ...advice, why, check: [masterLog("a restart, a new key, or overload"), ...advice.check] };
}

function silenceAdvice(silence: Silence, rule: SilenceRule, fit: Confidence, batch: Batch | undefined): Advice {
  const { job } = silence;
  const isEveryone = job.answered === 0 && job.size > 1 && !silence.provedUp && !silence.worked;
  let advice = rule.advise(silence);
  if (mayBeSlow(silence, fit)) advice = asOverdue(advice, silence);
  else if (isEveryone && !isOnlyPrinted(silence) && rule.isUnexplained?.(silence, fit))
    advice = withMasterFirst(advice, job);
  const wave = batch?.waves[0];
  return wave
    ? { ...advice, remarks: `It missed a batch's opening ping, so ${jobLabel(wave)} was never sent to it.` }
    : advice;
}

/** The occurrences of one job's silences. It notes each one's cause in its status. */
function silencesIn(
  context: RuleContext,
  job: Job,
  statuses: AwaitedStatus[],
  batch: Batch | undefined,
  master: MasterFaults | undefined,
): Occurrence[] {
  const { ruleErrors } = context;
  const wasSilent = ` was silent in ${jobName(job)}`;
  const silent = statuses.map((waiting): SilentOccurrence => {
    const { silence } = waiting;
    const { minion, published, detail } = silence;
    const { rule, fit, isUnexplained, reason } = causeOf(context, silence);
    const own: Occurrence = {
      rule,
      subject: minion.id,
      minion: minion.id,
      job,
      outcome: { status: "silent", cause: rule.code },
      confidence: mayBeSlow(silence, fit) ? "low" : fit,
      citation: { provenance: detail.gaveUp?.provenance ?? published, note: minion.id + wasSilent },
      advise: () => silenceAdvice(silence, rule, fit, batch),
      recovery: recoveryOf(rule, silence),
      reason,
      logsMayExplain: isUnexplained || reason !== undefined || (!silence.provedUp && !silence.kill),
    };
    const occurrence =
      (isUnexplained && ruleErrors.attempt(masterFault.code, () => master?.blame(silence, own))) || own;
    own.recovery = rule.recoveryOf?.(silence) ?? own.recovery;
    waiting.cause = occurrence.rule.code;
    return { occurrence, silence, isUnexplained: isUnexplained && occurrence === own };
  });
  return (
    ruleErrors.attempt(massSilence.code, () => massSilenceOf(job, silent)) ?? silent.map(({ occurrence }) => occurrence)
  );
}

function failuresIn(context: RuleContext, job: Job, awaited: Map<Minion, AwaitedStatus> | undefined): Occurrence[] {
  const failuresOf = (minion: Minion | undefined, result: ReturnResult, provenance: Provenance): Occurrence[] =>
    context.ruleErrors.attempt(result.failures[0]?.cause ?? "exception", () =>
      failureOccurrences(context, job, minion, result, provenance),
    ) ?? [];
  const own = job.runner?.returned;
  if (own) return failuresOf(undefined, own.result, own.provenance);
  const occurrences: Occurrence[] = [];
  job.details?.forEach(({ result, quote, log }, index) => {
    if (result?.outcome !== "failed") return;
    const [minion, row] = [context.facts.minionAt(index), job.replies.get(index)];
    const logged = awaited?.get(minion)?.status === "failed" ? log?.returning : undefined;
    const provenance = row?.reply === "failed" ? { ...row, quote } : logged;
    if (provenance) occurrences.push(...failuresOf(minion, result, provenance));
  });
  const errorExit = occurrences.length === 0 ? job.unplacedError : undefined;
  return errorExit ? [unplacedFailure(job, errorExit)] : occurrences;
}

const withLogs = (context: RuleContext, found: Occurrence[], used: Set<Episode>): Occurrence[] =>
  (context.ruleErrors.attempt(loggedError.code, () => withMessages(context, found, new Set(used))) ?? found).map(
    (each) => withLeftModule(context, each),
  );

/** Weighs the messages again as if the window held all that went wrong, so that nothing outside it can stand for one. */
function errorsIn(window: TimeWindow, context: RuleContext, found: Occurrence[], ofMaster: Set<Episode>): Occurrence[] {
  const { facts } = context;
  const episodes = facts.messages.episodes.filter(
    ({ message, last }) => last.timing === "guess" || window.showsTime(message.provenance.at, last.at),
  );
  const narrowed = copyWith(context, { facts: copyWith(facts, { messages: copyWith(facts.messages, { episodes }) }) });
  const shown = found.filter((each) => window.isInTime(each));
  const showsMaster = shown.some(({ rule }) => rule.scope === "fleet");
  return withLogs(narrowed, shown, showsMaster ? ofMaster : new Set());
}

/** A pure function of the facts and their clock. It changes nothing, and may be run as often as needed. */
export function diagnose(facts: JoinedFacts, options: DiagnosisOptions): Diagnosis {
  const context = new RuleContext(facts, options);
  const awaited = awaitedStatuses(context);
  const batches = batchesOf(context);
  const batchOfPing = new Map(batches.map((batch) => [batch.ping, batch]));
  const silent = new Map<Job, AwaitedStatus[]>();
  const silences: Silence[] = [];
  for (const [job, ofJob] of awaited) {
    const statuses = [...ofJob.values()].filter(({ status }) => status === "silent");
    silent.set(job, statuses);
    for (const { silence } of statuses) silences.push(silence);
  }
  markAnswersAround(silences);
  const { ruleErrors } = context;
  const master = ruleErrors.attempt(masterFault.code, () => new MasterFaults(context, silences));
  // `flatMap` takes several times as long, which shows with a fleet's silences.
  const occurrences: Occurrence[] = [];
  for (const job of context.eventful) {
    const statuses = silent.get(job);
    if (statuses)
      for (const each of silencesIn(context, job, statuses, batchOfPing.get(job), master)) occurrences.push(each);
    for (const each of failuresIn(context, job, awaited.get(job))) occurrences.push(each);
  }
  const all = occurrences.concat(
    SURVEY_RULES.flatMap((rule) => ruleErrors.attempt(rule.code, () => rule.survey(context)) ?? []),
  );
  const ofMaster = new Set<Episode>();
  const found = ruleErrors.attempt(masterFault.code, () => master?.absorb(all, ofMaster)) ?? all;
  const weighed = withLogs(context, found, ofMaster);
  // A log may have changed the code of a silence.
  for (const { job, minion = "", message, outcome } of weighed) {
    const waiting = message && job && awaited.get(job)?.get(context.facts.findMinion(minion) as Minion);
    if (waiting && outcome?.status === "silent") waiting.cause = outcome.cause;
  }
  const orchestrations = orchestrationsOf(context, batches);
  linkEffects(weighed, orchestrations);
  return {
    context,
    awaited,
    occurrences: weighed,
    batches,
    orchestrations,
    errorsOnlyIn(window) {
      if (context.facts.messages.episodes.length === 0) return [];
      const told = new Set(weighed.filter((each) => window.isInTime(each)).map(findingKey));
      return errorsIn(window, context, found, ofMaster).filter((each) => !told.has(findingKey(each)));
    },
  };
}
