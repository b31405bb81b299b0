import { count, someOf } from "../diagnose/phrases.js";
import { runsStates } from "../salt/functions.js";
import { type GateMinion, gateMinionsOf, type MinionRules, type Opening, openingsOf } from "./gate-minions.js";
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
    const waves = openings.find(({ ping }) => ping.key === child.key)?.waves ?? [];
    return child.status === "failed" || [child, ...waves].some(hasTrouble);
  };
  const failed = steps.filter((step) => step.status === "failed");
  return failed.length === 0 || steps.some((step) => step.status === "skipped") || !failed.every(isJudgedElsewhere);
}

/** A dry step ahead of a real one is only a check. */
function isDryRun(jobs: Job[]): boolean {
  const stateRuns = jobs.filter(({ fun }) => runsStates(fun ?? undefined));
  return (
    jobs.some(({ kind, dryRun, parent }) => kind !== "minion" && dryRun && parent === null) ||
    (stateRuns.length > 0 && stateRuns.every(({ dryRun }) => dryRun))
  );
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
  const awaited = idsWith(minions, "awaited");
  if (awaited.length > 0)
    return notYet(`the job is unfinished: ${awaited.length} still running or pending (${someOf(awaited)})`);
  if (jobs.some(isOpen)) return notYet("the job is unfinished");

  const [failed, unsent, ignored] = [
    idsWith(minions, "failed"),
    idsWith(minions, "unsent"),
    idsWith(minions, "ignored"),
  ];
  const of = minions.length - ignored.length;
  const share = [
    `${of - failed.length - unsent.length} of ${count(of, "minion")} succeeded`,
    failed.length > 0 && `${someOf(failed)} did not`,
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
  if (of === 0 && !isOnMaster)
    return final("unfinished", "no minion is left to judge: all are ignored or filtered out");
  if (of > 0 && failed.length === of) return final("failed", share);
  if (!allowsDryRun && isDryRun(jobs)) return final("unfinished", DRY_RUN);
  return final("passed", isOnMaster ? "the job ran on the master alone" : share);
}
