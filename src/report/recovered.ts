import type { RuleContext } from "../diagnose/context.js";
import { reliefOf } from "../diagnose/recovery.js";
import { findingKey, type Occurrence } from "../diagnose/rule.js";
import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import { timeOfOccurrence } from "./finding-ids.js";

/** What `--open` leaves out, minion by minion. Only what is seen to be over is; what cannot be told stays open. */
export class Recovered {
  private readonly occurrences = new Set<Occurrence>();
  /** For a silent or failed minion of a job, whether all that went wrong with it there is over. */
  private readonly rows = new Map<Job, Map<string | undefined, boolean>>();

  constructor(context: RuleContext, occurrences: Occurrence[]) {
    const isOver = ({ minion, recovery }: Occurrence): boolean =>
      reliefOf(context, minion === undefined ? undefined : context.facts.findMinion(minion), recovery) !== undefined;
    for (const group of groupBy(occurrences, (each) => `${findingKey(each)}\n${each.minion}`).values()) {
      // A finding's own `recovered` goes by each minion's latest occurrence too.
      const latest = group.reduce((last, each) => (timeOfOccurrence(each) >= timeOfOccurrence(last) ? each : last));
      for (const each of isOver(latest) ? group : group.filter(isOver)) this.occurrences.add(each);
    }
    for (const each of occurrences) {
      if (!each.job || !each.outcome) continue;
      const rows = this.rows.get(each.job) ?? new Map();
      this.rows.set(each.job, rows.set(each.minion, rows.get(each.minion) !== false && this.has(each)));
    }
  }

  has(occurrence: Occurrence): boolean {
    return this.occurrences.has(occurrence);
  }

  /** Without a minion, it asks about a runner's own failure. */
  hasRow(job: Job, minion: string | undefined): boolean {
    return this.rows.get(job)?.get(minion) === true;
  }

  hasAnyOf(job: Job): boolean {
    return [...(this.rows.get(job)?.values() ?? [])].includes(true);
  }

  /** Whether something went wrong in the job, and all of it is over. */
  hasJob(job: Job): boolean {
    const rows = this.rows.get(job);
    return rows !== undefined && [...rows.values()].every(Boolean);
  }
}
