import type { Facts } from "../correlate/facts.js";
import { LIFE, REFRESHES } from "../correlate/history.js";
import type { Job } from "../correlate/job.js";
import type { Minion } from "../correlate/minion.js";
import { MINUTE } from "../salt/time.js";
import { type Batch, batchesOf } from "./batches.js";
import { SILENCE_RULES, SURVEY_RULES } from "./catalog.js";
import { failureStrikes, unplacedFailure } from "./failures.js";
import { type DiagnosisOptions, Inquiry } from "./inquiry.js";
import { type OrchestrationStep, orchestrationsOf } from "./orchestrations.js";
import { jobLabel, jobName } from "./phrases.js";
import type { Advice, Confidence, SilenceRule, Strike } from "./rule.js";
import { massSilenceOf } from "./rules/mass-silence.js";
import type { Silence } from "./silence.js";
import { type Standing, standingsOf } from "./standing.js";

export interface Diagnosis {
  inquiry: Inquiry;
  /** How each minion without a return stands. Those with one speak for themselves. */
  standings: Map<Job, Map<Minion, Standing>>;
  strikes: Strike[];
  batches: Batch[];
  orchestrations: Map<Job, OrchestrationStep[]>;
}

/** Commands in one paste follow one another within minutes. */
const NEARBY = 10 * MINUTE;

/** Printed output has no probes, so only answers on both sides of a silence show that the minion was up. */
function markAnswersAround(silences: Silence[]): void {
  const downSince = new Set<string>();
  const stretchOf = ({ minion, published }: Silence): string =>
    `${minion.index} ${minion.history.lastUpTo(LIFE, published.at)?.at}`;
  const printed = silences.filter((silence) => silence.detail.gaveUp && silence.job.probes.length === 0);
  for (const silence of printed) if (silence.matchesByName) downSince.add(stretchOf(silence));
  for (const silence of printed) {
    const [before, after] = [
      silence.minion.history.lastUpTo(LIFE, silence.published.at),
      silence.signAfter(silence.published),
    ];
    const isClose = before && after && (after.at - before.at < NEARBY || silence.job.jid === undefined);
    silence.isBetweenAnswers = isClose === true && after?.kind === "return" && !downSince.has(stretchOf(silence));
  }
}

function causeOf(silence: Silence): [SilenceRule, Confidence] {
  for (const rule of SILENCE_RULES) {
    const confidence = rule.fits(silence);
    if (confidence) return [rule, confidence];
  }
  throw new Error("the last rule of silence must fit every case");
}

function silenceStrike(silence: Silence, batch: Batch | undefined): Strike {
  const [rule, confidence] = causeOf(silence);
  const { job, minion, reason, published } = silence;
  const advise = (): Advice => {
    const advice = rule.advise(silence);
    const wave = batch?.waves[0];
    return wave
      ? { ...advice, why: `${advice.why} It missed a batch's opening ping, so ${jobLabel(wave)} was never sent to it.` }
      : advice;
  };
  const hasRecovered = (): boolean => {
    // A minion that was up all along has recovered when its cache has.
    if (silence.words.notRunning && rule.code.endsWith("-cache"))
      return minion.history.firstAfter(REFRESHES, published.at) !== undefined;
    const last = Math.max(published.at, reason?.mark.timing === "guess" ? 0 : (reason?.mark.at ?? 0));
    return rule.code !== "target-mismatch" && minion.history.firstAfter(LIFE, last) !== undefined;
  };
  const citation = {
    mark: silence.detail.gaveUp?.mark ?? published,
    note: `${minion.id} was silent in ${jobName(job)}`,
  };
  return { rule, subject: minion.id, minion: minion.id, job, confidence, citation, advise, hasRecovered };
}

function failuresIn(inquiry: Inquiry, job: Job, standings: Map<Minion, Standing> | undefined): Strike[] {
  if (job.result) return failureStrikes(inquiry, job, undefined, job.result.verdict, job.result.mark);
  const strikes = inquiry.notableEntries(job).flatMap((entry) => {
    const detail = job.details?.get(entry.minion);
    const minion = inquiry.facts.minionAt(entry.minion);
    const mark =
      entry.reply === "failed"
        ? { ...entry, quote: detail?.quote }
        : standings?.get(minion)?.status === "failed"
          ? detail?.log?.returning
          : undefined;
    return mark && detail?.verdict ? failureStrikes(inquiry, job, minion, detail.verdict, mark) : [];
  });
  return job.errorExit && strikes.length === 0 ? [unplacedFailure(job, job.errorExit)] : strikes;
}

/** A pure function of the facts and their clock. It changes nothing, and may be run as often as needed. */
export function diagnose(facts: Facts, options: DiagnosisOptions): Diagnosis {
  const inquiry = new Inquiry(facts, options);
  const standings = standingsOf(inquiry);
  const batches = batchesOf(inquiry);
  const batchOfPing = new Map(batches.map((batch) => [batch.ping, batch]));
  const silentIn = (job: Job): Standing[] =>
    [...(standings.get(job)?.values() ?? [])].filter(({ status }) => status === "silent");
  markAnswersAround(inquiry.jobs.flatMap((job) => silentIn(job).map(({ silence }) => silence)));
  const strikes = inquiry.jobs.flatMap((job) => {
    const silent = silentIn(job).map((standing) => {
      const strike = silenceStrike(standing.silence, batchOfPing.get(job));
      standing.cause = strike.rule.code;
      return { strike, silence: standing.silence };
    });
    return [...massSilenceOf(job, silent), ...failuresIn(inquiry, job, standings.get(job))];
  });
  const surveyed = SURVEY_RULES.flatMap((rule) => rule.survey(inquiry));
  return { inquiry, standings, strikes: strikes.concat(surveyed), batches, orchestrations: orchestrationsOf(inquiry) };
}
