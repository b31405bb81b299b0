import type { Diagnosis } from "../diagnose/diagnose.js";
import type { Occurrence } from "../diagnose/rule.js";
import { passesGlobs } from "../salt/glob.js";
import type { Job } from "../store/job.js";
import type { ViewOptions } from "./options.js";
import type { Status } from "./types.js";
import { windowOf } from "./window.js";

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
    for (const { jobs } of diagnosis.orchestrations.get(job) ?? []) for (const child of jobs) family.add(child);
    const batch = diagnosis.batches.find(({ ping, waves }) => ping === job || waves.includes(job));
    for (const member of batch ? [batch.ping, ...batch.waves] : []) if (member) family.add(member);
  }
  return family;
}

/** The names that a job's function goes by: each of a compound job's, and a runner's also without its prefix. */
export const funNamesOf = (fun: string | null | undefined): string[] =>
  (fun ?? "").split(",").flatMap((name) => [name, name.replace(/^(runner|wheel)\./, "")]);

/** Whether one of a thing's names passes a filter's globs. */
export const passesAnyName = (patterns: string[] | undefined, names: (string | null | undefined)[]): boolean =>
  !patterns || names.some((name) => passesGlobs(patterns, name ?? undefined));

/** What has no status, such as a line in a log, passes no filter by status. */
export const passesStatus = (statuses: Status[] | undefined, status: Status | undefined): boolean =>
  !statuses || statuses.includes(status as Status);

/** The filters, made ready for one report. */
export class Selection {
  /** Whether a job is shown only if one of its minions passes. */
  readonly narrowsRows: boolean;
  readonly narrowsJobs: boolean;
  readonly since: number;
  readonly until: number;
  private readonly family: Set<Job> | undefined;
  private readonly minionFits = new Map<string, boolean>();

  constructor(
    private readonly filters: ViewOptions,
    diagnosis: Diagnosis,
  ) {
    const end = diagnosis.context.facts.stretches.at(-1)?.to ?? diagnosis.context.jobs.at(-1)?.start.at ?? 0;
    [this.since, this.until] = windowOf(filters, diagnosis.context.facts.stretches[0]?.from ?? end, end);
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
    return !this.narrowsJobs || (this.showsTime(job.start.at, job.endAt) && this.showsCall(job));
  }

  private showsCall(job: Job): boolean {
    const { funs, users } = this.filters;
    return (
      (!funs || passesAnyName(funs, funNamesOf(job.fun))) &&
      passesGlobs(users, job.user) &&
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
    return passesStatus(statuses, status) && passesAnyName(causes, codes);
  }

  isInTime({ job, citation: { provenance }, repeats, span }: Occurrence): boolean {
    if (job) return this.showsTime(repeats?.first.at ?? job.start.at, job.endAt);
    if (span && this.showsTime(span.from, span.to)) return true;
    return provenance.timing === "guess" || this.showsTime(repeats?.first.at ?? provenance.at, provenance.at);
  }

  /** `status` is that of the occurrence's minion in its job. */
  showsOccurrence(occurrence: Occurrence, status: Status | undefined): boolean {
    const { job, minion, rule, reason, outcome } = occurrence;
    const { funs, users } = this.filters;
    const isJobShown = (job ? this.showsCall(job) : !(funs ?? users ?? this.family)) && this.isInTime(occurrence);
    return (
      isJobShown && this.showsMinion(minion) && this.showsOutcome(status, [rule.code, outcome?.cause, reason?.name])
    );
  }
}
