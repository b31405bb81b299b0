import type { Sighting } from "../input/observation.js";

/** The numbers of sign-ins for which the densest run is remembered. */
const RUN_LENGTHS = [3, 5, 10] as const;
export type RunLength = (typeof RUN_LENGTHS)[number];
const KEPT = 32;

export interface Burst {
  first: Sighting;
  last: Sighting;
}

/** How often and how densely one minion authenticated, in constant space. */
export class SignIns {
  count = 0;
  readonly densest = new Map<RunLength, Burst>();
  private readonly recent: Sighting[] = [];

  add(sighting: Sighting): void {
    this.count++;
    if (sighting.timing === "guess") return;
    const { recent } = this;
    const index = recent.findLastIndex((other) => other.at <= sighting.at) + 1;
    recent.splice(index, 0, sighting);
    for (const length of RUN_LENGTHS) {
      for (let start = Math.max(0, index - length + 1); start <= index && start + length <= recent.length; start++) {
        const [first, last] = [recent[start] as Sighting, recent[start + length - 1] as Sighting];
        const best = this.densest.get(length);
        if (!best || last.at - first.at < best.last.at - best.first.at) this.densest.set(length, { first, last });
      }
    }
    if (recent.length > KEPT) recent.splice(index < KEPT / 2 ? KEPT : 0, 1);
  }
}
