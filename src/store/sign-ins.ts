import type { Provenance } from "../input/observation.js";

/** The numbers of sign-ins for which the densest run is remembered. */
const RUN_LENGTHS = [3, 5, 10] as const;
export type RunLength = (typeof RUN_LENGTHS)[number];
const KEPT = 32;

export interface Burst {
  first: Provenance;
  last: Provenance;
}

/** How often and how densely one minion authenticated, in constant space. */
export class SignIns {
  count = 0;
  /** By the length of the run. */
  readonly densest: Partial<Record<RunLength, Burst>> = {};
  private recent: Provenance[] = [];

  add(provenance: Provenance): void {
    this.count++;
    if (provenance.timing === "guess") return;
    const index = this.recent.findLastIndex((other) => other.at <= provenance.at) + 1;
    // A list that grows in place takes room for sixteen more, and most minions sign in once.
    const recent = this.recent.toSpliced(index, 0, provenance);
    this.recent = recent;
    for (const length of RUN_LENGTHS) {
      for (let start = Math.max(0, index - length + 1); start <= index && start + length <= recent.length; start++) {
        const [first, last] = [recent[start] as Provenance, recent[start + length - 1] as Provenance];
        const best = this.densest[length];
        if (!best || last.at - first.at < best.last.at - best.first.at) this.densest[length] = { first, last };
      }
    }
    if (recent.length > KEPT) recent.splice(index < KEPT / 2 ? KEPT : 0, 1);
  }
}
