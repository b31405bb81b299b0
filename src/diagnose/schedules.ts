import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";

/** The runs of each minion's each schedule, in the order of time. */
export function schedulesOf(jobs: Job[]): Job[][] {
  const runs = jobs.filter((job) => job.origin === "schedule" && job.lastReturn?.timing === "stamp");
  return [...groupBy(runs, ({ replies, fun, call }) => `${replies.anyMinion} ${fun} ${call?.sls}`).values()];
}

export const endOfRun = (job: Job): number => job.lastReturn?.at ?? job.lastAt;

/** `splay` and the runs' own length move each return about. */
export const SCHEDULE_TOLERANCE = 0.5;
