import type { Correlator } from "../correlate/correlator.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Occurrence } from "../diagnose/rule.js";
import { holdsPrintedOutput } from "../input/forms.js";
import type { Reading } from "../input/reading.js";
import { passesGlobs } from "../salt/glob.js";
import { addTo } from "../salt/values.js";
import type { FactsView } from "../store/facts.js";
import type { Job as JobFacts } from "../store/job.js";
import { type Minion as MinionFacts, noCounts } from "../store/minion.js";
import { compareWithBaseline } from "./baseline.js";
import { idsOf } from "./finding-ids.js";
import { findingsOf } from "./findings.js";
import { Ignoring } from "./ignoring.js";
import { inputNotes, inputOf } from "./input.js";
import { batchOf, isSettled, jobOf, statusOf } from "./jobs.js";
import type { Run } from "./minion-runs.js";
import { groupsOf, historyOf, minionOf, ranksOf } from "./minions.js";
import type { BriefReport, ViewOptions } from "./options.js";
import { bounded } from "./overflow.js";
import type { Locate } from "./provenance.js";
import { reactorsOf } from "./reactors.js";
import { Recovered } from "./recovered.js";
import type { Retention } from "./retention.js";
import { isHealthy, type Outcome, outcomeOf, rowOf } from "./rows.js";
import { Selection } from "./selection.js";
import { ChangeTally } from "./state-changes.js";
import { totalStates } from "./state-totals.js";
import { StatsTally } from "./stats.js";
import { summaryOf } from "./summary.js";
import { countOutcome, emptyTally, JobTotals, type MinionTally, totalOf, visitOutcomes } from "./tally.js";
import { momentsOf, timelineOf } from "./timeline.js";
import type { Finding, Job, Minion, RuleError, StateCounts, Status } from "./types.js";
import { unmatchedFilters } from "./unmatched.js";

export interface Ingredients {
  reading: Reading;
  correlator: Correlator;
  retention: Retention;
  diagnosis: Diagnosis;
}

const ONE_SUCCESS = { ...noCounts(), succeeded: 1 };
const DROPPED_RUNS = "The input is long, so the changes of its oldest state runs were not kept.";

const noteOn = ({ code, message }: RuleError): string =>
  `The rule ${code} broke on this input, so its findings may be missing. That is a bug in saltscope: ${message}`;

/** The codes and reasons of occurrences, by job and minion. One with no minion stands under `undefined`. */
type Named = Map<JobFacts, Map<string | undefined, string[]>>;

function name(named: Named, { job, minion, rule, reason }: Occurrence): void {
  if (!job) return;
  const ofJob = named.get(job) ?? new Map();
  named.set(job, ofJob);
  for (const kind of [rule.code, reason?.name]) if (kind) addTo(ofJob, minion, kind);
}

/** Turns one diagnosis into the report's plain data, as far as the filters let it through. */
export class ReportBuilder {
  private readonly facts: FactsView;
  private readonly selection: Selection;
  private readonly ignoring: Ignoring;
  private readonly locate: Locate;
  private readonly ranks: Int32Array;
  private readonly shown: Named = new Map();
  private readonly hidden: Named = new Map();
  private readonly totals = new JobTotals();
  /** By minion: its outcomes that are shown, its jobs whatever its status in them, and its state runs. */
  private readonly tallies: MinionTally[];
  private readonly jobCounts: Int32Array;
  private readonly states = new Map<number, StateCounts[]>();
  private readonly occurrences: Occurrence[];
  private readonly idOf: (occurrence: Occurrence) => string;
  /** With `--open`: what is over, and the ids of the findings that lose an occurrence to that. */
  private readonly recovered: Recovered | undefined;
  private readonly leftOut = new Set<string>();
  private readonly stats: StatsTally | undefined;
  private unlistedRuns = 0;

  constructor(
    private readonly parts: Ingredients,
    private readonly options: ViewOptions,
  ) {
    this.facts = parts.diagnosis.context.facts;
    this.selection = new Selection(options, parts.diagnosis);
    this.ignoring = new Ignoring(options.ignore);
    this.locate = (place) => parts.reading.locate(place);
    this.ranks = ranksOf(this.facts);
    this.tallies = this.facts.minions.map(emptyTally);
    this.jobCounts = new Int32Array(this.facts.minions.length);
    const inWindow = (options.since ?? options.until) ? parts.diagnosis.errorsOnlyIn(this.selection) : [];
    this.occurrences = parts.retention.archive
      .occurrencesIn(parts.diagnosis)
      .concat(parts.diagnosis.occurrences, inWindow);
    this.idOf = idsOf(this.occurrences);
    this.stats = options.include?.includes("stats") ? new StatsTally(this.facts) : undefined;
    this.recovered = options.open ? new Recovered(parts.diagnosis.context, this.occurrences) : undefined;
  }

