import { lineOf, type Provenance } from "../input/observation.js";
import { formatStamp, isRealTime, SECOND } from "../salt/time.js";
import type { MinionEvent } from "../store/activity.js";
import type { FactsView } from "../store/facts.js";
import type { Position, Time } from "./types.js";

export type Locate = (place: number) => Position;

export const timeAt = (at: number | undefined): Time | null =>
  at !== undefined && isRealTime(at) ? `${formatStamp(at)}Z` : null;

export const timeOf = (provenance: Provenance | undefined): Time | null =>
  provenance?.timing === "guess" ? null : timeAt(provenance?.at);

/** The seconds from one mark to another, where both were read off the same clock. */
export function secondsBetween(from: Provenance, to: Pick<Provenance, "at" | "timing">): number | null {
  return from.timing === "guess" || from.timing !== to.timing
    ? null
    : Math.round((to.at - from.at) / 1000) / (SECOND / 1000);
}

function tagOf(facts: FactsView, minion: string, { kind, job }: MinionEvent): string | undefined {
  const jid = facts.jobBySerial(job)?.jid;
  if (kind === "return" || kind === "answer") return jid && `salt/job/${jid}/ret/${minion}`;
  if (kind === "progress") return jid && `salt/job/${jid}/prog/${minion}/…`;
  if (kind.startsWith("key-")) return "salt/key";
  if (kind.startsWith("presence-")) return "salt/presence/change";
  const tags: Partial<Record<MinionEvent["kind"], string | undefined>> = {
    refresh: `minion/refresh/${minion}`,
    start: `salt/minion/${minion}/start`,
    "legacy-start": "minion_start",
    beacon: `salt/beacon/${minion}/…`,
    event: undefined,
  };
  return kind in tags ? tags[kind] : "salt/auth";
}

/** The cited line. One that is stored as bare numbers is written out again from its minion's activity. */
export function quoteOf(facts: FactsView, provenance: Provenance, minionId: string | undefined): string | null {
  const kept = provenance.quote ?? facts.quoteAt(provenance.place);
  const minion =
    kept === undefined && provenance.timing === "stamp" && lineOf(provenance.place) > 0
      ? facts.findMinion(minionId ?? "")
      : undefined;
  const event = minion?.activity.at(provenance);
  const tag = minion && event && tagOf(facts, minion.id, event);
  if (!tag) return kept ?? null;
  // Only what the event must have held is written out.
  const act = tag === "salt/auth" && event.kind !== "refused" ? `"act": "${event.kind}", ` : "";
  return `${tag} {${tag === "salt/auth" ? `${act}"id": ${JSON.stringify(minionId)}, ` : ""}…}`;
}
