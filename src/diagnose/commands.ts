import { UNNAMED_MINION } from "../input/observation.js";
import { exactGlob } from "../salt/glob.js";
import { maskSecrets } from "../salt/secrets.js";
import { asCompound } from "../salt/targets.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import type { Suggestion } from "./advice.js";

type Named = Pick<Minion, "id">;

/** `salt-call` prints `local` for its minion, and a minion's log may not name it at all. */
const isOnHost = (minion: Named | undefined): boolean =>
  minion === undefined || minion.id === UNNAMED_MINION || minion.id === "local";

/** Runs a function on one minion. Salt takes ids as globs, so an id such as `*` is escaped. */
export function onMinion(minion: Named | undefined, ...call: string[]): string[] {
  return minion && !isOnHost(minion) ? ["salt", exactGlob(minion.id), ...call] : ["salt-call", ...call];
}

export const ping = (minion: Named): Suggestion => ({ command: onMinion(minion, "test.ping"), note: "is it up now?" });

export const cachedGrains = (minion: Named): string[] => [
  "salt-run",
  "cache.grains",
  `tgt=${exactGlob(minion.id)}`,
  "--out=json",
];

export const refreshGrains = (minion: Named): string[] => onMinion(minion, "saltutil.refresh_grains");

/** Deleting a key cannot be undone, so it is offered only where the glob can match no other id. */
export function deleteKey(minion: Named, note: string): Suggestion[] {
  const glob = exactGlob(minion.id);
  return /\?(?!\])/.test(glob) || isOnHost(minion) ? [] : [{ command: ["salt-key", "-d", glob], note }];
}

export function lookUp(job: Job, note: string): Suggestion[] {
  return job.jid !== undefined && /^\w[\w-]*$/.test(job.jid)
    ? [{ command: ["salt-run", "jobs.lookup_jid", job.jid], note }]
    : [];
}

export const minionLog = (note: string): Suggestion => ({
  command: ["tail", "-n", "200", "/var/log/salt/minion"],
  note: `on the host: ${note}`,
});

export const masterLog = (note: string): Suggestion => ({
  command: ["tail", "-n", "200", "/var/log/salt/master"],
  note,
});

/** Asks the minion for its own verdict on the target. It does not know the master's nodegroups. */
export function matchOnMinion(minion: Named, job: Job, note: string): Suggestion[] {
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
