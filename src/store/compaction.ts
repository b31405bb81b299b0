import { addTo } from "../salt/values.js";
import { type EventColumns, jobOf, kindBitOf, REPLY_KINDS } from "./activity.js";
import type { ActivityLog } from "./activity-log.js";
import type { Job } from "./job.js";
import type { Minion } from "./minion.js";
import type { Plan } from "./plan.js";

/** The parts of the facts that compaction works on. */
interface Compactable {
  plan: Plan;
  jobs: ReadonlyMap<string, Job>;
  minions: readonly Minion[];
  activityLog: ActivityLog;
  jobBySerial(serial: number): Job | undefined;
}

/** Takes from healthy returns what only a view shows, and says whether there was any. */
function dropHealthyDetails({ details, replies }: Job): boolean {
  let hasDropped = false;
  for (const [minion, detail] of details ?? []) {
    if (replies.replyOf(minion) !== "succeeded" || detail.result?.isTrimmed) continue;
    hasDropped ||= Boolean(detail.result ?? detail.progress) || detail.body !== undefined;
    detail.result = detail.progress = detail.body = detail.quote = undefined;
    if (Object.values(detail).every((value) => value === undefined)) details?.delete(minion);
  }
  return hasDropped;
}

/** Makes the facts smaller as the input grows. */
export class Compaction {
  /** An endless input has lost details that the view would have shown. */
  hasDroppedDetails = false;
  hasThinned = false;
  private observations = 0;
  private nextSweep: number;
  private thinnedSize = 0;
  private changed = new Set<Job>();
  /** Returns come in runs of one job, which then costs no look-up. */
  private lastChanged: Job | undefined;

  constructor(private readonly facts: Compactable) {
    this.nextSweep = facts.plan.thresholds.firstSweep;
  }

  noteChange(job: Job): void {
    if (job !== this.lastChanged) this.changed.add(job);
    this.lastChanged = job;
  }

  get untilSweep(): number {
    return this.nextSweep - this.observations;
  }

  /** Counts observations, and says whether that brought a sweep. How the bytes were cut thus changes nothing. */
  count(observations: number): boolean {
    this.observations += observations;
    if (this.observations < this.nextSweep) return false;
    const { minions, plan } = this.facts;
    // Packing looks at every minion, so it must not come more often than they are many.
    this.nextSweep += Math.max(Math.min(plan.thresholds.rarestSweep, this.observations), minions.length);
    this.sweep();
    return true;
  }

  /** Loses nothing that a rule can ask about. */
  private sweep(): void {
    const { activityLog, plan } = this.facts;
    activityLog.pack();
    const isPastBound = plan.isEndless && this.observations > plan.thresholds.detailedObservations;
    for (const job of this.changed) {
      if (plan.selectedJob !== undefined && job.key.includes(plan.selectedJob)) continue;
      if (!plan.keepsHealthyDetails) dropHealthyDetails(job);
      else if (isPastBound && dropHealthyDetails(job)) this.hasDroppedDetails = true;
    }
    [this.changed, this.lastChanged] = [new Set(), undefined];
  }

  /** What thinning had to keep does not count against the bound, or it would be thinned again at every sweep. */
  get needsThinning(): boolean {
    return this.facts.activityLog.size > Math.max(this.facts.plan.thresholds.signsOfLife, 1.5 * this.thinnedSize);
  }

  /**
   * Of old activity, keeps the replies to the jobs that are kept, all that a minion did while such a job waited for it,
   * and between those waits the first and last event of each kind.
   */
  thinActivity(): void {
    const { facts } = this;
    const waits = new Map<number, Wait[]>();
    for (const job of facts.jobs.values()) {
      const subject = facts.jobs.get(job.probe?.subject ?? "") ?? job;
      for (const minion of job.replies.minions((reply) => reply === "none" || reply === "not-running"))
        if (!subject.hasReturned(minion)) addTo(waits, minion, { from: subject.first.at, to: subject.endAt });
    }
    facts.activityLog.thin(facts.plan.thresholds.signsOfLife / 6, (minion, events) =>
      eventsToKeep(events, waits.get(minion) ?? [], (job) => facts.jobBySerial(job) !== undefined),
    );
    this.thinnedSize = facts.activityLog.size;
    this.hasThinned = true;
  }
}

interface Wait {
  from: number;
  to: number;
}

function eventsToKeep({ at, code }: EventColumns, waits: Wait[], isJobKept: (job: number) => boolean): number[] {
  waits.sort((a, b) => b.from - a.from);
  const kept = new Set<number>();
  let lastOfKind = new Map<number, number>();
  let waitedUntil = Number.NEGATIVE_INFINITY;
  const endStretch = (): void => {
    for (const index of lastOfKind.values()) kept.add(index);
    lastOfKind = new Map();
  };
  for (let index = 0; index < at.length; index++) {
    const time = at[index] as number;
    const kind = kindBitOf(code[index] as number);
    while ((waits.at(-1)?.from ?? Number.POSITIVE_INFINITY) < time) {
      waitedUntil = Math.max(waitedUntil, (waits.pop() as Wait).to);
      endStretch();
    }
    const isKeptReply = (kind & REPLY_KINDS) !== 0 && isJobKept(jobOf(code[index] as number));
    if (isKeptReply || time <= waitedUntil || !lastOfKind.has(kind)) kept.add(index);
    if (time > waitedUntil) lastOfKind.set(kind, index);
  }
  endStretch();
  return [...kept].sort((a, b) => a - b);
}
