import type { Provenance } from "../input/observation.js";
import { answersAtOnce, runsStates } from "../salt/functions.js";
import { matchesGlob } from "../salt/glob.js";
import { matchesById, readsCache } from "../salt/targets.js";
import { PROBE_TIMEOUT, SECOND } from "../salt/time.js";
import { type Activity, kindsOf, LIFE, type MinionEvent, REFRESHES, REPLY_KINDS, RETURNS } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Detail } from "../store/job-parts.js";
import type { Minion } from "../store/minion.js";
import { type Citation, cite } from "./advice.js";
import type { CacheEvidence } from "./cache-evidence.js";
import type { RuleContext } from "./context.js";
import { jobName, offset, targetName } from "./phrases.js";
import { answersOf, type ProbeAnswers } from "./probing.js";
import { STARTUP_TIME, startAfter } from "./starts.js";

/** A state run asks for its pillar as its first step. */
const FIRST_STEP_TIME = 15 * SECOND;
const KEY_SIGNS = kindsOf("answer", "accept", "refresh", "start", "beacon");
const OWN_EVENTS = kindsOf("beacon", "event", "refresh", "progress", "return");
const STARTUP_KINDS = kindsOf("accept", "refresh", "start", "legacy-start");
const NO_DETAIL: Readonly<Detail> = {};

export interface SilenceReason extends Citation {
  /** The reason is that nothing has come from the minion since this. */
  lastHeard?: Provenance;
  /** The reason is that the minion has gone on to other jobs. */
  isJobGone?: boolean;
  /** The reason is only that the job has taken long, which a slow minion fits as well as a dead one. */
  isOnlyOverdue?: boolean;
}

/** One minion that has not returned one job, and the questions that rules ask about it. */
export class Silence {
  readonly published: Provenance;
  readonly answers: ProbeAnswers;
  readonly detail: Readonly<Detail>;
  readonly activity: Activity;
  /** Why no return is expected any more; absent while one still is. */
  reason: SilenceReason | undefined;
  /** It answered the jobs printed just before and after this one. */
  isBetweenAnswers = false;
  /** The job waited in the minion's queue, behind another state run. */
  isQueued = false;
  /** It was silent in the job before this one too, or in the one after. */
  isInStreak = false;
  /** Its first sign of life after the publish, which nearly every question starts from. */
  private readonly firstSign: MinionEvent | undefined;
  private cacheEvidence: CacheEvidence | undefined;

  constructor(
    readonly context: RuleContext,
    readonly job: Job,
    readonly minion: Minion,
  ) {
    this.published = job.startFor(minion.index);
    this.activity = context.activityOf(minion);
    this.firstSign = this.activity.firstAfter(LIFE, this.published.at);
    this.answers = answersOf(job, context.probingOf(job), minion.index);
    // 3008 probes only ids with an accepted key, which resources and minions behind a syndic lack.
    if (context.isSince3008 && !this.activity.has(KEY_SIGNS)) this.answers.leftOut = undefined;
    this.detail = job.details?.get(minion.index) ?? NO_DETAIL;
  }

  get isOnlyOverdue(): boolean {
    return this.reason?.isOnlyOverdue === true && !this.comeback;
  }

  /** How long Salt waits for this job before it gives up on a minion that says nothing. */
  get saltsWait(): number {
    const { timeouts } = this.context;
    return timeouts.forReturn(this.job) + timeouts.forProbe(this.job);
  }

  /** It left a probe or a ping unanswered for as long as Salt waits. Nothing less justifies deleting its key. */
  get ignoredSalt(): boolean {
    const { context, job, published, answers, detail } = this;
    if (detail.gaveUp) return true;
    if (answers.unanswered) return context.facts.listenedSince(answers.unanswered) >= context.probingOf(job).timeout;
    return answersAtOnce(job.fun) && context.facts.listenedSince(published) >= this.saltsWait;
  }

  get kill(): Provenance | undefined {
    const kill = this.context.killOf(this.job, this.minion.index);
    return kill && kill.at > (this.answers.lastRunning?.at ?? -1) ? kill : undefined;
  }

  signAfter(provenance: Provenance): MinionEvent | undefined {
    const { published, firstSign } = this;
    const isSame = provenance.at >= published.at && (!firstSign || firstSign.at > provenance.at);
    return isSame ? firstSign : this.activity.firstAfter(LIFE, provenance.at);
  }

  /** Its next returns after that, up to `most`, each with its job if that is still kept. */
  *returnsAfter({ at }: Provenance, most: number): Generator<[MinionEvent, Job | undefined]> {
    const { activity } = this;
    let reply = activity.firstAfter(RETURNS, at);
    for (let left = most; reply && left > 0; left--) {
      yield [reply, this.context.facts.jobBySerial(reply.job)];
      reply = activity.firstAfter(RETURNS, reply.at);
    }
  }

  startAfter(provenance: Provenance): MinionEvent | undefined {
    return startAfter(this.context, this.minion, provenance.at);
  }

