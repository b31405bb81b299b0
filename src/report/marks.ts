import type { Facts } from "../correlate/facts.js";
import type { Happening } from "../correlate/history.js";
import { lineOf, type Mark } from "../input/observation.js";
import { formatStamp, SECOND } from "../salt/time.js";
import type { Position, Time } from "./types.js";

export type Locate = (place: number) => Position;

/** Guesses that only count lines start in 1970; those from a jid are good enough to show. */
const EARLIEST_REAL_TIME = Date.UTC(2000, 0) * 1000;

export const timeAt = (at: number | undefined): Time | null =>
  at !== undefined && at > EARLIEST_REAL_TIME ? `${formatStamp(at)}Z` : null;

export const timeOf = (mark: Mark | undefined): Time | null => (mark?.timing === "guess" ? null : timeAt(mark?.at));

/** The seconds from one mark to another, where both were read off the same clock. */
export function secondsBetween(from: Mark, to: Pick<Mark, "at" | "timing">): number | null {
  return from.timing === "guess" || from.timing !== to.timing
    ? null
    : Math.round((to.at - from.at) / 1000) / (SECOND / 1000);
}

function tagOf(facts: Facts, minion: string, { kind, job }: Happening): string | undefined {
  const jid = facts.jobBySerial(job)?.jid;
  if (kind === "return" || kind === "answer") return jid && `salt/job/${jid}/ret/${minion}`;
  if (kind === "progress") return jid && `salt/job/${jid}/prog/${minion}/…`;
  if (kind.startsWith("key-")) return "salt/key";
  if (kind.startsWith("presence-")) return "salt/presence/change";
  const tags: Partial<Record<Happening["kind"], string | undefined>> = {
    refresh: `minion/refresh/${minion}`,
    start: `salt/minion/${minion}/start`,
    "start-twin": "minion_start",
    beacon: `salt/beacon/${minion}/…`,
    event: undefined,
  };
  return kind in tags ? tags[kind] : "salt/auth";
}

/** The cited line. One that is stored as bare numbers is written out again from its minion's history. */
export function quoteOf(facts: Facts, mark: Mark, minionId: string | undefined): string | null {
  const kept = mark.quote ?? facts.quoteAt(mark.place);
  const minion =
    kept === undefined && mark.timing === "stamp" && lineOf(mark.place) > 0
      ? facts.findMinion(minionId ?? "")
      : undefined;
  const happening = minion?.history.at(mark);
  // A return that has been thinned out of the history is still known for one, though not of which job.
  const tag =
    minion && (happening ? tagOf(facts, minion.id, happening) : "reply" in mark && `salt/job/…/ret/${minion.id}`);
  const act = tag === "salt/auth" ? `"act": "${happening?.kind}", "id": ${JSON.stringify(minionId)}, ` : "";
  return kept ?? (tag ? `${tag} {${act}…, "_stamp": "${formatStamp(mark.at)}"}` : null);
}
