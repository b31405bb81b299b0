import type { Sighting } from "../input/observation.js";
import { intern } from "../salt/values.js";
import { compareReleases } from "../salt/versions.js";

export interface Release {
  text: string;
  sighting: Sighting;
}

function later(known: Release | undefined, text: string, { at, timing, place }: Sighting): Release {
  const isLater = !known || (at - known.sighting.at || compareReleases(text, known.text)) > 0;
  return isLater ? { text: intern(text), sighting: { at, timing, place } } : known;
}

/** The latest release of Salt that a return has shown, for each minion and for the master. */
export class Releases {
  readonly minions = new Map<number, Release>();
  master: Release | undefined;

  noteMinion(minion: number, text: string, sighting: Sighting): void {
    this.minions.set(minion, later(this.minions.get(minion), text, sighting));
  }

  noteMaster(text: string, sighting: Sighting): void {
    this.master = later(this.master, text, sighting);
  }
}
