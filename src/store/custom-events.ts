import type { Provenance } from "../input/observation.js";

/** An event that a reactor may wait for. None of its data's values is kept. */
export interface TaggedEvent {
  tag: string;
  provenance: Provenance;
  minion: string | undefined;
  /** The keys of its data, two levels deep, as in `data:version`. Absent unless all of them are known. */
  keys?: string[];
}

export const MOST_CUSTOM_EVENTS = 5000;

/** The events whose tags are not those of Salt's jobs, keys and beacons. */
export class CustomEvents {
  readonly all: TaggedEvent[] = [];
  dropped = 0;

  add(event: TaggedEvent): void {
    if (this.all.length >= MOST_CUSTOM_EVENTS) {
      this.all.sort((a, b) => a.provenance.at - b.provenance.at);
      this.dropped += this.all.splice(0, MOST_CUSTOM_EVENTS / 2).length;
    }
    this.all.push(event);
  }
}
