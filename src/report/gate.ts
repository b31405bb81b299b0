import { count, someOf } from "../diagnose/phrases.js";
import { matchesGlob } from "../salt/glob.js";
import { NameFilter } from "../salt/name-filter.js";
import { isDryRun } from "./gate-expectations.js";
import { type GateMinion, gateMinionsOf, type MinionRules, type Opening, openingsOf } from "./gate-minions.js";
import { isProblem } from "./rows.js";
import type { Job, OrchestrationStep, Report } from "./types.js";

export interface GateResult {
  state: "passed" | "failed" | "unfinished";
  /** Waiting longer cannot change it. */
  isFinal: boolean;
  reason: string;
  minions: GateMinion[];
}

export interface GateOptions extends MinionRules {
  /** The batches, where they are known better than by their pattern on the bus. */
  openings?: Opening[];
  /** The command has ended, and would have stopped its batch at a failure. */
  failsHard?: boolean;
}

export const hasTrouble = ({ counts, missing }: Job): boolean => counts.failed + counts.silent + missing.length > 0;

export const idsWith = (minions: GateMinion[], outcome: GateMinion["outcome"]): string[] =>
  minions.filter((minion) => minion.outcome === outcome).map(({ id }) => id);

/** Whether more is to come of it than returns, which are waited for minion by minion. A list may be an open batch's wave. */
const isOpen = ({ settled, counts, targetType }: Job): boolean =>
  !settled && (counts.running + counts.pending === 0 || targetType === "list");

/** A step that failed through its minions is judged by them; one that kept others from running is not. */
function isBroken({ kind, status, steps = [], counts }: Job, jobs: Job[], openings: Opening[]): boolean {
  if (status !== "failed") return false;
  if (kind === "minion") return counts.failed === 0;
  const isJudgedElsewhere = (step: OrchestrationStep): boolean => {
    const child = jobs.find(({ key }) => key === step.job);
    if (!child || step.failhard) return false;
    const batch = openings
      .map(({ ping, waves }) => [ping, ...waves])
      .find((all) => all.some(({ key }) => key === child.key));
    return child.status === "failed" || (batch ?? [child]).some(hasTrouble);
  };
  const failed = steps.filter((step) => step.status === "failed");
  return failed.length === 0 || steps.some((step) => step.status === "skipped") || !failed.every(isJudgedElsewhere);
}

export const DRY_RUN = "it was a dry run, which deploys nothing; --allow-dry-run accepts one";

/** Judges a report that has been narrowed to one job and its relatives. `minSuccess` is a share, from 0 to 1. */
export function judgeGate(report: Report, minSuccess: number, options: GateOptions = {}): GateResult {
  const { jobs } = report;
  const { allowsDryRun = false, openings = openingsOf(report) } = options;
  const minions = gateMinionsOf(report, openings, options);
  const final = (state: GateResult["state"], reason: string): GateResult => ({ state, isFinal: true, reason, minions });
  const notYet = (reason: string): GateResult => ({ state: "unfinished", isFinal: false, reason, minions });
  if (jobs.length === 0) return notYet("the job was never seen");
  const [awaited, failed] = [idsWith(minions, "awaited"), idsWith(minions, "failed")];
  const [unsent, ignored] = [idsWith(minions, "unsent"), idsWith(minions, "ignored")];
  const waves = openings.flatMap((opening) => opening.waves);
  const stopper = jobs.find(
    (job) =>
      job.counts.failed + job.counts.silent > 0 &&
      ((options.failsHard && waves.some(({ key }) => key === job.key) && unsent.length > 0) ||
        (job.batch !== null && !job.complete)),
  );
  if (stopper) {
    const ids = stopper.minions.filter(({ status }) => isProblem(status)).map(({ id }) => id);
    const left = unsent.length > 0 ? `, and never reached ${someOf(unsent)}` : "";
    return final("failed", `the batch stopped at the failure of ${someOf(ids)}${left}`);
  }
  if (awaited.length > 0)
    return notYet(`the job is unfinished: ${awaited.length} still running or pending (${someOf(awaited)})`);
  if (jobs.some(isOpen)) return notYet("the job is unfinished");

  const short = minions.find(({ fellShort }) => fellShort);
  const of = minions.length - ignored.length;
  const share = [
    `${of - failed.length - unsent.length} of ${count(of, "minion")} succeeded`,
    failed.length > 0 && `${someOf(failed)} did not`,
    short && `on ${short.id}, ${short.note}`,
    ignored.length > 0 && `${ignored.length} ignored`,
  ]
    .filter(Boolean)
    .join("; ");
  const isOnMaster = jobs.every(({ kind }) => kind !== "minion");
  if (jobs.some((job) => isBroken(job, jobs, openings)))
    return final("failed", isOnMaster ? "the job failed on the master" : `the job failed as a whole; ${share}`);
  if (of - failed.length < minSuccess * of - 1e-9) return final("failed", share);
  if (unsent.length > 0) return notYet(`${share}; the batch never reached ${someOf(unsent)}`);
  if (jobs.some((job) => !job.complete && job.parent === null))
    return notYet(`${share}, but the input does not show that they were all that the job was meant for`);
  const unmet = options.sls?.find((each) => !minions.some(({ id }) => matchesGlob(each.minions, id)));
  if (unmet) return final("failed", `${unmet.sls} was expected on ${unmet.minions}, and the deploy has no such minion`);
  if (isOnMaster && options.changes) return final("failed", "changes were expected, and no minion ran anything");
  if (of > 0 && failed.length === of) return final("failed", share);
  const [miss] = isOnMaster ? [] : new NameFilter("minion", options.only).see(minions.map(({ id }) => id)).misses;
  if (miss) return final("unfinished", `in this deploy, ${miss}`);
  if (of === 0 && !isOnMaster)
    return final("unfinished", "no minion is left to judge: all are ignored or filtered out");
  if (!allowsDryRun && isDryRun(jobs)) return final("unfinished", DRY_RUN);
  return final("passed", isOnMaster ? "the job ran on the master alone" : share);
}
