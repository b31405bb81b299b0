import type { FastAnswer } from "../salt/fast-answers.js";
import type { Form } from "./forms.js";

/** What events without news have in common: they are one beacon, refreshes, or the same answer to one job. */
export interface FastKind {
  says: FastAnswer | "beacon" | "refresh";
  /** The jid, or the beacon's name between the slashes that the tag gives it. */
  subject: string;
  fun: string;
  /** The `slsListOf` a state run, and empty for any other return. */
  slsList: string;
  /** The arguments of a scheduled run, which no publish has told of. Undefined for any other event. */
  scheduledArgs: unknown;
  hasUser: boolean;
  /** A beacon's tag goes on after its name. */
  hasLongerTag: boolean;
  form: Form;
}

export const MOST_FAST_EVENTS = 2048;

/**
 * Events without news that follow one another, as columns. There are millions of these, and each step of filing is then
 * one short loop. The reader fills the same columns again, so nobody may keep them.
 */
export class FastEvents {
  count = 0;
  kinds: FastKind[] = [];
  /** What `minions` point into. A number is cheaper to look up than an id, and holds for as long as this list does. */
  names: readonly string[] = [];
  readonly kindNumbers = new Int32Array(MOST_FAST_EVENTS);
  readonly minions = new Int32Array(MOST_FAST_EVENTS);
  readonly times = new Float64Array(MOST_FAST_EVENTS);
  readonly places = new Float64Array(MOST_FAST_EVENTS);
  /** With its time, this tells an event that the input repeats. */
  readonly identities = new Int32Array(MOST_FAST_EVENTS);

  move(from: number, to: number): void {
    for (const column of [this.kindNumbers, this.minions, this.times, this.places]) column[to] = column[from] as number;
  }
}