  build(): BriefReport {
    const { diagnosis, correlator, reading, retention } = this.parts;
    const { options, selection, facts, occurrences: all } = this;
    const indexOf = (id: string): number => facts.findMinion(id)?.index ?? -1;
    const occurrences = bounded(all.filter((occurrence) => this.admit(occurrence)));
    this.countArchive();
    const jobs = this.buildJobs();
    const jobsOf = (id: string): number => this.jobCounts[indexOf(id)] ?? 0;
    const input = inputOf(reading, diagnosis.context, correlator.unknownTags);
    const findings = findingsOf(
      {
        context: diagnosis.context,
        locate: this.locate,
        jobsOf,
        idOf: this.idOf,
        isTicket: holdsPrintedOutput(input.forms),
      },
      occurrences,
    );
    const changes = options.include?.includes("changes")
      ? new ChangeTally(facts, this.locate, (run, minion) => this.showsRun(run, minion))
      : undefined;
    const minions = this.buildMinions(findings, changes);
    const keys = new Set(jobs.map((job) => job.batch));
    const brevity = options.onlyProblems ? ["Healthy jobs and minions are counted, not listed."] : [];
    const dropped = changes && facts.stateRuns.droppedUpTo !== undefined ? [DROPPED_RUNS] : [];
    for (const { id } of findings) this.leftOut.delete(id);
    const { narrowsJobs, narrowsRows, since, until } = selection;
    const leftOut = options.open ? this.leftOut.size : undefined;
    const unmatched = unmatchedFilters(options, diagnosis);
    const ruleErrors = [...new Map([...retention.archive.ruleErrors, ...diagnosis.context.ruleErrors.byCode])].map(
      ([code, message]) => ({ code, message }),
    );
    const hasComplaint = diagnosis.context.pasted.complaint !== undefined;
    const { now } = options;
    const scope = { narrowsJobs, narrowsRows, since, until, leftOut, now, unmatched, ruleErrors, hasComplaint };
    return {
      schemaVersion: 1,
      summary: summaryOf(this.totals, minions, findings, input, scope),
      input,
      notes: [
        ...ruleErrors.map(noteOn),
        ...unmatched.map((miss) => `The filters may hide what you are looking for: ${miss}.`),
        ...inputNotes(input, facts, this.totals.silentJobs > 0),
        ...brevity,
        ...retention.notes,
        ...dropped,
      ],
      ...(ruleErrors.length > 0 && { ruleErrors }),
      findings,
      jobs,
      batches: diagnosis.batches
        .map((batch) => batchOf(diagnosis, batch, options.showData === true))
        .filter(({ key }) => keys.has(key)),
      minions,
      ignored: this.ignoring.summary(facts.coverage.stamp.now),
      ...(options.groupBy && { groups: groupsOf(minions) }),
      ...(options.baseline && {
        fixed: compareWithBaseline(
          diagnosis.context,
          options.baseline,
          findings,
          all.filter((each) => selection.isInTime(each)),
          this.idOf,
          ({ at, timing }) => timing === "guess" || selection.showsTime(at),
        ),
      }),
      ...(this.stats && { stats: this.stats.total(correlator.tagCounts.all) }),
      ...(options.include?.includes("reactors") && {
        reactors: reactorsOf(diagnosis.context, correlator.tagCounts.all),
      }),
      ...(this.unlistedRuns > 0 && { unlistedRuns: this.unlistedRuns }),
      ...(changes && { changes: changes.changes }),
    };
  }

  private admit(occurrence: Occurrence): boolean {
    const { job, outcome } = occurrence;
    const minion = outcome ? undefined : this.facts.findMinion(occurrence.minion ?? "");
    const status = outcome?.status ?? (job && minion && outcomeOf(this.parts.diagnosis, job, minion)?.status);
    if (!this.selection.showsOccurrence(occurrence, status)) return false;
    const isHidden = this.ignoring.hides(occurrence, this.idOf);
    if (this.recovered?.has(occurrence)) {
      if (!isHidden) this.leftOut.add(this.idOf(occurrence));
      return false;
    }
    name(isHidden ? this.hidden : this.shown, occurrence);
    return !isHidden;
  }

