import type { Context, Mark } from "../input/observation.js";
import { asCompound, type Target } from "../salt/targets.js";
import { intern } from "../salt/values.js";
import { Coverage } from "./coverage.js";
import { Job } from "./job.js";
import { Ledger } from "./ledger.js";
import { Minion } from "./minion.js";
import { SignLog } from "./sign-log.js";
import { SpareCells } from "./spare-cells.js";

export type TargetDefinition = Extract<Context, { about: "nodegroup" | "top-entry" }>;

const MOST_QUOTES = 20_000;
const MOST_TARGETS = 500;

/** Everything that the input has shown so far. It records, and judges nothing. */
export class Facts {
  readonly jobs = new Map<string, Job>();
  readonly minions: Minion[] = [];
  /** The master's clock, and that of logs whose zone is uncertain. */
  readonly coverage = { stamp: new Coverage(), log: new Coverage() };
  /** Must be drained before a history is read. */
  readonly signs = new SignLog();
  /** Jobs that have changed since they were last folded. */
  active: Job[] = [];
  readonly syndics = new Set<string>();
  readonly definitions: TargetDefinition[] = [];
  version: { text: string; mark?: Mark } | undefined;
  /** Where the master's records named every accepted key. */
  allKeys: Mark | undefined;
  /** Events of other kinds than jobs got through, so a minion's lack of them means something. */
  hasOtherEvents = false;
  hasReturnEvents = false;
  hasDirectReturns = false;
  hasUnownedLogs = false;

  private readonly minionsById = new Map<string, Minion>();
  private readonly jobsBySerial = new Map<number, Job>();
  private readonly answersByTarget = new Map<string, Ledger>();
  private readonly quotes = new Map<number, string>();
  private readonly spareCells = new SpareCells();
  private serials = 0;
  private unnamedJobs = 0;

  minion(id: string): Minion {
    let minion = this.minionsById.get(id);
    if (!minion) {
      minion = new Minion(intern(id), this.minions.length);
      this.minions.push(minion);
      this.minionsById.set(minion.id, minion);
    }
    return minion;
  }

  findMinion(id: string): Minion | undefined {
    return this.minionsById.get(id);
  }

  minionAt(index: number): Minion {
    return this.minions[index] as Minion;
  }

  /** The job of this jid, made if it is new. Each call without a jid makes another. */
  job(jid: string | undefined, mark: Mark): Job {
    let job = jid === undefined ? undefined : this.jobs.get(jid);
    if (!job) {
      const key = jid === undefined ? `no-jid-${++this.unnamedJobs}` : intern(jid);
      job = new Job(key, jid === undefined ? undefined : key, ++this.serials, mark, new Ledger(this.spareCells));
      this.jobs.set(key, job);
      this.jobsBySerial.set(job.serial, job);
    }
    if (mark.timing !== "guess" && (job.first.timing === "guess" || mark.at < job.first.at)) job.first = mark;
    this.touch(job, mark.at);
    return job;
  }

  touch(job: Job, at: number): void {
    const owner = job.subject ?? job;
    if (at > owner.lastAt) owner.lastAt = at;
    if (owner.isActive) return;
    owner.isActive = true;
    this.active.push(owner);
  }

  jobBySerial(serial: number): Job | undefined {
    return this.jobsBySerial.get(serial);
  }

  forget(job: Job): void {
    for (const each of [job, ...job.probes]) {
      this.jobs.delete(each.key);
      this.jobsBySerial.delete(each.serial);
    }
  }

  isKept(job: Job): boolean {
    return this.jobs.get(job.key) === job;
  }

  /** Who has ever answered this target. A stream of ever new targets keeps only the latest ones. */
  answersTo(target: Target): Ledger {
    const key = asCompound(target);
    const answers = this.answersByTarget.get(key) ?? new Ledger();
    this.answersByTarget.delete(key);
    this.answersByTarget.set(key, answers);
    if (this.answersByTarget.size > MOST_TARGETS)
      this.answersByTarget.delete(this.answersByTarget.keys().next().value as string);
    return answers;
  }

  /** Keeps the text of a line whose fact is stored as bare numbers. */
  keepQuote({ place, quote }: Mark): void {
    if (quote !== undefined && this.quotes.size < MOST_QUOTES) this.quotes.set(place, quote);
  }

  quoteAt(place: number): string | undefined {
    return this.quotes.get(place);
  }

  /** For how long the capture went on without a gap after this mark. A guessed time measures nothing. */
  listenedSince({ timing, at }: Mark): number {
    return timing === "guess" ? 0 : this.coverage[timing].listenedSince(at);
  }
}
