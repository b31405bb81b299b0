import type { Correlator } from "../correlate/correlator.js";
import type { Job as JobFacts } from "../correlate/job.js";
import { type Minion as MinionFacts, noCounts } from "../correlate/minion.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { count } from "../diagnose/phrases.js";
import type { Strike } from "../diagnose/rule.js";
import type { Reading } from "../input/reading.js";
import { addTo } from "../salt/values.js";
import { findingId, findingsOf } from "./findings.js";
import { Ignoring } from "./ignoring.js";
import { inputNotes, inputOf } from "./input.js";
import { batchOf, countsOf, isSettled, jobOf, statusOf } from "./jobs.js";
import type { Locate } from "./marks.js";
import { groupsOf, historyOf, minionOf, ranksOf } from "./minions.js";
import type { ViewOptions } from "./options.js";
import type { Retention } from "./retention.js";
import { isHealthy, type Outcome, outcomeOf, outcomesOf, rowOf } from "./rows.js";
import { Selection } from "./selection.js";
import { totalStates } from "./state-totals.js";
import { statsOf } from "./stats.js";
import { type JobTotals, summaryOf } from "./summary.js";
import { timelineOf } from "./timeline.js";
import type { Finding, Job, Minion, Report, StateCounts, Status, StatusCounts } from "./types.js";

export interface Ingredients {
  reading: Reading;
  correlator: Correlator;
  retention: Retention;
  diagnosis: Diagnosis;
}

interface MinionTally {
  counts: StatusCounts;
  status: Status | null;
  states: StateCounts[];
}

/** The codes of the strikes that are shown, by job and minion. A strike with no minion stands under `undefined`. */
type Named = Map<JobFacts, Map<string | undefined, string[]>>;

function name(named: Named, { job, minion, rule }: Strike): void {
  if (!job) return;
  const ofJob = named.get(job) ?? new Map();
  named.set(job, ofJob);
  addTo(ofJob, minion, rule.code);
}

/** Turns one diagnosis into the report's plain data, as far as the filters let it through. */
export class ReportBuilder {
  private readonly selection: Selection;
  private readonly ignoring: Ignoring;
  private readonly locate: Locate;
  private readonly shown: Named = new Map();
  private readonly hidden: Named = new Map();
  private readonly tallies: MinionTally[];
  private readonly ranks: Int32Array;
  private readonly totals: JobTotals = {
    jobs: 0,
    unfinishedJobs: 0,
    silentJobs: 0,
    failedJobs: 0,
    outcomes: noCounts(),
  };

  constructor(
    private readonly parts: Ingredients,
    private readonly options: ViewOptions,
  ) {
    const { facts } = parts.correlator;
    this.selection = new Selection(options, parts.diagnosis);
    this.ignoring = new Ignoring(options.ignore);
    this.locate = (place) => parts.reading.locate(place);
    this.ranks = ranksOf(facts);
    this.tallies = facts.minions.map(() => ({ counts: noCounts(), status: null, states: [] }));
  }

  build(): Report {
    const { diagnosis, correlator, reading, retention } = this.parts;
    const { options, selection } = this;
    const { facts } = correlator;
    const allStrikes = retention.archive.strikes.concat(diagnosis.strikes);
    const strikes = allStrikes.filter((strike) => this.admit(strike));
    const jobs = this.buildJobs();
    this.addArchive();
    const jobsOf = (id: string): number =>
      Object.values(this.tallies[facts.findMinion(id)?.index ?? -1]?.counts ?? {}).reduce((sum, each) => sum + each, 0);
    const findings = findingsOf({ facts, locate: this.locate, jobsOf }, strikes);
    const minions = this.buildMinions(findings);
    const input = inputOf(reading, correlator, diagnosis.inquiry.version);
    const keys = new Set(jobs.map((job) => job.batch));
    return {
      schemaVersion: 1,
      summary: summaryOf(this.totals, minions, findings, selection.narrowsJobs ? undefined : input),
      input,
      notes: [...inputNotes(input, correlator), ...this.retentionNotes()],
      findings,
      jobs,
      batches: diagnosis.batches
        .map((batch) => batchOf(diagnosis, batch, options.showData === true))
        .filter(({ key }) => keys.has(key)),
      minions,
      ignored: this.ignoring.summary(facts.coverage.stamp.now),
      ...(options.groupBy && { groups: groupsOf(minions) }),
      ...(options.baseline && { fixed: this.compare(findings, allStrikes, options.baseline.findings) }),
      ...(options.include?.includes("stats") && { stats: statsOf(jobs, correlator.tagCounts) }),
    };
  }

