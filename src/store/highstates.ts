import type { Provenance } from "../input/observation.js";
import { intern } from "../salt/values.js";

export interface HighstateRun extends Pick<Provenance, "at" | "timing" | "place"> {
  /** The job's serial number. */
  job: number;
}

/** The first and the last of a minion's highstates that went well, with the same keywords and the same SLS files. */
export interface HighstateSpan {
  keywords: string;
  slsList: string;
  first: HighstateRun;
  last: HighstateRun;
}

const MOST_SPANS = 20;

/** What each minion's highstates consisted of. It grows with the changes to that, and not with the runs. */
export class Highstates {
  readonly byMinion = new Map<number, HighstateSpan[]>();

  add(minion: number, keywords: string, slsList: string, run: HighstateRun): void {
    const spans = this.byMinion.get(minion) ?? [];
    const span = spans.find((each) => each.slsList === slsList && each.keywords === keywords);
    if (span) {
      if (run.at < span.first.at) span.first = run;
      if (run.at > span.last.at) span.last = run;
      return;
    }
    // Most minions have one of a few lists, and share one copy of it.
    spans.push({ keywords, slsList: intern(slsList), first: run, last: run });
    this.byMinion.set(minion, spans.sort((a, b) => a.last.at - b.last.at).slice(-MOST_SPANS));
  }
}