  /** Dropped jobs cannot be filtered any more, so they count only where no filter asks about them. */
  private countArchive(): void {
    const { narrowsJobs } = this.selection;
    const narrowsRows = this.selection.narrowsRows || this.recovered !== undefined;
    const { archive } = this.parts.retention;
    if (!narrowsJobs && !narrowsRows) this.totals.addDropped(archive.totals);
    for (const { id, index } of narrowsJobs || archive.minions.size === 0 ? [] : this.facts.minions) {
      const tally = archive.minions.get(id) ?? emptyTally();
      this.jobCounts[index] = totalOf(tally.counts);
      if (!narrowsRows) this.tallies[index] = { ...tally, counts: { ...tally.counts } };
    }
  }

  private buildJobs(): Job[] {
    const { diagnosis } = this.parts;
    const parents = new Map(
      [...diagnosis.orchestrations].flatMap(([parent, steps]) =>
        steps.flatMap(({ jobs }) => jobs.map((job) => [job, parent] as const)),
      ),
    );
    const batches = new Map(
      diagnosis.batches.flatMap(({ ping, waves }) =>
        [ping, ...waves].map((job) => [job, (ping ?? waves[0])?.key] as const),
      ),
    );
    const shown = diagnosis.context.jobs.filter((job) => this.selection.showsJob(job));
    const most = this.options.onlyProblems ? 0 : this.options.mostQuietRuns;
    const quiet = most === undefined || this.selection.narrowsRows ? [] : this.quietRuns(shown, parents);
    const unlisted = quiet.slice(0, Math.max(0, quiet.length - (most ?? 0)));
    const jobs: Job[] = [];
    let next = 0;
    for (const job of shown) {
      const isUnlisted = job === unlisted[next];
      const built = isUnlisted ? undefined : this.buildJob(job, parents.get(job), batches.get(job));
      if (isUnlisted) this.countQuietRun(unlisted[next++] as JobFacts);
      if (built) jobs.push(built);
    }
    this.unlistedRuns = this.options.onlyProblems ? 0 : unlisted.length;
    return jobs;
  }

  private quietRuns(jobs: JobFacts[], parents: Map<JobFacts, JobFacts>): JobFacts[] {
    return jobs.filter((job) => job.isQuietRun && !this.shown.has(job) && !parents.has(job));
  }

  private countQuietRun(job: JobFacts): void {
    const index = job.replies.anyMinion;
    (this.jobCounts[index] as number)++;
    countOutcome(this.tallies[index] as MinionTally, "succeeded", job.first.at);
    this.totals.addSuccess();
    this.stats?.add(job, ONE_SUCCESS, [index]);
  }

  private passesFilters(job: JobFacts, index: number, status: Status): boolean {
    const minion = this.facts.minionAt(index);
    if (!this.selection.showsMinion(minion.id) || this.recovered?.hasRow(job, minion.id)) return false;
    const cause = isHealthy(status) ? undefined : outcomeOf(this.parts.diagnosis, job, minion)?.cause;
    return this.selection.showsOutcome(status, [cause, ...(this.shown.get(job)?.get(minion.id) ?? [])]);
  }

  /** A run goes with its job's row. One whose job an endless input has dropped is filtered by what the run itself holds. */
  private showsRun({ job: key, at, call, result }: Run, { id }: MinionFacts): boolean {
    const { selection, options } = this;
    const job = this.facts.jobs.get(key);
    const isJobShown = job
      ? selection.showsJob(job)
      : options.job === undefined &&
        selection.showsTime(at) &&
        passesGlobs(options.funs, call.fun) &&
        passesGlobs(options.users, call.user);
    const codes = (job && this.shown.get(job)?.get(id)) ?? [];
    return isJobShown && selection.showsMinion(id) && selection.showsOutcome(result.outcome, codes);
  }

