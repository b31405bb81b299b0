import { lineOf, type Provenance } from "../input/observation.js";
import { formatStamp, isRealTime, SECOND } from "../salt/time.js";
import type { MinionEvent } from "../store/activity.js";
import type { FactsView } from "../store/facts.js";
import type { Minion } from "../store/minion.js";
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

/** The fields that the event must have held, and that tell what it said. */
function fieldsOf(facts: FactsView, minion: Minion, tag: string, { kind, job: serial, place }: MinionEvent): string[] {
  const field = (name: string, value: string): string => `"${name}": ${JSON.stringify(value)}`;
  if (tag === "salt/auth") return [...(kind === "refused" ? [] : [field("act", kind)]), field("id", minion.id)];
  if (kind === "legacy-start") return [field("id", minion.id)];
  const job = kind === "return" || kind === "answer" ? facts.jobBySerial(serial) : undefined;
  if (!job?.fun) return [];
  const row = job.replies.get(minion.index);
  const reply = row?.place === place ? row.reply : undefined;
  const subject = job.probe?.subject;
  return [
    field("fun", job.fun),
    ...(reply === "not-running" ? ['"return": {}'] : []),
    ...(reply === "running" && subject ? [`"return": {${field("jid", subject)}, …}`] : []),
  ];
}

/** A finding may cite another minion than its own, as one about the master does. */
function eventAt(facts: FactsView, provenance: Provenance, likelyId = ""): [Minion, MinionEvent] | undefined {
  const likely = facts.findMinion(likelyId);
  for (const minions of [likely ? [likely] : [], facts.minions])
    for (const minion of minions) {
      const event = minion.activity.at(provenance);
      if (event) return [minion, event];
    }
  return undefined;
}

/** The cited line. One that is stored as bare numbers is written out again from its minion's activity. */
export function quoteOf(facts: FactsView, provenance: Provenance, minionId: string | undefined): string | null {
  const kept = provenance.quote ?? facts.quoteAt(provenance.place);
  if (kept !== undefined || provenance.timing !== "stamp" || lineOf(provenance.place) === 0) return kept ?? null;
  const [minion, event] = eventAt(facts, provenance, minionId) ?? [];
  const tag = minion && event && tagOf(facts, minion.id, event);
  return tag ? `${tag} {${[...fieldsOf(facts, minion, tag, event), "…"].join(", ")}}` : null;
}
