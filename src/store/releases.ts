import type { Provenance } from "../input/observation.js";
import { intern } from "../salt/values.js";
import { compareReleases } from "../salt/versions.js";

export interface Release {
  text: string;
  provenance: Provenance;
}

function later(known: Release | undefined, text: string, { at, timing, place }: Provenance): Release {
  const isLater = !known || (at - known.provenance.at || compareReleases(text, known.text)) > 0;
  return isLater ? { text: intern(text), provenance: { at, timing, place } } : known;
}

/** The latest release of Salt that a return has shown, for each minion and for the master. */
export class Releases {
  readonly minions = new Map<number, Release>();
  master: Release | undefined;

  noteMinion(minion: number, text: string, provenance: Provenance): void {
    this.minions.set(minion, later(this.minions.get(minion), text, provenance));
  }

  noteMaster(text: string, provenance: Provenance): void {
    this.master = later(this.master, text, provenance);
  }
}
