import type { FastEvents } from "../input/fast-events.js";
import type { BusEvent, Context, Message, MinionStatement, Observation } from "../input/observation.js";
import { tagFamily, topicOf, unwrapRelay } from "../salt/tags.js";
import type { Facts } from "../store/facts.js";
import { recordCustomEvent } from "./custom-events.js";
import { FactWriter } from "./fact-writer.js";
import { FastFiler } from "./fast-events.js";
import { recordJobEvent } from "./job-events.js";
import { recordMasterEvent } from "./master-events.js";
import { recordMinionEvent, recordSignIn } from "./minion-events.js";
import { recordReportedJob } from "./reported-jobs.js";
import { TagCounts } from "./tag-counts.js";

const MOST_DEFINITIONS = 10_000;
const MOST_LOGGED_STEPS = 64;

/** Takes observations in any order, and files each under its job and its minion. */
export class Correlator {
  readonly tagCounts = new TagCounts();
  unknownTags = 0;
  private readonly writer: FactWriter;
  readonly fast: FastFiler;

  constructor(
    readonly facts: Facts,
    private readonly countsTags: boolean,
  ) {
    this.writer = new FactWriter(facts);
    this.fast = new FastFiler(this.writer);
  }

  observe(observation: Observation): void {
    const { facts } = this;
    if (observation.kind === "span") facts.coverage.stamp.addStretch(observation.from, observation.to);
    else if (observation.provenance.timing !== "guess") {
      const isOtherLog = observation.kind === "message" || observation.kind === "minion-log";
      const { timing, at, place } = observation.provenance;
      facts.coverage[isOtherLog ? "other" : timing].add(at, place);
      if (observation.kind === "event" && timing === "stamp") facts.coverage.busy.add(at, place);
    }
    if (observation.kind === "event") this.observeEvent(observation);
    else if (observation.kind === "run") recordReportedJob(this.writer, observation);
    else if (observation.kind === "context") this.observeContext(observation);
    else if (observation.kind === "minion-log") this.observeStatement(observation);
    else if (observation.kind === "message") this.observeMessage(observation);
    else if (observation.kind === "gap") facts.coverage.stamp.addBreak();
    else if (observation.kind === "sign-in") {
      facts.keepQuote(observation.provenance);
      recordSignIn(facts, facts.minion(observation.minion), observation.act, observation.provenance, "loggedSignIns");
    }
  }

  observeFast(events: FastEvents): void {
    this.fast.file(events);
    if (this.countsTags) this.tagCounts.addFast(events);
  }

  private observeEvent(event: BusEvent): void {
    const { tag, syndic } = unwrapRelay(event.tag);
    const topic = topicOf(tag, event.data);
    if ("jid" in topic) recordJobEvent(this.writer, event, topic, syndic);
    else {
      this.facts.hasOtherEvents ||= topic.kind !== "refusal";
      if (topic.kind === "other" || topic.kind === "life") {
        this.unknownTags++;
        recordCustomEvent(this.facts, event, tag, topic);
      }
      recordMinionEvent(this.facts, event, topic);
      recordMasterEvent(this.facts, event, topic);
    }
    if (this.countsTags) this.tagCounts.add(tagFamily(tag, topic));
  }

  private observeStatement({ jid, fun, says, minion, host, ret, provenance }: MinionStatement): void {
    const { facts, writer } = this;
    const job = facts.job(jid, provenance);
    writer.noteForm(job, "minion-log");
    writer.describe(job, { fun }, provenance);
    const id = minion === undefined ? undefined : facts.minion(minion).id;
    job.logged ??= [];
    job.logged.push({ says, provenance, minion: id, host, result: ret && writer.judge(job, ret, false) });
    if (job.logged.length > MOST_LOGGED_STEPS) job.logged.shift();
  }

  private observeMessage(message: Message): void {
    const id = message.reason?.facts.minion ?? message.minion;
    if (id !== undefined) this.facts.minion(id);
    this.facts.messages.add(message);
  }

  private observeContext(context: Context): void {
    const { facts } = this;
    const { provenance } = context;
    if (context.about === "version") {
      const { version: text, side, host } = context;
      facts.releases.noteReport({ text, side, host, how: "a versions report", provenance });
    } else if (context.about === "all-keys") facts.allKeys = provenance;
    else if (context.about === "fresh-records") for (const minion of facts.minions) minion.keyRecords = undefined;
    else if (context.about === "cache")
      facts.minion(context.minion).cacheRecord = { holdsData: context.holdsData, provenance };
    else if (context.about === "key") {
      const minion = facts.minion(context.minion);
      minion.keyRecords = new Map([...(minion.keyRecords ?? []), [context.state, provenance]]);
    } else if (facts.definitions.length < MOST_DEFINITIONS) facts.definitions.push(context);
  }
}
