import { matchesGlob, passesGlobs } from "../salt/glob.js";
import { parseStamp, SECOND } from "../salt/time.js";
import { addTo } from "../salt/values.js";
import { type Expectations, type MinionRun, shortfallTest } from "./gate-expectations.js";
import type { Job, JobMinion, Report } from "./types.js";

/** How one minion stands in a whole deploy. `unsent` is one that a batch has not reached. */
export interface GateMinion {
  id: string;
  outcome: "succeeded" | "failed" | "awaited" | "unsent" | "ignored";
  /** A finding's code, or one word for what else is amiss. */
  cause?: string;
  note?: string;
  /** Nothing failed on it, so only the note says why it does not count. */
  fellShort?: boolean;
  seconds: number;
}

/** A batch's opening ping, and the jobs that went to those who answered it. */
export interface Opening {
  ping: Job;
  waves: Job[];
}

export interface MinionRules extends Expectations {
  /** Globs of the minions that count. The report is not narrowed to them, since that would hide a runner's outcome. */
  only?: string[];
}

type Standing = Omit<GateMinion, "id" | "seconds">;

const WORST_FIRST: GateMinion["outcome"][] = ["failed", "awaited", "unsent", "ignored", "succeeded"];
const UNKNOWN: Standing = { outcome: "failed", cause: "returned", note: "the input does not show how its return went" };
const KEYLESS: Standing = { outcome: "failed", cause: "no-key", note: "it was named, but has no accepted key" };
const UNSENT: Standing = { outcome: "unsent", cause: "unsent", note: "the batch never sent it the job" };
const LATE: Standing = { outcome: "failed", cause: "late-return", note: "it answered the batch's ping too late" };

export function openingsOf({ batches, jobs }: Report): Opening[] {
  return batches.flatMap((batch) => {
    const ping = jobs.find(({ key }) => key === batch.ping);
    return ping ? [{ ping, waves: jobs.filter((job) => job.batch === batch.key && job !== ping) }] : [];
  });
}

function standingOf(job: Job, { status, cause, note, ignored }: JobMinion): Standing {
  if (status === "running" || status === "pending")
    return { outcome: "awaited", cause: status, note: note ?? `still ${status} in job ${job.key}` };
  if (status === "succeeded") return { outcome: status };
  if (ignored) return { outcome: "ignored" };
  return status === "returned" ? UNKNOWN : { outcome: "failed", cause: cause ?? status, note };
}

/** Those who answered the opening ping, and are in no wave. */
function leftOut({ ping, waves }: Opening): [string, Standing][] {
  const sent = new Set(waves.flatMap((wave) => wave.minions.map(({ id }) => id)));
  const [began, firstWave] = [ping, waves[0]].map((job) => parseStamp(job?.start ?? undefined));
  const isLate = (seconds: number | null): boolean =>
    began !== undefined && firstWave !== undefined && began + (seconds ?? 0) * SECOND > firstWave;
  return ping.minions
    .filter(({ id, status }) => status === "succeeded" && !sent.has(id))
    .map(({ id, seconds }) => [id, isLate(seconds) ? LATE : UNSENT]);
}

/** A minion counts once, and succeeds only if it did in every job. */
export function gateMinionsOf(report: Report, openings: Opening[], rules: MinionRules): GateMinion[] {
  const { only } = rules;
  const runs = new Map<string, MinionRun[]>();
  const minions = new Map<string, GateMinion>();
  const add = (id: string, standing: Standing, took = 0): void => {
    const known = minions.get(id);
    const isWorse = !known || WORST_FIRST.indexOf(standing.outcome) < WORST_FIRST.indexOf(known.outcome);
    minions.set(id, { ...(isWorse ? standing : known), id, seconds: (known?.seconds ?? 0) + took });
  };
  // A brief report lists no healthy rows, but still counts them.
  for (const { id, status, counts } of report.minions)
    if (status !== null) add(id, counts.returned > 0 ? UNKNOWN : { outcome: "succeeded" });
  for (const job of report.jobs) {
    for (const row of job.minions) {
      add(row.id, standingOf(job, row), row.seconds ?? 0);
      addTo(runs, row.id, { job, row });
    }
    for (const id of job.missing) add(id, KEYLESS);
  }
  for (const [id, standing] of openings.flatMap(leftOut)) add(id, standing);
  const shortfallOf = shortfallTest(report.jobs, rules);
  for (const [id, own] of runs) {
    const shortfall = minions.get(id)?.outcome === "succeeded" ? shortfallOf(id, own) : undefined;
    if (shortfall) add(id, { outcome: "failed", fellShort: true, ...shortfall });
  }
  // A minion that is ignored by its id is neither counted nor waited for, whatever it does.
  const entries = report.ignored.filter(({ expired }) => !expired);
  const isIgnored = (id: string): boolean =>
    !passesGlobs(only, id) || entries.some(({ entry }) => entry === id || matchesGlob(entry, id));
  return [...minions.values()].map((minion) =>
    isIgnored(minion.id) ? { id: minion.id, outcome: "ignored", seconds: minion.seconds } : minion,
  );
}
