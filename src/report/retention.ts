import { joinFacts } from "../correlate/joins.js";
import { conclude } from "../diagnose/advice/conclusion.js";
import type { DiagnosisOptions } from "../diagnose/context.js";
import { type Diagnosis, diagnose } from "../diagnose/diagnose.js";
import { count } from "../diagnose/phrases.js";
import { reliefOf } from "../diagnose/recovery.js";
import type { Occurrence } from "../diagnose/rule.js";
import { asCompound, readsCache } from "../salt/targets.js";
import { MINUTE } from "../salt/time.js";
import type { Facts } from "../store/facts.js";
import type { Job } from "../store/job.js";
import { Archive, keyOf } from "./archive.js";
import { findJobs, withRelatives } from "./selection.js";

/** Only a job that has been quiet this long is dropped: longer than a minion goes on resending a return. */
const QUIET_TIME = 5 * MINUTE;
/** A diagnosis is costly, so each one makes room for a while. */
const SHARE_KEPT = 0.75;
/** The share of the bounds that old jobs may take on top, for the evidence that they hold. */
const SHARE_HELD = 0.5;
/** Up to this many samples, the jobs that their findings cite are looked up and held too. */
const MOST_TRACED = 2000;

/** Keeps an endless input within its bounds, by dropping the oldest jobs and signs of life. */
export class Retention {
  readonly archive = new Archive();
  /** The keys of old jobs that were kept for their evidence. They do not count against the bounds. */
  private held = new Set<string>();

  constructor(
    private readonly facts: Facts,
    private readonly options: DiagnosisOptions,
  ) {}

  get notes(): string[] {
    const { jobs } = this.archive.totals;
    const { hasDroppedDetails, hasThinned } = this.facts.compaction;
    const notes = [
      hasDroppedDetails &&
        "The input is long, so the state counts and progress of older healthy returns were not kept.",
      jobs > 0 &&
        `The oldest ${count(jobs, "job")} remain only as counts and findings, which later events cannot correct.`,
      hasThinned && "Only some of the minions' oldest signs of life were kept.",
    ];
    return notes.filter((note) => note !== false);
  }

  enforceBounds(): void {
    const { facts } = this;
    const quiet = this.quietJobs();
    const counted = quiet.filter(({ key }) => !this.held.has(key));
    const isOver = this.latestWithin(counted, 1).length < counted.length;
    if (!isOver && !facts.compaction.needsThinning) return;
    const joined = joinFacts(facts);
    const before = diagnose(joined, this.options);
    if (isOver) {
      const recent = new Set(this.latestWithin(counted, SHARE_KEPT));
      const old = new Set(quiet.filter((job) => !recent.has(job)).map(({ key }) => key));
      for (const key of joined.absorbed.values()) old.delete(key);
      this.archiveOld(before, old);
      for (const key of old) if (!this.held.has(key)) this.forget(key, joined.absorbed.get(key));
    }
    if (facts.compaction.needsThinning) facts.compaction.thinActivity();
    const after = diagnose(joinFacts(facts), this.options);
    this.archive.addVanished(before, after);
    this.markChangedCauses(before, after);
  }

  private forget(key: string, absorbed: string | undefined): void {
    this.facts.forget(key);
    if (absorbed !== undefined) this.facts.forget(absorbed);
  }

  private quietJobs(): Job[] {
    const { coverage, jobs } = this.facts;
    const horizon = Math.max(coverage.stamp.latest ?? 0, coverage.log.latest ?? 0) - QUIET_TIME;
    return [...jobs.values()]
      .filter((job) => !jobs.has(job.probe?.subject ?? "") && job.endAt < horizon)
      .sort((a, b) => a.start.at - b.start.at);
  }

  /** The last of these jobs that together fit into a share of the bounds. */
  private latestWithin(jobs: Job[], share: number): Job[] {
    const bounds = this.facts.plan.thresholds;
    let [outcomes, troubled] = [0, 0];
    const lastOver = jobs.findLastIndex((job, index) => {
      for (const { replies } of [job, ...job.probes]) {
        outcomes += 1 + replies.size;
        troubled += replies.troubled;
      }
      const used = [
        (jobs.length - index) / bounds.jobs,
        outcomes / bounds.outcomes,
        troubled / bounds.troubledOutcomes,
      ];
      return Math.max(...used) > share;
    });
    return jobs.slice(lastOver + 1);
  }

