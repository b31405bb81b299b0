import type { FastEvent } from "../input/observation.js";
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
  /** Most beacons are of the kind before, whose family then need not be spelt out again. */
  private lastBeacon: { name: string; hasLongerTag: boolean; count: TagCount } | undefined;

  get all(): TagCount[] {
    return [...this.counts.values()].map((count) => ({ ...count }));
  }

  add(family: string): TagCount {
    const count = this.counts.get(family) ?? this.open(clip(family, 120));
    count.events++;
    return count;
  }

  addFast({ says, subject: name, hasLongerTag }: FastEvent): void {
    const last = this.lastBeacon;
    if (says !== "beacon") this.add(says === "refresh" ? REFRESH_FAMILY : RETURN_FAMILY);
    else if (last?.name === name && last.hasLongerTag === hasLongerTag) last.count.events++;
    else this.lastBeacon = { name, hasLongerTag, count: this.add(beaconFamily(name, hasLongerTag)) };
  }

  private open(family: string): TagCount {
    const tag = this.counts.has(family) || this.counts.size < MOST_FAMILIES ? family : OTHER_TAGS;
    const count = this.counts.get(tag) ?? { tag, events: 0 };
    this.counts.set(tag, count);
    return count;
  }
}
