import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** One minion's runs of one scheduled job, in the order of time. */
export type Schedule = Job[];

export function schedulesOf(jobs: Job[]): Schedule[] {
  const runs = jobs.filter((job) => job.origin === "schedule" && job.answered > 0 && job.first.timing === "stamp");
  // Most minions have one schedule, and their thousands of runs are then spared a key each.
  const ofMinions = [...groupBy(runs, ({ replies }) => replies.anyMinion).values()];
  const isAlike = (job: Job, _: number, all: Job[]): boolean => job.fun === all[0]?.fun && job.call === all[0]?.call;
  return ofMinions
    .flatMap((own) => (own.every(isAlike) ? [own] : [...groupBy(own, ({ fun, sls }) => `${fun} ${sls}`).values()]))
    .sort(([a], [b]) => (a as Job).start.at - (b as Job).start.at);
}

export const endOfRun = (job: Job): number => job.lastReturn?.at ?? job.lastAt;

/** `splay` and the runs' own length move each return about. */
export const SCHEDULE_TOLERANCE = 0.5;