  /** Chooses the old jobs to hold, and archives the others. */
  private archiveOld(diagnosis: Diagnosis, old: Set<string>): void {
    const { selectedJob } = this.facts.plan;
    const jobs = diagnosis.context.jobs.filter(({ key }) => old.has(key));
    const samples = new Map<string, Occurrence>();
    for (const each of diagnosis.occurrences)
      if (each.outcome?.status === "silent" && old.has(each.job?.key ?? "")) samples.set(keyOf(each), each);
    const wanted = evidenceJobs(diagnosis, jobs, [...samples.values()]);
    for (const { restsOn = [] } of diagnosis.occurrences) for (const job of restsOn) wanted.add(job);
    for (const job of reliefJobs(diagnosis, wanted)) wanted.add(job);
    const selected = selectedJob === undefined ? [] : withRelatives(diagnosis, findJobs(diagnosis, selectedJob));
    const held = new Set([
      ...this.latestWithin(
        jobs.filter((job) => wanted.has(job)),
        SHARE_HELD,
      ),
      ...selected,
    ]);
    this.held = new Set([...held].map(({ key }) => key));
    for (const job of jobs)
      if (wanted.has(job) && !held.has(job) && job.target && readsCache(job.target)) this.facts.loseListing(job);
    const sampleJobs = new Map([...samples].map(([key, { job }]) => [key, job as Job]));
    this.archive.add(
      diagnosis,
      jobs.filter((job) => !held.has(job)),
      sampleJobs,
    );
  }

  /** A silence that would get another cause for want of what was just dropped gets none. */
  private markChangedCauses({ awaited }: Diagnosis, after: Diagnosis): void {
    for (const [{ key }, statuses] of awaited) {
      const job = after.context.facts.jobs.get(key);
      for (const [minion, { cause }] of job ? statuses : []) {
        const now = after.awaited.get(job as Job)?.get(minion)?.cause;
        const stored = cause !== undefined && now !== undefined && now !== cause ? this.facts.jobs.get(key) : undefined;
        if (stored) stored.detailOf(minion.index).hasLostEvidence = true;
      }
    }
  }
}

/** The jobs that show the recovery from what went wrong in these. Without them it would look open again. */
function reliefJobs({ context, occurrences }: Diagnosis, jobs: Set<Job | undefined>): (Job | undefined)[] {
  return occurrences
    .filter(({ job }) => job && jobs.has(job))
    .map(({ minion, recovery }) => reliefOf(context, context.facts.findMinion(minion ?? ""), recovery)?.job);
}

/** Equal for jobs that listed the same minions, and heard from the same ones that they had not listed. */
function listingHash({ replies }: Job): number {
  let hash = 0;
  for (const minion of replies.minions())
    hash = (hash + (Math.imul(2 * minion + (replies.isListed(minion) ? 1 : 2), 0x9e3779b1) >>> 7) ** 2) % 2 ** 50;
  return hash;
}

/**
 * The old jobs that later verdicts may rest on: the latest with each silence and those that its finding cites,
 * the latest that waits for each minion or names each unknown one, and the latest with each list that the master drew
 * from its cache.
 */
function evidenceJobs({ awaited, context }: Diagnosis, old: Job[], samples: Occurrence[]): Set<Job | undefined> {
  const latest = new Map<string, Job>();
  for (const job of old) {
    if (job.target && readsCache(job.target)) latest.set(`${asCompound(job.target)} ${listingHash(job)}`, job);
    for (const [{ index }, { status }] of awaited.get(job) ?? [])
      if (status !== "silent") latest.set(`${status} ${index}`, job);
    for (const id of context.strangersIn(job)) latest.set(`unknown ${id}`, job);
  }
  const jobAt = new Map(old.flatMap((job) => [job, ...job.probes].map(({ start }) => [start.place, job] as const)));
  const cited = samples.slice(-MOST_TRACED).flatMap((sample) => {
    const activity = context.facts.findMinion(sample.minion ?? "")?.activity;
    return conclude(context, sample).evidence.map(({ provenance }) => {
      const replied = context.facts.jobBySerial(activity?.at(provenance)?.job ?? 0);
      return jobAt.get(provenance.place) ?? jobAt.get(replied?.start.place ?? -1);
    });
  });
  return new Set([...latest.values(), ...samples.map(({ job }) => job), ...cited]);
}
