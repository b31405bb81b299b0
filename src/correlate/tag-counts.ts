import type { FastEvents } from "../input/fast-events.js";
import { beaconFamily, REFRESH_FAMILY, RETURN_FAMILY } from "../salt/tags.js";
import { clip } from "../salt/values.js";

const MOST_FAMILIES = 1000;
const OTHER_TAGS = "(other)";

export interface TagCount {
  tag: string;
  events: number;
}

/** Events by tag, with jids and minion ids replaced by `*`. */
export class TagCounts {
  private readonly counts = new Map<string, TagCount>();

  get all(): TagCount[] {
    return [...this.counts.values()].map((count) => ({ ...count }));
  }

  add(family: string, events = 1): void {
    (this.counts.get(family) ?? this.open(clip(family, 120))).events += events;
  }

  addFast({ count, kinds, kindNumbers }: FastEvents): void {
    const events = kinds.map(() => 0);
    for (let event = 0; event < count; event++) (events[kindNumbers[event] as number] as number)++;
    kinds.forEach(({ says, subject, hasLongerTag }, number) => {
      const family =
        says === "beacon" ? beaconFamily(subject, hasLongerTag) : says === "refresh" ? REFRESH_FAMILY : RETURN_FAMILY;
      if (events[number] !== 0) this.add(family, events[number]);
    });
  }

  private open(family: string): TagCount {
    const tag = this.counts.has(family) || this.counts.size < MOST_FAMILIES ? family : OTHER_TAGS;
    const count = this.counts.get(tag) ?? { tag, events: 0 };
    this.counts.set(tag, count);
    return count;
  }
}
