import { isData, namesOf } from "../../salt/values.js";
import type { Context, KeyState, Provenance } from "../observation.js";
import type { Command } from "./command.js";
import type { Entry } from "./entry.js";
import { STATE_LAYOUT } from "./state-output.js";

/** The folders of the master's keys, which are also the keys of `salt-key --out=json`. */
export const KEY_FOLDERS = new Map<string, KeyState>([
  ["minions", "accepted"],
  ["minions_pre", "pending"],
  ["minions_rejected", "rejected"],
  ["minions_denied", "denied"],
]);

const isEmpty = (value: unknown): boolean => isData(value) && Object.keys(value).length === 0;
/** A state run of which only the summary is shown has no value either. */
const isSummary = ({ lines }: Entry): boolean => lines.some(({ text }) => STATE_LAYOUT.test(text.trim()));
const isGrains = (value: unknown): boolean => isData(value) && "saltversion" in value;

function keyRecords(entry: Entry, provenance: Provenance): Context[] {
  const state = KEY_FOLDERS.get(entry.id);
  const minions = namesOf(entry.value);
  if (!state || !minions) return [];
  const keys = minions.map(
    (minion): Context => ({
      kind: "context",
      about: "key",
      minion,
      state,
      provenance: { ...provenance, quote: `${entry.id}: ${minion}` },
    }),
  );
  return state === "accepted" ? [...keys, { kind: "context", about: "all-keys", provenance }] : keys;
}

/** Reads the output of `salt-key --out=json` and `salt-run cache.grains`; nothing if the entries are neither. */
export function recordsOf(
  command: Command | undefined,
  entries: Entry[],
  provenanceOf: (entry: Entry) => Provenance,
): Context[] | undefined {
  const isKeys = (entry: Entry): boolean => KEY_FOLDERS.has(entry.id) && Array.isArray(entry.value);
  const isCache = (entry: Entry): boolean =>
    command
      ? command.program === "salt-run" && command.fun === "cache.grains"
      : (isEmpty(entry.value) && !isSummary(entry)) || isGrains(entry.value);
  if (entries.length === 0 || !entries.every((entry) => isKeys(entry) || isCache(entry))) return undefined;
  return entries.flatMap((entry): Context[] => {
    if (isKeys(entry)) return keyRecords(entry, provenanceOf(entry));
    const holdsData = isData(entry.value) && !isEmpty(entry.value);
    const provenance = { ...provenanceOf(entry), quote: `${entry.id}: ${holdsData ? "{…}" : "{}"}` };
    return [{ kind: "context", about: "cache", minion: entry.id, holdsData, provenance }];
  });
}