  /** The start, if signing in and starting is the first thing that it did after the publish. */
  get comeback(): MinionEvent | undefined {
    const first = this.firstSign;
    const start = first && this.startAfter(this.published);
    if (!first || !start || start.at - first.at > STARTUP_TIME) return undefined;
    const other = this.activity.firstAfter(LIFE & ~STARTUP_KINDS, this.published.at);
    const isOwnRefresh = first.kind !== "refresh" || first.at === this.activity.lastUpTo(REFRESHES, start.at)?.at;
    return isOwnRefresh && !(other && other.at < start.at) ? start : undefined;
  }

  /** Its request for pillar as a state run began: most likely this job's first step. */
  get began(): MinionEvent | undefined {
    const { firstSign: first, job, published } = this;
    const isPrompt = first?.kind === "refresh" && first.at - published.at < FIRST_STEP_TIME;
    return isPrompt && runsStates(job.fun) && job.hasStart && !this.comeback ? first : undefined;
  }

  /** The last that it was seen at work on the job. */
  get worked(): Provenance | undefined {
    return this.answers.lastRunning ?? this.detail.log?.started ?? this.began;
  }

  /** What shows that it was up, and listening, when the job went out. */
  get provedUp(): Citation | undefined {
    const { notRunning, unanswered } = this.answers;
    if (notRunning)
      return { provenance: notRunning, note: "answered find_job: up, and not running the job", mayRepeat: true };
    if (unanswered || this.reason?.lastHeard || this.detail.gaveUp?.how === "not-connected") return undefined;
    const next = this.signAfter(this.published);
    const isSoon =
      next?.timing === "stamp" && this.published.timing === "stamp" && next.at - this.published.at < 30 * SECOND;
    if (next && this.isBetweenAnswers) return { provenance: next, note: "answered other jobs just before and after" };
    return next && isSoon && !this.comeback
      ? { provenance: next, note: `was up${offset(next, this.published, "the publish")}` }
      : undefined;
  }

  /** Something that it sent by itself while a probe was waiting for it, though it answered no job in that time. */
  get talkedUnasked(): MinionEvent | undefined {
    const { answers, minion, published, context } = this;
    if (!answers.unanswered || !this.firstSign || this.worked || this.comeback) return undefined;
    const end = answers.unanswered.at + PROBE_TIMEOUT;
    const talk = this.activity.firstAfter(OWN_EVENTS, answers.unanswered.at);
    const isReply = (event: MinionEvent | undefined): boolean =>
      event !== undefined &&
      event.at < end + 2 * PROBE_TIMEOUT &&
      context.facts.jobBySerial(event.job)?.hasStart === true;
    const isHearing = isReply(this.activity.firstAfter(REPLY_KINDS, published.at));
    // `salt-call` signs in by itself, so that it works later shows as much as an event at the time.
    const isOwnCall = talk && talk.at < end + 5 * STARTUP_TIME && minion.usesSaltCall && this.isInStreak;
    return talk && (talk.at < end || isOwnCall) && !isHearing ? talk : undefined;
  }

  /** Its id alone makes it match, whatever the master has cached. */
  get matchesByName(): boolean {
    const { target } = this.job;
    if (!target || matchesById(target)) return target !== undefined;
    const { id } = this.minion;
    const isNamed = ({ type, value }: { type: string; value: string }): boolean =>
      type === "list" ? value.split(",").includes(id) : type === "glob" && matchesGlob(value, id);
    return (
      target.terms.length > 1 &&
      !/(^| )(and|not) /.test(target.expression) &&
      !target.fault &&
      !target.isWordList &&
      target.terms.some(isNamed)
    );
  }

  /** Its first return for this same target, in any job. */
  get answeredTarget(): Provenance | undefined {
    return this.job.targetAnswers?.get(this.minion.index);
  }

  get answeredTargetBefore(): Provenance | undefined {
    const answer = this.answeredTarget;
    return answer && answer.at < this.published.at ? answer : undefined;
  }

  /** An endless input has dropped something that its cause may rest on. */
  get hasLostEvidence(): boolean {
    const { job, minion, detail } = this;
    if (detail.hasLostEvidence) return true;
    if (minion.lostListingAt === Number.NEGATIVE_INFINITY) return false;
    const restsOnCache = job.target !== undefined && readsCache(job.target) && !this.worked;
    return restsOnCache && minion.lostListingAt > this.cache.since;
  }

  get cache(): CacheEvidence {
    this.cacheEvidence ??= this.context.cacheListings.evidenceFor(this.job, this.minion);
    return this.cacheEvidence;
  }

  /** The lines with which every account of a silence begins. */
  get story(): Citation[] {
    const { job, published, reason } = this;
    const listed = job.target
      ? `on the master's list for ${targetName(job)} in ${jobName(job)}`
      : `expected in ${jobName(job)}`;
    return [...cite(published, `${this.minion.id} was ${listed}`), ...(reason ? [reason] : [])];
  }
}
