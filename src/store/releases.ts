import type { Provenance, Side } from "../input/observation.js";
import { intern } from "../salt/values.js";
import { compareReleases } from "../salt/versions.js";

const MOST_REPORTS = 100;

export interface Release {
  text: string;
  /** How it is known, in words that follow "by". */
  how: string;
  /** Absent if an option gave it. */
  provenance: Provenance | undefined;
}

export type ShownRelease = Release & { provenance: Provenance };

/** One that a pasted text gives. It may not say which side, or which host, it is of. */
export interface StatedRelease extends ShownRelease {
  side: Side | undefined;
  host: string | undefined;
}

function later(known: ShownRelease | undefined, { text, how, provenance }: ShownRelease): ShownRelease {
  const { at, timing, place } = provenance;
  const isLater = !known || (at - known.provenance.at || compareReleases(text, known.text)) > 0;
  return isLater ? { text: intern(text), how: intern(how), provenance: { at, timing, place } } : known;
}

/** What the input says of each host's release of Salt. `diagnose/releases.ts` decides what holds for a finding. */
export class Releases {
  /** The latest that a return has shown. */
  readonly minions = new Map<number, ShownRelease>();
  master: ShownRelease | undefined;
  readonly reports: StatedRelease[] = [];

  noteMinion(minion: number, release: ShownRelease): void {
    this.minions.set(minion, later(this.minions.get(minion), release));
  }

  noteMaster(release: ShownRelease): void {
    this.master = later(this.master, release);
  }

  noteReport(report: StatedRelease): void {
    if (this.reports.length < MOST_REPORTS) this.reports.push(report);
  }
}
