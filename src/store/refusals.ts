import type { Provenance } from "../input/observation.js";

/** A publish that the master turned down, and its repeats. */
export interface Refusal {
  user: string | undefined;
  fun: string | undefined;
  /** The user was not known to the master, as opposed to lacking the right. */
  isOfLogin: boolean;
  first: Provenance;
  last: Provenance;
  count: number;
}

const MOST_REFUSALS = 1000;

export class Refusals {
  private readonly byKey = new Map<string, Refusal>();

  get all(): Refusal[] {
    return [...this.byKey.values()];
  }

  /** Those with one `occasion` are counted together. */
  add(what: Pick<Refusal, "user" | "fun" | "isOfLogin">, occasion: string | undefined, provenance: Provenance): void {
    const key = JSON.stringify([what.user, what.fun, what.isOfLogin, occasion]);
    const refusal = this.byKey.get(key) ?? { ...what, first: provenance, last: provenance, count: 0 };
    refusal.count++;
    if (provenance.at < refusal.first.at) refusal.first = provenance;
    if (provenance.at > refusal.last.at) refusal.last = provenance;
    this.byKey.set(key, refusal);
    if (this.byKey.size > MOST_REFUSALS) this.byKey.delete(this.byKey.keys().next().value as string);
  }
}
