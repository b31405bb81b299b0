import { isData, namesOf } from "../../salt/values.js";
import type { Context, KeyState } from "../observation.js";
import type { Call } from "./command.js";
import type { Entry } from "./entry.js";
import type { Cite } from "./reported-job.js";
import { STATE_LAYOUT } from "./state-output.js";

/** The folders of the master's keys, which are also the keys of `salt-key --out=json`. */
export const KEY_FOLDERS = new Map<string, KeyState>([
  ["minions", "accepted"],
  ["minions_pre", "pending"],
  ["minions_rejected", "rejected"],
  ["minions_denied", "denied"],
]);

function isCache(call: Call | undefined, { value, lines }: Entry): boolean {
  if (call) return call.program === "salt-run" && call.fun === "cache.grains";
  if (!isData(value)) return false;
  // A state run of which only the summary is shown has no value either.
  return (
    "saltversion" in value || (Object.keys(value).length === 0 && !lines.some(({ words }) => STATE_LAYOUT.test(words)))
  );
}

/** Reads the output of `salt-key --out=json` and `salt-run cache.grains`; nothing if the entries are neither. */
export function recordsOf(call: Call | undefined, entries: Entry[], cite: Cite): Context[] | undefined {
  const records: Context[] = [];
  for (const entry of entries) {
    const { id, value, line } = entry;
    const [state, minions] = [KEY_FOLDERS.get(id), namesOf(value)];
    if (!(state && minions) && !isCache(call, entry)) return undefined;
    const provenance = cite(line);
    const quoting = (answer: string) =>
      ({ kind: "context", provenance: { ...provenance, quote: `${id}: ${answer}` } }) as const;
    if (state && minions) {
      for (const minion of minions) records.push({ ...quoting(minion), about: "key", minion, state });
      if (state === "accepted") records.push({ kind: "context", about: "all-keys", provenance });
    } else {
      const holdsData = isData(value) && Object.keys(value).length > 0;
      records.push({ ...quoting(holdsData ? "{…}" : "{}"), about: "cache", minion: id, holdsData });
    }
  }
  return entries.length > 0 ? records : undefined;
}