  private admit(strike: Strike): boolean {
    const { diagnosis, correlator } = this.parts;
    const minion = strike.minion === undefined ? undefined : correlator.facts.findMinion(strike.minion);
    const outcome = strike.job && minion && outcomeOf(diagnosis, strike.job, minion);
    const status = outcome?.status ?? (strike.failure ? "failed" : strike.hasRecovered && "silent");
    const cause = strike.rule.code === "mass-silence" ? outcome?.cause : undefined;
    if (!this.selection.showsStrike(strike, status, cause)) return false;
    const isHidden = this.ignoring.hides(strike, cause);
    name(isHidden ? this.hidden : this.shown, strike);
    return !isHidden;
  }

  private buildJobs(): Job[] {
    const { diagnosis } = this.parts;
    const parents = new Map(
      [...diagnosis.orchestrations].flatMap(([parent, steps]) => steps.map(({ child }) => [child, parent] as const)),
    );
    const batches = new Map(
      diagnosis.batches.flatMap(({ ping, waves }) =>
        [ping, ...waves].map((job) => [job, (ping ?? waves[0])?.key] as const),
      ),
    );
    return diagnosis.inquiry.jobs.flatMap((job) =>
      this.selection.showsJob(job) ? (this.buildJob(job, parents.get(job), batches.get(job)) ?? []) : [],
    );
  }

  private buildJob(job: JobFacts, parent: JobFacts | undefined, batch: string | undefined): Job | undefined {
    const { options, selection, ranks } = this;
    const { diagnosis } = this.parts;
    const [named, hidden] = [this.shown.get(job), this.hidden.get(job)];
    const all = outcomesOf(diagnosis, job);
    const counts = countsOf(all, job.folded);
    const passes = ({ minion, status, cause }: Outcome): boolean =>
      selection.showsMinion(minion.id) && selection.showsOutcome(status, cause, ...(named?.get(minion.id) ?? []));
    const outcomes = selection.narrowsRows ? all.filter(passes) : all;
    const isOwnOutcomeShown =
      job.kind !== "minion" && selection.showsMinion(undefined) && selection.showsOutcome(statusOf(job, counts));
    if (selection.narrowsRows && outcomes.length === 0 && !named && !isOwnOutcomeShown) return undefined;
    this.tally(job, outcomes, selection.narrowsRows ? countsOf(outcomes) : counts, counts);
    if (options.onlyProblems && !named) return undefined;
    const isIgnored = ({ minion }: Outcome): boolean => hidden?.has(minion.id) === true && !named?.has(minion.id);
    const isBrief = options.onlyProblems || options.countsHealthy;
    const isWorthListing = (outcome: Outcome): boolean =>
      named?.has(outcome.minion.id) === true ||
      !(isHealthy(outcome.status) || (options.onlyProblems && isIgnored(outcome)));
    const listed = (isBrief ? outcomes.filter(isWorthListing) : outcomes).sort(
      (a, b) => (ranks[a.minion.index] as number) - (ranks[b.minion.index] as number),
    );
    const indexes = isBrief || selection.narrowsRows ? new Set(listed.map(({ minion }) => minion.index)) : undefined;
    const rows = listed.map((outcome) => rowOf(job, outcome, isIgnored(outcome)));
    const built = jobOf(diagnosis, job, {
      counts,
      rows,
      showsAnswer: indexes && ((minion) => indexes.has(minion)),
      parent,
      batch,
      showsData: options.showData === true,
    });
    if (options.include?.includes("timelines")) built.timeline = timelineOf(diagnosis, job, listed, this.locate);
    return built;
  }

