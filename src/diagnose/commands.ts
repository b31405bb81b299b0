import { UNNAMED_MINION } from "../input/observation.js";
import { PROBE_FUNCTION } from "../salt/functions.js";
import { exactGlob } from "../salt/glob.js";
import { MINION_STATUS, minionLog, reachPort, type Step } from "../salt/reasons/steps.js";
import { maskSecrets } from "../salt/secrets.js";
import { asCompound } from "../salt/targets.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";

type Named = Pick<Minion, "id">;

/** `salt-call` prints `local` for its minion, and a minion's log may not name it at all. */
export const isNamed = ({ id }: Named): boolean => id !== UNNAMED_MINION && id !== "local";

/** Runs a function on one minion. Salt takes ids as globs, so an id such as `*` is escaped. */
export function onMinion(minion: Named | undefined, ...call: string[]): string[] {
  return minion && isNamed(minion) ? ["salt", exactGlob(minion.id), ...call] : ["salt-call", ...call];
}

export const cachedGrains = (minion: Named): string[] => [
  "salt-run",
  "cache.grains",
  `tgt=${exactGlob(minion.id)}`,
  "--out=json",
];

export const refreshGrains = (minion: Named): string[] => onMinion(minion, "saltutil.refresh_grains");

/** Deleting a key cannot be undone, so it is offered only where the glob can match no other id. */
export function deleteKey(minion: Named, note: string): Step[] {
  const glob = exactGlob(minion.id);
  return /\?(?!\])/.test(glob) || !isNamed(minion) ? [] : [{ command: ["salt-key", "-d", glob], note, destroys: true }];
}

export function lookUp(job: Job | undefined, note: string): Step[] {
  return job?.jid !== undefined && /^\w[\w-]*$/.test(job.jid)
    ? [{ command: ["salt-run", "jobs.lookup_jid", job.jid], note }]
    : [];
}

export function stillAtWork(minion: Named, { jid }: Job, note: string): Step[] {
  return [
    { command: onMinion(minion, ...(jid && /^\d+$/.test(jid) ? [PROBE_FUNCTION, jid] : ["saltutil.running"])), note },
  ];
}

/** Where to look for a minion that does not answer. The ping that just failed would only fail again. */
export const HOST_CHECKS: Step[] = [
  MINION_STATUS,
  reachPort(4505, "whether it reaches the port for jobs"),
  reachPort(4506, "whether it reaches the port for sign-ins and returns"),
  minionLog("saltscope can read this log too"),
];

/** Asks the minion for its own verdict on the target. It does not know the master's nodegroups. */
export function matchOnMinion(minion: Named, job: Job, note: string): Step[] {
  const expression = job.target && job.target.type !== "nodegroup" ? asCompound(job.target) : undefined;
  if (
    expression === undefined ||
    expression.length > 500 ||
    /^-|N@/.test(expression) ||
    maskSecrets(expression) !== expression
  )
    return [];
  return [{ command: onMinion(minion, "match.compound", expression), note }];
}

/** Splits `saltenv:name`, as Salt writes an SLS in its errors, into the arguments of a state function. */
export function slsArguments(sls: string | undefined): string[] | undefined {
  const [, saltenv, name] = /^(?:(\w[\w./-]*):)?(\w[\w.,/-]*)$/.exec(sls ?? "") ?? [];
  return name ? [name, ...(saltenv && saltenv !== "base" ? [`saltenv=${saltenv}`] : [])] : undefined;
}
