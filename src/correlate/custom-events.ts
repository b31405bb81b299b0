import type { BusEvent } from "../input/observation.js";
import type { Topic } from "../salt/tags.js";
import { clip, type Data, intern, isData } from "../salt/values.js";
import type { Facts } from "../store/facts.js";

/** What Salt, and saltscope's own listener, fire by themselves. */
const ROUTINE =
  /^(?:salt\/(?:job|auth|key|stats|event|reactors|fileserver)\b|saltscope\/|resource\/|_salt_error$|minion_ping$)/;
const MOST_KEYS = 40;

/** Keys with a leading underscore are Salt's own. One that is no plain word may itself be a value. */
const namesIn = (data: Data): string[] => Object.keys(data).filter((key) => /^[a-z][\w-]{0,39}$/i.test(key));

function keysOf(data: Data): string[] | undefined {
  const keys: string[] = [];
  for (const key of namesIn(data)) {
    const value = data[key];
    keys.push(key);
    // A webhook's headers would crowd out what was posted.
    if (isData(value) && key !== "headers") for (const inner of namesIn(value)) keys.push(`${key}:${inner}`);
  }
  return keys.length > MOST_KEYS ? undefined : keys;
}

export function recordCustomEvent(facts: Facts, event: BusEvent, tag: string, topic: Topic): void {
  const { data, provenance, isDamaged, isTagInferred } = event;
  // The master repeats a failed state under the name of its function.
  if (ROUTINE.test(tag) || "__run_num__" in data || (isTagInferred && data.tag !== tag)) return;
  const kept = intern(clip(tag, 200));
  facts.customEvents.add({
    tag: kept,
    provenance: { at: provenance.at, timing: provenance.timing, place: provenance.place, quote: kept },
    minion: "minion" in topic ? facts.minion(topic.minion).id : undefined,
    keys: isDamaged ? undefined : keysOf(data),
  });
}
