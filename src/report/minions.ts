import { compareText, groupBy } from "../salt/values.js";
import { ALL_KINDS, type MinionEventKind } from "../store/activity.js";
import type { FactsView } from "../store/facts.js";
import type { Minion as MinionFacts } from "../store/minion.js";
import { type Locate, timeAt, timeOf } from "./provenance.js";
import type { Group, HistoryEntry, Minion } from "./types.js";

export const NO_GROUP = "(no match)";

const EVENT_TEXTS: Partial<Record<MinionEventKind, string>> = {
  refresh: "the master cached its grains and pillar",
  accept: "signed in",
  start: "started",
  "legacy-start": "started",
  beacon: "sent a beacon",
  event: "sent an event",
  denied: "was turned away: another key holds its id",
  pend: "was turned away: its key is pending",
  reject: "was turned away: its key is rejected",
  refused: "was turned away, most likely because its key was rejected earlier",
  full: "was turned away: max_minions is reached",
  "key-accept": "its key was accepted",
  "key-delete": "its key was deleted",
  "key-reject": "its key was rejected",
  "presence-new": "the master saw it connect",
  "presence-lost": "the master lost its connection",
};

/** What happened to a minion outside its jobs. A run of the same thing is one entry, at its last time. */
export function historyOf(minion: MinionFacts, locate: Locate, isShown: (at: number) => boolean): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  let repeats = 0;
  for (const event of minion.activity.all(ALL_KINDS)) {
    const { kind } = event;
    const text = EVENT_TEXTS[kind];
    if (text === undefined || (kind === "legacy-start" && minion.starts > 0) || !isShown(event.at)) continue;
    repeats = entries.at(-1)?.kind === kind && !kind.startsWith("start") ? repeats + 1 : 1;
    if (repeats > 1) entries.pop();
    entries.push({
      time: timeOf(event),
      kind,
      text: repeats > 1 ? `${text} (${repeats} times; this is the last)` : text,
      ...locate(event.place),
    });
  }
  return entries;
}

export function minionOf(
  minion: MinionFacts,
  tally: Pick<Minion, "counts" | "status" | "findings">,
  groupPattern: RegExp | undefined,
): Minion {
  const found = groupPattern && new RegExp(groupPattern).exec(minion.id);
  return {
    id: minion.id,
    ...tally,
    lastSeen: timeAt(minion.lastSeenAt),
    starts: minion.starts || minion.legacyStarts,
    signIns: minion.signIns?.count ?? 0,
    refreshes: minion.refreshes,
    ...(groupPattern && { group: found?.[1] ?? found?.[0] ?? NO_GROUP }),
  };
}

/** The groups in which the largest share is silent or failed come first. */
export function groupsOf(minions: Minion[]): Group[] {
  const groups = [...groupBy(minions, ({ group }) => group ?? NO_GROUP)].map(([name, members]) => ({
    name,
    minions: members.length,
    silent: members.filter(({ counts }) => counts.silent > 0).length,
    failed: members.filter(({ counts }) => counts.failed > 0).length,
  }));
  const share = ({ minions: size, silent, failed }: Group): number => (silent + failed) / size;
  return groups.sort((a, b) => share(b) - share(a) || compareText(a.name, b.name));
}

/** Each minion's place in the order of ids, so that a job's rows sort by number. */
export function ranksOf({ minions }: FactsView): Int32Array {
  const ranks = new Int32Array(minions.length);
  for (const [rank, { index }] of minions.toSorted((a, b) => compareText(a.id, b.id)).entries()) ranks[index] = rank;
  return ranks;
}
