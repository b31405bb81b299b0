import type { BusEvent, Provenance } from "../input/observation.js";
import type { Topic } from "../salt/tags.js";
import { namesOf, textOf } from "../salt/values.js";
import { isKind, type MinionEventKind } from "../store/activity.js";
import type { Facts } from "../store/facts.js";
import type { Minion } from "../store/minion.js";
import { SignIns } from "../store/sign-ins.js";

function add(facts: Facts, minion: Minion, kind: MinionEventKind, { timing, at, place }: Provenance): void {
  facts.activityLog.add(minion.index, kind, timing, at, place);
}

export function recordSignIn(
  facts: Facts,
  minion: Minion,
  act: string,
  provenance: Provenance,
  series: "busSignIns" | "loggedSignIns",
): void {
  add(facts, minion, isKind(act) ? act : "refused", provenance);
  minion[series] ??= new SignIns();
  minion[series].add(provenance);
}

export function countRefresh(facts: Facts, minion: Minion): void {
  minion.refreshes++;
  facts.hasRefreshes = true;
}

/** Records an event that is about a minion, and about no job. */
export function recordMinionEvent(
  facts: Facts,
  { tag, data, provenance }: BusEvent,
  topic: Exclude<Topic, { jid: string }>,
): void {
  if (topic.kind === "presence") {
    for (const id of namesOf(data.new) ?? []) add(facts, facts.minion(id), "presence-new", provenance);
    for (const id of namesOf(data.lost) ?? []) add(facts, facts.minion(id), "presence-lost", provenance);
  }
  if (!("minion" in topic)) return;
  const minion = facts.minion(topic.minion);
  const act = textOf(data.act);
  if (topic.kind === "auth") {
    // A key that was rejected earlier is turned away with no `act`. A pending one has `result: true`.
    if (act !== undefined || data.result === false)
      recordSignIn(facts, minion, act ?? "refused", provenance, "busSignIns");
  } else if (topic.kind === "key") {
    // 3008 says `accepted` and `rejected`.
    const kind = `key-${act?.replace(/(?<=pt|ct)ed$|(?<=te)d$/, "")}`;
    if (isKind(kind)) add(facts, minion, kind, provenance);
  } else if (topic.kind === "start") {
    const isLegacy = tag.endsWith("minion_start");
    minion[isLegacy ? "legacyStarts" : "starts"]++;
    add(facts, minion, isLegacy ? "legacy-start" : "start", provenance);
  } else {
    if (topic.kind === "refresh") countRefresh(facts, minion);
    add(facts, minion, topic.kind === "life" ? "event" : topic.kind, provenance);
  }
}