  private buildJob(job: JobFacts, parent: JobFacts | undefined, batch: string | undefined): Job | undefined {
    const { options, selection, ranks, facts, tallies, jobCounts } = this;
    const { diagnosis } = this.parts;
    const [named, hidden] = [this.shown.get(job), this.hidden.get(job)];
    const isBrief = Boolean(options.onlyProblems || options.countsHealthy);
    const isIgnored = (id: string): boolean => hidden?.has(id) === true && !named?.has(id);
    const namedIndexes = new Set([...(named?.keys() ?? [])].map((id) => facts.findMinion(id ?? "")?.index));
    const isWorthListing = (index: number, status: Status): boolean =>
      namedIndexes.has(index) || !(isHealthy(status) || (options.onlyProblems && isIgnored(facts.minionAt(index).id)));
    const passing = selection.narrowsRows || this.recovered?.hasAnyOf(job) ? noCounts() : undefined;
    const indexes: number[] = [];
    const succeeded: string[] | undefined = options.namesSucceeded ? [] : undefined;
    const counted: number[] | undefined = this.stats && [];
    const startedAt = job.start.at;
    const counts = visitOutcomes(diagnosis, job, (index, status) => {
      (jobCounts[index] as number)++;
      if (passing && !this.passesFilters(job, index, status)) return;
      if (passing) passing[status]++;
      countOutcome(tallies[index] as MinionTally, status, startedAt);
      counted?.push(index);
      if (!isBrief || isWorthListing(index, status)) indexes.push(index);
      else if (status === "succeeded") succeeded?.push(facts.minionAt(index).id);
      else if (succeeded && status === "returned") indexes.push(index);
    });
    const isOwnOutcomeShown =
      job.kind !== "minion" && selection.showsMinion(undefined) && selection.showsOutcome(statusOf(job, counts), []);
    if (passing && selection.narrowsRows && totalOf(passing) === 0 && !named && !isOwnOutcomeShown) return undefined;
    this.totals.add(job, counts, passing, this.recovered?.hasRow(job, undefined));
    const isOver = options.job === undefined && this.recovered?.hasJob(job) && isSettled(job, counts);
    if (counted && !(isOver && !named)) this.stats?.add(job, counts, counted);
    if ((options.onlyProblems || isOver) && !named) return undefined;
    indexes.sort((a, b) => (ranks[a] as number) - (ranks[b] as number));
    const listed = indexes.map((index) => outcomeOf(diagnosis, job, facts.minionAt(index)) as Outcome);
    const rows = listed.map((outcome) =>
      Object.assign(rowOf(job, outcome, isIgnored(outcome.minion.id)), momentsOf(diagnosis, job, outcome)),
    );
    for (const [at, { states }] of options.include?.includes("histories") ? rows.entries() : [])
      if (states) addTo(this.states, indexes[at] as number, states);
    const answersOf = isBrief || passing ? indexes : undefined;
    const built = jobOf(diagnosis, job, {
      counts,
      rows,
      answersOf,
      parent,
      batch,
      showsData: options.showData === true,
    });
    if (options.include?.includes("timelines")) built.timeline = timelineOf(diagnosis, job, listed, this.locate);
    return succeeded ? Object.assign(built, { succeeded }) : built;
  }

  private buildMinions(findings: Finding[], changes: ChangeTally | undefined): Minion[] {
    const { options, selection, ranks } = this;
    const codes = new Map<string, string[]>();
    for (const { code, minions } of findings)
      for (const id of minions) if (!codes.get(id)?.includes(code)) addTo(codes, id, code);
    const isFiltered = selection.narrowsJobs || Boolean(options.statuses ?? options.causes);
    const isShown = ({ id, index }: MinionFacts): boolean =>
      selection.showsMinion(id) && (!isFiltered || this.tallies[index]?.status !== null || codes.has(id));
    const shown = this.facts.minions
      .filter(isShown)
      .sort((a, b) => (ranks[a.index] as number) - (ranks[b.index] as number));
    return shown.map((facts) => {
      const { counts, status } = this.tallies[facts.index] as MinionTally;
      const minion = minionOf(facts, { counts, status, findings: codes.get(facts.id) ?? [] }, options.groupBy);
      const release = this.facts.releases.minions.get(facts.index)?.text;
      Object.assign(minion, release && { release }, changes?.standingOf(facts.index));
      if (!options.include?.includes("histories")) return minion;
      return {
        ...minion,
        states: totalStates(this.states.get(facts.index) ?? []),
        history: historyOf(facts, this.locate, (at) => selection.showsTime(at)),
      };
    });
  }
}
