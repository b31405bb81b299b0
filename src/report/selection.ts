import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Occurrence } from "../diagnose/rule.js";
import { passesGlobs } from "../salt/glob.js";
import { SECOND } from "../salt/time.js";
import type { Job } from "../store/job.js";
import type { Moment, ViewOptions } from "./options.js";
import type { Status } from "./types.js";

/** The jobs whose key holds the text, or the one whose key it is. A probe's jid leads to its job. */
export function findJobs({ context }: Diagnosis, part: string): Job[] {
  const exact = context.facts.jobs.get(part);
  const found = exact
    ? [context.facts.jobs.get(exact.probe?.subject ?? "") ?? exact]
    : context.jobs.filter((job) => job.key.includes(part));
  return found.filter((job) => !job.probe);
}

export function withRelatives(diagnosis: Diagnosis, jobs: Job[]): Set<Job> {
  const family = new Set(jobs);
  for (const job of family) {
    for (const { child } of diagnosis.orchestrations.get(job) ?? []) if (child) family.add(child);
    const batch = diagnosis.batches.find(({ ping, waves }) => ping === job || waves.includes(job));
    for (const member of batch ? [batch.ping, ...batch.waves] : []) if (member) family.add(member);
  }
  return family;
}

/** The filters, made ready for one report. */
export class Selection {
  /** Whether a job is shown only if one of its minions passes. */
  readonly narrowsRows: boolean;
  readonly narrowsJobs: boolean;
  private readonly since: number;
  private readonly until: number;
  private readonly family: Set<Job> | undefined;
  private readonly minionFits = new Map<string, boolean>();

  constructor(
    private readonly filters: ViewOptions,
    diagnosis: Diagnosis,
  ) {
    const end = diagnosis.context.facts.stretches.at(-1)?.to ?? diagnosis.context.jobs.at(-1)?.start.at ?? 0;
    const timeOf = (moment: Moment): number =>
      moment instanceof Date ? moment.getTime() * 1000 : end - moment.secondsBeforeEnd * SECOND;
    this.since = filters.since ? timeOf(filters.since) : Number.NEGATIVE_INFINITY;
    this.until = filters.until ? timeOf(filters.until) : Number.POSITIVE_INFINITY;
    this.family = filters.job === undefined ? undefined : withRelatives(diagnosis, findJobs(diagnosis, filters.job));
    const keys = filters.jobKeys && new Set(filters.jobKeys);
    if (keys) this.family = new Set(diagnosis.context.jobs.filter(({ key }) => keys.has(key)));
    this.narrowsRows = Boolean(filters.minions ?? filters.statuses ?? filters.causes);
    this.narrowsJobs = Boolean(filters.since ?? filters.until ?? filters.funs ?? filters.users ?? this.family);
  }

  showsTime(from: number, to = from): boolean {
    return to >= this.since && from <= this.until;
  }

  showsJob(job: Job): boolean {
    const { funs, users } = this.filters;
    const isFunShown =
      !funs ||
      (job.fun ?? "")
        .split(",")
        .some((fun) => passesGlobs(funs, fun) || passesGlobs(funs, fun.replace(/^(runner|wheel)\./, "")));
    return (
      isFunShown &&
      passesGlobs(users, job.user) &&
      this.showsTime(job.start.at, job.endAt) &&
      (this.family?.has(job) ?? true)
    );
  }

  showsMinion(id: string | undefined): boolean {
    if (!this.filters.minions || id === undefined) return !this.filters.minions;
    if (!this.minionFits.has(id)) this.minionFits.set(id, passesGlobs(this.filters.minions, id));
    return this.minionFits.get(id) === true;
  }

  showsOutcome(status: Status | undefined, codes: (string | undefined)[]): boolean {
    const { statuses, causes } = this.filters;
    return (
      (!statuses || statuses.includes(status as Status)) &&
      (!causes || codes.some((code) => causes.includes(code as string)))
    );
  }

  isInTime({ job, citation: { sighting }, repeats }: Occurrence): boolean {
    if (job) return this.showsTime(job.start.at, job.endAt);
    return sighting.timing === "guess" || this.showsTime(repeats?.first.at ?? sighting.at, sighting.at);
  }

  /** `status` is that of the occurrence's minion in its job. */
  showsOccurrence(occurrence: Occurrence, status: Status | undefined): boolean {
    const { job, minion, rule, reason, outcome } = occurrence;
    const { funs, users } = this.filters;
    const isJobShown = job ? this.showsJob(job) : !(funs ?? users ?? this.family) && this.isInTime(occurrence);
    return (
      isJobShown && this.showsMinion(minion) && this.showsOutcome(status, [rule.code, outcome?.cause, reason?.name])
    );
  }
}
