import { asCompound } from "../salt/targets.js";
import { addTo } from "../salt/values.js";
import { STATUSES } from "../store/minion.js";
import { Words } from "./query.js";
import { funNamesOf, passesStatus } from "./selection.js";
import type { Finding, Job, JobMinion, Minion, Report, Status } from "./types.js";

/** `problems` is silent or failed, or named by an error or a warning. `unfinished` is running or pending. */
export type StatusFilter = Status | "all" | "problems" | "unfinished";

export interface Query {
  /** Words that must all match. docs/page.md has the rules. */
  text: string;
  status: StatusFilter;
}

export const isNarrowing = ({ text, status }: Query): boolean => status !== "all" || new Words(text).all !== 0;

/** Visits the minions that succeeded in a job, where a report keeps them apart from its rows. */
export type VisitPacked<J> = (job: J, visit: (id: string) => void) => void;

/** What the views print for `succeeded`. */
const OK = "ok";

type Row = Pick<JobMinion, "id" | "status" | "cause" | "note">;
type Searched<J> = Pick<Report, "findings" | "minions"> & { jobs: J[] };

/** A finding or a minion, with the words that it matches by itself. */
interface FindingEntry {
  finding: Finding;
  words: number;
  jobs: Set<string>;
  isShown: boolean;
}
interface MinionEntry {
  words: number;
  findings: FindingEntry[];
  isShown: boolean;
  /** How many of its outcomes the report lists. */
  rows: number;
}

function statusesOf(status: StatusFilter): Status[] | undefined {
  if (status === "all") return undefined;
  return status === "problems" ? ["silent", "failed"] : status === "unfinished" ? ["running", "pending"] : [status];
}

/** A finding lists its jobs and its minions, but not which goes with which. With several of each, the row tells. */
export function isAboutRow({ jobs, minions, error, scope }: Finding, { status, cause }: Row): boolean {
  if (jobs.length === 1 || minions.length === 1) return true;
  return error ? status === "failed" && cause === error.cause : scope !== "fleet" || status === "silent";
}

/**
 * A search of a finished report. As the command line's filters do, it judges one minion in one job at a time, so that
 * `web1 failed` finds the jobs in which web1 failed, and not those in which web1 ran and another failed.
 */
export class Search<J extends Job = Job> {
  /** The report's own objects, whole and in its order. */
  readonly findings: Finding[];
  readonly jobs: J[];
  readonly minions: Minion[];
  private readonly words: Words;
  private readonly statuses: Status[] | undefined;
  private readonly readsTexts: boolean = false;
  private readonly byMinion = new Map<string, MinionEntry>();
  private readonly byName = { status: new Map<string, number>(), cause: new Map<string, number>() };
  private readonly byJob = new Map<Job["key"], number>();

  constructor(
    report: Searched<J>,
    readonly query: Query,
    visitPacked?: VisitPacked<J>,
  ) {
    this.words = new Words(query.text);
    this.statuses = statusesOf(query.status);
    ({ findings: this.findings, jobs: this.jobs, minions: this.minions } = report);
    if (!isNarrowing(query)) return;
    for (const { id, group } of report.minions) if (group) this.minion(id).words |= this.words.in("group", [group]);
    // Texts mention other minions than their own, so they are read only where some word is the name of nothing.
    this.readsTexts = this.wordsNamedIn(report) !== this.words.all;
    const entries = report.findings.map((finding) => this.enter(finding));
    const entriesByJob = new Map<string, FindingEntry[]>();
    for (const entry of entries) for (const key of entry.jobs) addTo(entriesByJob, key, entry);
    this.jobs = report.jobs.filter((job) => this.judgeJob(job, entriesByJob.get(job.key) ?? [], visitPacked));
    const keys = new Set(report.jobs.map(({ key }) => key));
    for (const entry of entries) if (!entry.finding.jobs.some((key) => keys.has(key))) this.judgeApart(entry);
    this.findings = entries.flatMap(({ finding, isShown }) => (isShown ? [finding] : []));
    this.minions = report.minions.filter((minion) => this.judgeMinion(minion));
  }

  showsRow(job: Job, row: Row): boolean {
    return this.judgeRow(job, this.wordsOfJob(job), row);
  }

  private passes(words: number, status: Status | undefined, finding?: Finding): boolean {
    const isProblem = this.query.status === "problems" && finding !== undefined && finding.severity !== "info";
    return words === this.words.all && (isProblem || passesStatus(this.statuses, status));
  }

  private wordsOfName(field: "status" | "cause", name: string | null | undefined): number {
    if (!name) return 0;
    const words = this.byName[field].get(name) ?? this.words.in(field, [name, name === "succeeded" ? OK : undefined]);
    this.byName[field].set(name, words);
    return words;
  }

  private wordsOfTexts(...texts: (string | null | undefined)[]): number {
    return this.readsTexts ? this.words.in("text", texts) : 0;
  }

  private wordsOfJob(job: Job): number {
    const { words } = this;
    const named =
      this.byJob.get(job.key) ??
      words.in("jid", [job.key]) |
        words.in("fun", funNamesOf(job.fun)) |
        words.in("sls", job.sls?.split(",") ?? []) |
        words.in("user", [job.user]);
    this.byJob.set(job.key, named);
    if (!this.readsTexts) return named;
    const { target, targetType, kind, origin, dryRun } = job;
    const printed =
      target === null
        ? `(${kind === "minion" ? origin : kind})`
        : asCompound({ type: targetType ?? "glob", expression: target });
    return named | this.wordsOfTexts(printed, dryRun ? "(dry run)" : null);
  }

