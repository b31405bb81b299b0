import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { OrchestrationStep } from "./orchestrations.js";
import type { Occurrence } from "./rule.js";

/** The checks that advice suggests for a template. They apply nothing. */
const ONLY_RENDERS = /^(state\.show_\w+|slsutil\.renderer)$/;
/** The master has no data of a minion that stays away. */
const OF_ABSENCE = ["missing-cache", "stale-cache"];

const isCheck = ({ job }: Occurrence): boolean => ONLY_RENDERS.test(job?.fun ?? "");
const errorOf = ({ minion, reason, failure }: Occurrence): string => `${minion} ${reason?.name ?? failure?.message}`;

/** A step fails because something went wrong in the jobs that it started. */
function linkSteps(occurrences: Occurrence[], orchestrations: Map<Job, OrchestrationStep[]>): void {
  const byJob = groupBy(occurrences, ({ job }) => job);
  for (const [parent, steps] of orchestrations) {
    for (const effect of byJob.get(parent) ?? []) {
      const step = steps.find(({ id }) => id === effect.failure?.stateId);
      const later = step?.jobs.filter((job) => job.kind === "minion" || job.start.at > parent.start.at) ?? [];
      const causes = later.flatMap((job) => byJob.get(job) ?? []);
      effect.causedBy = causes.find(({ failure }) => failure) ?? causes[0];
    }
  }
}

/** A check that meets the error which it was run for is no new trouble, and is over when that error is. */
function linkChecks(failed: Occurrence[]): void {
  if (!failed.some(isCheck)) return;
  const latest = new Map<string, Occurrence>();
  for (const each of failed) {
    const cause = latest.get(errorOf(each));
    if (!isCheck(each)) latest.set(errorOf(each), each);
    else if (cause?.recovery?.by === "rerun" && each.job) {
      each.causedBy = cause;
      each.recovery = { ...cause.recovery, after: each.job.start.at };
    }
  }
}

function linkAbsences(silent: Occurrence[]): void {
  const effects = silent.filter(({ rule }) => OF_ABSENCE.includes(rule.code));
  if (effects.length === 0) return;
  const offline = new Map(silent.filter(({ rule }) => rule.code === "offline").map((each) => [each.minion, each]));
  for (const effect of effects) if (effect.recovery?.by !== "refresh") effect.causedBy = offline.get(effect.minion);
}

/** Notes in each occurrence that only follows from another which one that is. They come in the order of their jobs. */
export function linkEffects(occurrences: Occurrence[], orchestrations: Map<Job, OrchestrationStep[]>): void {
  const bad = occurrences.filter(({ outcome }) => outcome);
  if (orchestrations.size > 0) linkSteps(bad, orchestrations);
  linkChecks(bad.filter(({ failure }) => failure));
  linkAbsences(bad);
}
