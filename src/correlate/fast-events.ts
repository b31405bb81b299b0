import type { FastEvents, FastKind } from "../input/fast-events.js";
import type { Provenance } from "../input/observation.js";
import type { Facts } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { Reply } from "../store/reply-table.js";
import { type FactWriter, isDescribed } from "./fact-writer.js";
import { countRefresh } from "./minion-events.js";

const ALWAYS = Number.NEGATIVE_INFINITY;
const NEVER = Number.POSITIVE_INFINITY;

/** Files events without news, to the same effect as if each had been parsed. */
export class FastFiler {
  private readonly facts: Facts;
  private names: readonly string[] = [];
  /** By a minion's number in those names, its index, or -1. */
  private indexes: number[] = [];

  constructor(private readonly writer: FactWriter) {
    this.facts = writer.facts;
  }

  /** A return is no news if it is a scheduled run that went well, or once its job has learnt all that it can tell. */
  acceptsFrom({ says, subject, fun, scheduledArgs, hasUser }: FastKind): number {
    if (says === "beacon" || says === "refresh") return ALWAYS;
    const { jobs } = this.facts;
    const job = jobs.get(subject);
    if (scheduledArgs !== undefined) {
      const isQuiet = !job && !hasUser && says === "succeeded";
      return isQuiet && !this.writer.calls.of(fun, scheduledArgs).showsRelease ? ALWAYS : NEVER;
    }
    if (!job || job.fun !== fun || job.origin === "salt-call" || job.first.timing === "guess") return NEVER;
    const knowsAll = job.probe
      ? job.probe.subject !== undefined && (says !== "running" || isDescribed(jobs.get(job.probe.subject)))
      : job.call?.showsRelease === false && !job.call.showsSecrets && (job.user !== undefined || !hasUser);
    return knowsAll ? job.first.at : NEVER;
  }

  file(events: FastEvents): void {
    const { stamp, busy } = this.facts.coverage;
    stamp.addAll(events);
    busy.addAll(events);
    if (events.names !== this.names) this.indexes = [];
    this.names = events.names;
    while (this.indexes.length < this.names.length) this.indexes.push(-1);
    this.fileEach(events);
  }

  private fileEach({ count, kinds, kindNumbers, minions, times, places }: FastEvents): void {
    const { facts, indexes, writer } = this;
    const jobs = new Array<Job | undefined>(kinds.length);
    for (let event = 0; event < count; event++) {
      const number = kindNumbers[event] as number;
      const kind = kinds[number] as FastKind;
      const known = indexes[minions[event] as number] as number;
      const minion = known < 0 ? this.indexOf(minions[event] as number) : known;
      const at = times[event] as number;
      const place = places[event] as number;
      if (kind.says === "beacon" || kind.says === "refresh") {
        facts.hasOtherEvents = true;
        if (kind.says === "refresh") countRefresh(facts, facts.minionAt(minion));
        facts.activityLog.add(minion, kind.says, "stamp", at, place);
        continue;
      }
      jobs[number] ??= this.jobOf(kind, { at, timing: "stamp", place });
      const job = jobs[number];
      if (at > job.lastAt) job.lastAt = at;
      writer.reply(job, minion, kind.says as Reply, true, "stamp", at, place);
      if (kind.slsList !== "") this.noteCleanRun(job, minion, kind.slsList, at, place);
    }
  }

  private indexOf(number: number): number {
    const { index } = this.facts.minion(this.names[number] as string);
    this.indexes[number] = index;
    return index;
  }

  private jobOf({ subject, fun, scheduledArgs, form }: FastKind, provenance: Provenance): Job {
    const { facts, writer } = this;
    const job =
      scheduledArgs === undefined ? (facts.jobs.get(subject) as Job) : facts.addJob(subject, subject, provenance);
    if (scheduledArgs === undefined) facts.touch(job, provenance.at);
    else {
      job.origin = "schedule";
      writer.describe(job, { fun, args: scheduledArgs }, provenance);
    }
    facts.hasDirectReturns = facts.hasReturnEvents = true;
    writer.noteForm(job, form);
    return job;
  }

  private noteCleanRun(job: Job, minion: number, slsList: string, at: number, place: number): void {
    job.setCleanSls(minion, slsList);
    const keywords = job.call?.highstate;
    if (keywords !== undefined)
      this.facts.highstates.add(minion, keywords, slsList, { job: job.serial, at, timing: "stamp", place });
  }
}
