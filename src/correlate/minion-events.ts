import type { BusEvent, Mark } from "../input/observation.js";
import type { Topic } from "../salt/tags.js";
import { namesOf, textOf } from "../salt/values.js";
import type { Facts } from "./facts.js";
import { type HappeningKind, isKind } from "./history.js";
import type { Minion } from "./minion.js";
import { SignIns } from "./sign-ins.js";

function add(minion: Minion, kind: HappeningKind, { timing, at, place }: Mark): void {
  minion.history.add(kind, timing, at, place, 0);
}

export function recordSignIn(minion: Minion, act: string, mark: Mark, series: "busSignIns" | "loggedSignIns"): void {
  add(minion, isKind(act) ? act : "reject", mark);
  minion[series] ??= new SignIns();
  minion[series].add(mark);
}

/** Records an event that is about a minion, and about no job. */
export function recordMinionEvent(
  facts: Facts,
  { tag, data, mark }: BusEvent,
  topic: Exclude<Topic, { jid: string }>,
): void {
  if (topic.kind === "presence") {
    for (const id of namesOf(data.new) ?? []) add(facts.minion(id), "presence-new", mark);
    for (const id of namesOf(data.lost) ?? []) add(facts.minion(id), "presence-lost", mark);
  }
  if (!("minion" in topic)) return;
  const minion = facts.minion(topic.minion);
  const act = textOf(data.act);
  if (topic.kind === "auth") {
    // A key that was rejected earlier is turned away with no `act`. A pending one has `result: true`.
    if (act !== undefined || data.result === false) recordSignIn(minion, act ?? "reject", mark, "busSignIns");
  } else if (topic.kind === "key") {
    const kind = `key-${act}`;
    if (isKind(kind)) add(minion, kind, mark);
  } else if (topic.kind === "start") {
    const isTwin = tag.endsWith("minion_start");
    minion[isTwin ? "startTwins" : "starts"]++;
    add(minion, isTwin ? "start-twin" : "start", mark);
  } else {
    if (topic.kind === "refresh") minion.refreshes++;
    add(minion, topic.kind === "life" ? "event" : topic.kind, mark);
  }
}
