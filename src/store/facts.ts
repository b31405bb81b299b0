import type { Block } from "../input/document/block.js";
import { type Context, type Provenance, UNNAMED_MINION } from "../input/observation.js";
import { asCompound, type Target } from "../salt/targets.js";
import { MINUTE } from "../salt/time.js";
import { copyWith, intern } from "../salt/values.js";
import { ActivityLog } from "./activity-log.js";
import { KeptBlocks } from "./blocks.js";
import { Compaction } from "./compaction.js";
import { Coverage, type Stretch } from "./coverage.js";
import { CustomEvents } from "./custom-events.js";
import { KeptFiles } from "./files.js";
import { Highstates } from "./highstates.js";
import { Job } from "./job.js";
import { Messages } from "./messages.js";
import { Minion } from "./minion.js";
import type { Plan } from "./plan.js";
import { Refusals } from "./refusals.js";
import { Releases } from "./releases.js";
import { ReplyTable } from "./reply-table.js";
import { StateRuns } from "./state-runs.js";

export type TargetDefinition = Extract<Context, { about: "nodegroup" | "top-entry" }>;

/** The facts as rules and reports have them: with no way to write, and no word of compaction. */
export type FactsView = Readonly<
  Omit<
    Facts,
    | "job"
    | "addJob"
    | "minion"
    | "touch"
    | "forget"
    | "loseListing"
    | "answersTo"
    | "keepQuote"
    | "keptBlocks"
    | "compaction"
    | "activityLog"
    | "plan"
  >
>;

const MOST_QUOTES = 20_000;
const MOST_TARGETS = 500;

/** Everything that the input has shown so far. It records, and judges nothing. */
export class Facts {
  readonly jobs = new Map<string, Job>();
  readonly minions: Minion[] = [];
  readonly activityLog = new ActivityLog();
  readonly compaction: Compaction;
  /**
   * The master's clock; that of its log, whose zone is uncertain; other logs' times, which show no waiting;
   * and the stretches in which the bus never paused for long.
   */
  readonly coverage = { stamp: new Coverage(), log: new Coverage(), other: new Coverage(), busy: new Coverage(MINUTE) };
  readonly refusals = new Refusals();
  readonly customEvents = new CustomEvents();
  readonly keyRotations: number[] = [];
  readonly presence: Provenance[] = [];
  readonly messages = new Messages();
  readonly keptBlocks = new KeptBlocks();
  /** The blocks of pasted texts, in order. */
  readonly blocks: readonly Block[] = this.keptBlocks.all;
  /** The state trees, pillars and configurations that came with the input. */
  readonly files = new KeptFiles();
  readonly stateRuns: StateRuns;
  readonly highstates = new Highstates();
  readonly releases = new Releases();
  /** The name of each source, by its number. A log's path may say whose it is. */
  readonly sourceNames: string[] = [];
  readonly syndics = new Set<string>();
  readonly definitions: TargetDefinition[] = [];
  /** Where the master's records named every accepted key. */
  allKeys: Provenance | undefined;
  /** Events of other kinds than jobs got through, so a minion's lack of them means something. */
  hasOtherEvents = false;
  hasRefreshes = false;
  /** Only 3008 and later have resources. */
  hasResources = false;
  hasReturnEvents = false;
  hasDirectReturns = false;
  /** The start of the latest job that an endless input has dropped. */
  forgottenUpTo = 0;
  /** How many failed returns have come, of minions and of runners. */
  failures = 0;

  private readonly minionsById = new Map<string, Minion>();
  private readonly jobsBySerial = new Map<number, Job>();
  private readonly answersByTarget = new Map<string, ReplyTable>();
  private readonly quotes = new Map<number, string>();
  private lastLostListingAt = Number.NEGATIVE_INFINITY;
  private serials = 0;
  private unnamedJobs = 0;

  constructor(readonly plan: Plan) {
    this.compaction = new Compaction(this);
    this.stateRuns = new StateRuns(plan);
  }

  minion(id: string): Minion {
    let minion = this.minionsById.get(id);
    if (!minion) {
      minion = new Minion(intern(id), this.minions.length, this.activityLog);
      minion.lostListingAt = this.lastLostListingAt;
      this.minions.push(minion);
      this.minionsById.set(minion.id, minion);
      this.activityLog.addMinion();
    }
    return minion;
  }