  private wordsOfCodes({ code, reason, error }: Finding): number {
    return this.words.in("cause", [code, reason, error?.cause]);
  }

  private wordsNamedIn({ jobs, minions, findings }: Searched<J>): number {
    let named = this.words.in("status", [...STATUSES, OK]);
    for (const { id } of minions) named |= this.minion(id).words;
    for (const finding of findings) named |= this.wordsOfCodes(finding);
    for (const job of jobs) {
      named |= this.wordsOfJob(job);
      for (const { cause } of job.minions) named |= this.wordsOfName("cause", cause);
    }
    return named;
  }

  private minion(id: string): MinionEntry {
    let entry = this.byMinion.get(id);
    if (!entry) {
      entry = { words: this.words.in("minion", [id]), findings: [], isShown: false, rows: 0 };
      this.byMinion.set(id, entry);
    }
    return entry;
  }

  private enter(finding: Finding): FindingEntry {
    const { title, error, jobs, minions } = finding;
    const words = this.wordsOfCodes(finding) | this.wordsOfTexts(title, error?.message, error?.detail, error?.stateId);
    const entry = { finding, words, jobs: new Set(jobs), isShown: false };
    for (const id of minions) this.minion(id).findings.push(entry);
    return entry;
  }

  /** Also marks the findings that pass by way of this row. */
  private judgeRow(job: Job, ofJob: number, row: Row, minion = this.minion(row.id)): boolean {
    const shared = ofJob | minion.words | this.wordsOfName("status", row.status);
    const cause = this.wordsOfName("cause", row.cause);
    let words = shared | cause | (row.note === undefined ? 0 : this.wordsOfTexts(row.note));
    let isNamed = false;
    for (const entry of minion.findings) {
      if (!entry.jobs.has(job.key) || !isAboutRow(entry.finding, row)) continue;
      words |= entry.words;
      // A finding about the fleet stands in for the causes of its minions' silences.
      const own = shared | entry.words | (entry.finding.scope === "fleet" ? cause : 0);
      if (this.passes(own, row.status, entry.finding)) entry.isShown = isNamed = true;
    }
    return isNamed || this.passes(words, row.status);
  }

  private judgeJob(job: J, entries: FindingEntry[], visitPacked: VisitPacked<J> | undefined): boolean {
    const ofJob = this.wordsOfJob(job);
    const listed = new Set<string>();
    let [isShown, succeeded] = [false, 0];
    const judge = (row: Row): void => {
      const minion = this.minion(row.id);
      minion.rows++;
      if (row.status === "succeeded") succeeded++;
      if (minion.findings.length > 0) listed.add(row.id);
      if (this.judgeRow(job, ofJob, row, minion)) minion.isShown = isShown = true;
    };
    for (const row of job.minions) judge(row);
    visitPacked?.(job, (id) => judge({ id, status: "succeeded", cause: null }));
    for (const entry of entries) if (this.judgeApart(entry, ofJob, listed)) isShown = true;
    const passesAs = (status: Status): boolean => this.passes(ofJob | this.wordsOfName("status", status), status);
    return (
      isShown ||
      this.passes(ofJob, undefined) ||
      (job.kind !== "minion" && passesAs(job.status)) ||
      // Some reports count healthy minions without listing them.
      (job.counts.succeeded > succeeded && passesAs("succeeded"))
    );
  }

  /** Judges what a finding says without a row: of a runner, of a log, or of a minion that was not in the job. */
  private judgeApart(entry: FindingEntry, ofJob = 0, listed?: Set<string>): boolean {
    const { finding } = entry;
    const status = finding.error && finding.jobs.length > 0 ? "failed" : undefined;
    const words = ofJob | entry.words | this.wordsOfName("status", status);
    let isShown = finding.minions.length === 0 && this.passes(words, status, finding);
    const isAmbiguous = listed && finding.jobs.length > 1 && finding.minions.length > 1;
    for (const id of isAmbiguous ? [] : finding.minions) {
      const minion = this.minion(id);
      if (!listed?.has(id) && this.passes(words | minion.words, status, finding)) minion.isShown = isShown = true;
    }
    entry.isShown ||= isShown;
    return isShown;
  }

  private judgeMinion({ id, counts }: Minion): boolean {
    const { isShown, words, rows } = this.minion(id);
    const hasUnlisted = counts.succeeded > 0 && rows < STATUSES.reduce((sum, status) => sum + counts[status], 0);
    return (
      isShown ||
      this.passes(words, undefined) ||
      (hasUnlisted && this.passes(words | this.wordsOfName("status", "succeeded"), "succeeded"))
    );
  }
}

/** The report with only the findings, jobs, rows and minions that pass. Counts and the summary stay those of the whole. */
export function searchReport(report: Report, query: Query): Report {
  if (!isNarrowing(query)) return report;
  const search = new Search(report, query);
  const jobs = search.jobs.map((job) => ({ ...job, minions: job.minions.filter((row) => search.showsRow(job, row)) }));
  return { ...report, findings: search.findings, jobs, minions: search.minions };
}
