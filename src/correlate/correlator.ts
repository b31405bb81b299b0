import type { BusEvent, Context, MinionStatement, Observation, Routine } from "../input/observation.js";
import { tagFamily, topicOf, unwrapRelay } from "../salt/tags.js";
import { clip } from "../salt/values.js";
import { Facts } from "./facts.js";
import { recordJobEvent } from "./job-events.js";
import { joinFacts, recordStatement } from "./joins.js";
import { recordMinionEvent, recordSignIn } from "./minion-events.js";
import { type Keeping, Recorder } from "./recorder.js";
import { recordRun } from "./runs.js";

const MOST_TAG_FAMILIES = 1000;
const MOST_DEFINITIONS = 10_000;
export const OTHER_TAGS = "(other)";

/** Takes observations in any order, and files each under its job and its minion. */
export class Correlator {
  readonly facts = new Facts();
  /** Events by tag, with jids and minion ids replaced by `*`. */
  readonly tagCounts = new Map<string, number>();
  unknownTags = 0;
  private readonly recorder: Recorder;
  private readonly indexOfNumber: (number | undefined)[] = [];

  constructor(
    keeping: Keeping,
    private readonly countsTags: boolean,
  ) {
    this.recorder = new Recorder(this.facts, keeping);
  }

  observe(observation: Observation): void {
    const { facts } = this;
    if (observation.kind === "span") facts.coverage.stamp.addStretch(observation.from, observation.to);
    else if (observation.mark.timing !== "guess") facts.coverage[observation.mark.timing].add(observation.mark.at);
    if (observation.kind === "event") this.observeEvent(observation);
    else if (observation.kind === "run") recordRun(this.recorder, observation);
    else if (observation.kind === "context") this.observeContext(observation);
    else if (observation.kind === "minion-log") this.observeStatement(observation);
    else if (observation.kind === "gap") facts.coverage.stamp.addBreak();
    else if (observation.kind === "sign-in") {
      facts.keepQuote(observation.mark);
      recordSignIn(facts.minion(observation.minion), observation.act, observation.mark, "loggedSignIns");
    }
  }

  /** Call before the facts are folded. */
  join(): void {
    joinFacts(this.recorder);
  }

  /** The facts, complete and ready to be diagnosed. */
  settledFacts(): Facts {
    this.join();
    this.facts.signs.drain(this.facts.minions);
    return this.facts;
  }

  observeRoutine({ jid, minion, minionNumber, says, at, place }: Routine): void {
    const { facts } = this;
    facts.coverage.stamp.add(at);
    let index = this.indexOfNumber[minionNumber];
    if (index === undefined) index = this.indexOfNumber[minionNumber] = facts.minion(minion).index;
    if (says === "beacon") {
      facts.hasOtherEvents = true;
      facts.signs.add(index, "beacon", at, place, 0);
      return;
    }
    let job = facts.jobs.get(jid);
    if (job && at >= job.first.at) facts.touch(job, at);
    else job = facts.job(jid, { at, timing: "stamp", place });
    this.recorder.reply(job, index, says, true, "stamp", at, place);
  }

  private observeEvent(event: BusEvent): void {
    const { tag, syndic } = unwrapRelay(event.tag);
    const topic = topicOf(tag, event.data);
    if ("jid" in topic) recordJobEvent(this.recorder, event, topic, syndic);
    else {
      this.facts.hasOtherEvents = true;
      if (topic.kind === "other" || topic.kind === "life") this.unknownTags++;
      recordMinionEvent(this.facts, event, topic);
    }
    if (!this.countsTags) return;
    const family = clip(tagFamily(tag, topic), 120);
    const key = this.tagCounts.has(family) || this.tagCounts.size < MOST_TAG_FAMILIES ? family : OTHER_TAGS;
    this.tagCounts.set(key, (this.tagCounts.get(key) ?? 0) + 1);
  }

  private observeStatement(statement: MinionStatement): void {
    const { facts, recorder } = this;
    const job = facts.job(statement.jid, statement.mark);
    recorder.noteForm(job, "minion-log");
    recorder.describe(job, { fun: statement.fun }, statement.mark);
    if (statement.minion !== undefined) recordStatement(recorder, job, facts.minion(statement.minion), statement);
    facts.hasUnownedLogs = true;
    job.unownedLog = [...(job.unownedLog ?? []).slice(-7), statement];
  }

  private observeContext(context: Context): void {
    const { facts } = this;
    const { mark } = context;
    if (context.about === "version") facts.version ??= { text: context.version, mark };
    else if (context.about === "all-keys") facts.allKeys = mark;
    else if (context.about === "fresh-records") for (const minion of facts.minions) minion.keyRecords = undefined;
    else if (context.about === "cache")
      facts.minion(context.minion).cacheRecord = { holdsData: context.holdsData, mark };
    else if (context.about === "key") {
      const minion = facts.minion(context.minion);
      minion.keyRecords = new Map([...(minion.keyRecords ?? []), [context.state, mark]]);
    } else if (facts.definitions.length < MOST_DEFINITIONS) facts.definitions.push(context);
  }
}
