import type { Provenance } from "../input/observation.js";
import type { ReturnResult } from "../salt/returns.js";
import type { Mask } from "../salt/secrets.js";
import { changesIn, isMocked, isStateJob, mayRunStates } from "../salt/state-changes.js";
import { isStateRun, slsListOf, statesOf, TRIMMED } from "../salt/states.js";
import { type Data, intern } from "../salt/values.js";
import { fleetReleasesIn, releaseIn, showsRelease } from "../salt/versions.js";
import type { Facts } from "../store/facts.js";
import type { Job } from "../store/job.js";

export interface ReturnOrigin {
  isDirect: boolean;
  isDamaged: boolean;
}

export interface JudgedReturn {
  minion: number;
  ret: Data;
  result: ReturnResult;
  provenance: Provenance;
  origin: ReturnOrigin;
}

/** Files what a return tells of the states that it ran. Every account of it is filed, and the store picks one. */
export function recordStateRun(
  writer: { facts: Facts; maskOf(job: Job, args: unknown): Mask },
  job: Job,
  judged: JudgedReturn,
): void {
  const { minion, ret, result, provenance } = judged;
  const { isDirect, isDamaged } = judged.origin;
  const { plan, stateRuns } = writer.facts;
  const { fun, user, key } = job;
  const { return: body, fun_args: args } = ret;
  if (!plan.keepsStateRuns || !mayRunStates(fun) || isMocked(args)) return;
  const run = isStateRun(body) ? body : undefined;
  if (!run && !isStateJob(fun)) return;
  // A run that did not compile has no states to show. Any other return without them has lost them.
  const lacksStates = run
    ? Object.values(run).includes(TRIMMED)
    : body === undefined || body === TRIMMED || result.outcome !== "failed" || fun?.includes(",") === true;
  const { at, timing, place } = provenance;
  const { outcome } = result;
  const isPartial = isDamaged || lacksStates;
  const changes = changesIn(run ?? {}, plan.keepsData);
  stateRuns.add(
    { minion, job: key, at, timing, place, fun, args, user, outcome, ...changes, isPartial, isDirect },
    writer.maskOf(job, args),
  );
}

/** A run that failed may have stopped halfway, so only one that went well shows what a highstate consists of. */
export function recordHighstate(
  facts: Facts,
  job: Job,
  { minion, ret, result, provenance, origin }: JudgedReturn,
): void {
  const keywords = job.call?.highstate;
  const { at, timing, place } = provenance;
  if (keywords === undefined || result.outcome !== "succeeded" || origin.isDamaged || !isStateRun(ret.return)) return;
  const slsList = timing === "guess" ? "" : slsListOf(ret.return);
  if (slsList) facts.highstates.add(minion, keywords, slsList, { job: job.serial, at, timing, place });
}

/** Notes the SLS files of which no state failed, or was skipped for a failure. */
export function recordCleanSls(job: Job, { minion, ret: { return: run }, result, origin }: JudgedReturn): void {
  if (origin.isDamaged || !isStateRun(run)) return;
  const all = slsListOf(run);
  const bad =
    result.outcome === "failed" ? [...statesOf(run, (data) => data.result === false), ...result.failures] : [];
  const failed = new Set(bad.map(({ sls }) => sls));
  const clean =
    failed.size === 0
      ? all
      : all
          .split(",")
          .filter((name) => !failed.has(name))
          .join();
  if (clean) job.setCleanSls(minion, intern(clean));
}

export function recordRelease(facts: Facts, { fun }: Job, { minion, ret, result, provenance }: JudgedReturn): void {
  const isShown = result.outcome === "succeeded" && showsRelease(fun, () => JSON.stringify(ret.fun_args ?? ""));
  const release = isShown ? releaseIn(ret.return) : undefined;
  if (release) facts.releases.noteMinion(minion, { text: release, how: `its answer to ${fun}`, provenance });
}

export function recordFleetReleases(facts: Facts, { fun }: Job, body: unknown, provenance: Provenance): void {
  if (fun !== "runner.manage.versions") return;
  const { master, minions } = fleetReleasesIn(body);
  const how = "salt-run manage.versions";
  if (master) facts.releases.noteMaster({ text: master, how, provenance });
  for (const [id, text] of minions) facts.releases.noteMinion(facts.minion(id).index, { text, how, provenance });
}