  private tally(job: JobFacts, outcomes: Outcome[], shown: StatusCounts, counts: StatusCounts): void {
    const { totals } = this;
    totals.jobs++;
    if (!isSettled(job, counts)) totals.unfinishedJobs++;
    if (shown.silent > 0) totals.silentJobs++;
    if (shown.failed > 0 || (counts.failed === 0 && statusOf(job, counts) === "failed")) totals.failedJobs++;
    for (const status of Object.keys(shown) as Status[]) totals.outcomes[status] += shown[status];
    for (const { minion, status } of outcomes) {
      const tally = this.tallies[minion.index] as MinionTally;
      tally.counts[status]++;
      // A later job in which it succeeded may have been folded.
      tally.status = status === "succeeded" || minion.lastFoldedAt < job.start.at ? status : "succeeded";
      const states = job.details?.get(minion.index)?.verdict?.states;
      if (states) tally.states.push(states);
    }
  }

  /** Folded outcomes have lost their jobs, so they count only where no filter asks about jobs or rows. */
  private addArchive(): void {
    if (this.selection.narrowsJobs || this.selection.narrowsRows) return;
    const { totals } = this;
    const { archive } = this.parts.retention;
    totals.jobs += archive.jobs;
    totals.silentJobs += archive.troubledJobs.silent;
    totals.failedJobs += archive.troubledJobs.failed;
    for (const status of Object.keys(totals.outcomes) as Status[]) {
      totals.outcomes[status] += archive.outcomes[status];
      for (const { index, folded } of this.parts.correlator.facts.minions)
        (this.tallies[index] as MinionTally).counts[status] += folded[status];
    }
  }

  private buildMinions(findings: Finding[]): Minion[] {
    const { options, selection, ranks } = this;
    const codes = new Map<string, string[]>();
    for (const { code, minions } of findings)
      for (const id of minions) if (!codes.get(id)?.includes(code)) addTo(codes, id, code);
    const isFiltered = selection.narrowsJobs || Boolean(options.statuses ?? options.causes);
    const isShown = ({ id, index }: MinionFacts): boolean =>
      selection.showsMinion(id) && (!isFiltered || this.tallies[index]?.status !== null || codes.has(id));
    const shown = this.parts.correlator.facts.minions
      .filter(isShown)
      .sort((a, b) => (ranks[a.index] as number) - (ranks[b.index] as number));
    return shown.map((facts) => {
      const { counts, status, states } = this.tallies[facts.index] as MinionTally;
      const minion = minionOf(
        facts,
        { counts, status: status ?? (counts.succeeded > 0 ? "succeeded" : null), findings: codes.get(facts.id) ?? [] },
        options.groupBy,
      );
      if (!options.include?.includes("histories")) return minion;
      return {
        ...minion,
        states: totalStates(states),
        history: historyOf(facts, this.locate, (at) => selection.showsTime(at)),
      };
    });
  }

  /** Marks each finding as new or ongoing, and gives the baseline's findings that are gone. */
  private compare(
    findings: Finding[],
    strikes: Strike[],
    baseline: NonNullable<ViewOptions["baseline"]>["findings"],
  ): Report["fixed"] {
    const [before, now] = [new Set(baseline.map(({ id }) => id)), new Set(strikes.map(findingId))];
    for (const finding of findings) finding.change = before.has(finding.id) ? "ongoing" : "new";
    const hasSucceeded = (id: string): boolean =>
      (this.tallies[this.parts.correlator.facts.findMinion(id)?.index ?? -1]?.counts.succeeded ?? 0) > 0;
    const gone = baseline.filter(({ id }) => !now.has(id));
    return gone.map(({ id, code, title, minions }) => ({
      id,
      code,
      title,
      minions,
      verified: minions.length > 0 && minions.every(hasSucceeded),
    }));
  }

  private retentionNotes(): string[] {
    const { archive, hasFolded } = this.parts.retention;
    const isNews = this.options.onlyProblems || (hasFolded && !this.options.countsHealthy);
    const folded = this.options.onlyProblems
      ? "Healthy jobs and minions are counted, not listed."
      : "The input is long, so healthy outcomes of settled jobs are counted, not listed.";
    return [
      ...(isNews ? [folded] : []),
      ...(archive.jobs > 0 ? [`The oldest ${count(archive.jobs, "job")} remain only as counts and findings.`] : []),
    ];
  }
}
