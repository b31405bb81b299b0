import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** One minion's runs of one scheduled job, in the order of time. */
export type Schedule = Job[];

export function schedulesOf(jobs: Job[]): Schedule[] {
  const runs = jobs.filter((job) => job.origin === "schedule" && job.answered > 0 && job.first.timing === "stamp");
  return [...groupBy(runs, ({ replies, fun, call }) => `${replies.anyMinion} ${fun} ${call?.sls}`).values()];
}

export const endOfRun = (job: Job): number => job.lastReturn?.at ?? job.lastAt;

/** `splay` and the runs' own length move each return about. */
export const SCHEDULE_TOLERANCE = 0.5;