  findMinion(id: string): Minion | undefined {
    const last = this.minions.at(-1);
    // A view's stand-in comes last, and is not in the index.
    return this.minionsById.get(id) ?? (last?.id === id ? last : undefined);
  }

  minionAt(index: number): Minion {
    return this.minions[index] as Minion;
  }

  /** The minion to whom a view gives a log that nothing else claims. It is not added to the facts. */
  unnamedMinion(): Minion {
    return this.findMinion(UNNAMED_MINION) ?? new Minion(UNNAMED_MINION, this.minions.length, this.activityLog);
  }

  /** These facts with other jobs, and perhaps the stand-in among the minions. The facts themselves stay as they are. */
  viewWith(jobs: Map<string, Job>, unnamed: Minion | undefined): FactsView {
    const minions = unnamed?.index === this.minions.length ? [...this.minions, unnamed] : this.minions;
    return copyWith<Facts>(this, { jobs, minions });
  }

  /** The job of this jid, made if it is new. Each call without a jid makes another. */
  job(jid: string | undefined, provenance: Provenance): Job {
    let job = jid === undefined ? undefined : this.jobs.get(jid);
    if (!job) {
      const key = jid === undefined ? `no-jid-${++this.unnamedJobs}` : intern(jid);
      job = this.addJob(key, jid === undefined ? undefined : key, provenance);
    }
    if (provenance.timing !== "guess" && (job.first.timing === "guess" || provenance.at < job.first.at))
      job.first = provenance;
    this.touch(job, provenance.at);
    return job;
  }

  /** For a key that is known to be new, and is no slice of a longer text. */
  addJob(key: string, jid: string | undefined, first: Provenance): Job {
    const serial = ++this.serials;
    const job = new Job(key, jid, serial, first, new ReplyTable(this.activityLog, serial));
    this.jobs.set(key, job);
    this.jobsBySerial.set(job.serial, job);
    return job;
  }

  touch(job: Job, at: number): void {
    if (at > job.lastAt) job.lastAt = at;
    this.compaction.noteChange(job);
  }

  jobBySerial(serial: number): Job | undefined {
    return this.jobsBySerial.get(serial);
  }

  /** Drops a job and its probes. */
  forget(key: string): void {
    const job = this.jobs.get(key);
    this.forgottenUpTo = Math.max(this.forgottenUpTo, job?.start.at ?? 0);
    for (const each of job ? [job, ...job.probes] : []) {
      this.jobs.delete(each.key);
      this.jobsBySerial.delete(each.serial);
    }
  }

  /** Notes that a list is dropped which showed, of each minion that it left out, that the master held its data. */
  loseListing(job: Job): void {
    const { at } = job.start;
    this.lastLostListingAt = Math.max(this.lastLostListingAt, at);
    for (const minion of this.minions)
      if (!job.lists(minion.index)) minion.lostListingAt = Math.max(minion.lostListingAt, at);
  }

  /** Who has ever answered this target. A stream of ever new targets keeps only the latest ones. */
  answersTo(target: Target): ReplyTable {
    const key = asCompound(target);
    const answers = this.answersByTarget.get(key) ?? new ReplyTable(this.activityLog, 0);
    this.answersByTarget.delete(key);
    this.answersByTarget.set(key, answers);
    if (this.answersByTarget.size > MOST_TARGETS)
      this.answersByTarget.delete(this.answersByTarget.keys().next().value as string);
    return answers;
  }

  /** Keeps the text of a line whose fact is stored as bare numbers. */
  keepQuote({ place, quote }: Provenance): void {
    if (quote !== undefined && this.quotes.size < MOST_QUOTES) this.quotes.set(place, quote);
  }

  quoteAt(place: number): string | undefined {
    return this.quotes.get(place);
  }

  /** The stretches of time that the input covers, by the best clock that it has. */
  get stretches(): readonly Stretch[] {
    const { stamp, log, other } = this.coverage;
    return [stamp, log].find(({ all }) => all.length > 0)?.all ?? other.all;
  }

  /** For how long the capture went on without a gap after this. A guessed time measures nothing. */
  listenedSince({ timing, at, place }: Provenance): number {
    return timing === "guess" ? 0 : this.coverage[timing].listenedSince(at, place);
  }
}
