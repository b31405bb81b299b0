import type { Provenance, Timing } from "../input/observation.js";
import { bisect } from "../salt/values.js";

const LIFE_KINDS = [
  "return",
  "answer",
  "beacon",
  "progress",
  "refresh",
  "accept",
  "start",
  "legacy-start",
  "event",
] as const;
/** `refused` is a sign-in that failed with no `act`, which is how 3006 answers a key that was rejected earlier. */
const REFUSAL_KINDS = ["denied", "pend", "reject", "refused", "full"] as const;
const KEY_KINDS = ["key-accept", "key-delete", "key-reject"] as const;
const KINDS = [...LIFE_KINDS, ...REFUSAL_KINDS, ...KEY_KINDS, "presence-new", "presence-lost"] as const;
export type MinionEventKind = (typeof KINDS)[number];

/** Something that a minion did, or that the master did about it. */
export interface MinionEvent extends Provenance {
  kind: MinionEventKind;
  /** The serial number of the job that it belongs to, or 0. */
  job: number;
}

/** A set of kinds, as bits. */
export type Kinds = number;
export const kindsOf = (...kinds: readonly MinionEventKind[]): Kinds =>
  kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0);
export const isKind = (name: string): name is MinionEventKind => (KINDS as readonly string[]).includes(name);
export const LIFE = kindsOf(...LIFE_KINDS);
export const REPLY_KINDS = kindsOf("return", "answer");
export const RETURNS = kindsOf("return");
export const BEACONS = kindsOf("beacon");
export const SIGN_INS = kindsOf("accept");
export const REFUSALS = kindsOf(...REFUSAL_KINDS);
export const KEY_CHANGES = kindsOf(...KEY_KINDS);
export const REFRESHES = kindsOf("refresh");
export const ALL_KINDS = kindsOf(...KINDS);

export const TIMINGS: readonly Timing[] = ["guess", "log", "stamp"];
export const timingCode = (timing: Timing): number => (timing === "stamp" ? 2 : timing === "log" ? 1 : 0);

/** The commonest kinds are spared the search. */
const BEACON_CODE = KINDS.indexOf("beacon");

/** An event's kind, timing and job are packed into one number, with the kind in its lowest five bits. */
export const codeOf = (kind: MinionEventKind, timing: Timing, job: number): number =>
  (kind === "return" ? 0 : kind === "beacon" ? BEACON_CODE : KINDS.indexOf(kind)) + 32 * timingCode(timing) + 128 * job;
export const kindBitOf = (code: number): Kinds => 1 << (code & 31);
export const jobOf = (code: number): number => Math.floor(code / 128);

/** One minion's events, in the order of time, as three lists of equal length. */
export interface EventColumns {
  at: number[];
  place: number[];
  code: number[];
}

const NO_EVENTS: EventColumns = { at: [], place: [], code: [] };

/** Questions about what one minion did, and when. Its events are fetched only if one of the kinds asked for exists. */
export class Activity {
  private columns = NO_EVENTS;
  private selections: Map<Kinds, number[]> | undefined;

  constructor(
    private readonly kindsSeen: Kinds,
    private readonly fetch: () => EventColumns,
  ) {}

  has(kinds: Kinds): boolean {
    return (this.kindsSeen & kinds) !== 0;
  }

  firstAfter(kinds: Kinds, at: number): MinionEvent | undefined {
    const selection = this.select(kinds);
    return this.eventAt(selection[this.countUpTo(selection, at)]);
  }

  lastUpTo(kinds: Kinds, at = Number.POSITIVE_INFINITY): MinionEvent | undefined {
    const selection = this.select(kinds);
    return this.eventAt(selection[this.countUpTo(selection, at) - 1]);
  }

  /** The event that was seen there. */
  at({ at, place }: Provenance): MinionEvent | undefined {
    const event = this.lastUpTo(ALL_KINDS, at);
    return event?.place === place ? event : undefined;
  }

  all(kinds: Kinds): MinionEvent[] {
    return this.select(kinds).flatMap((index) => this.eventAt(index) ?? []);
  }

  /** The indexes of the events of these kinds, in the order of time. */
  private select(kinds: Kinds): number[] {
    if (!this.has(kinds)) return [];
    if (!this.selections) {
      this.columns = this.fetch();
      this.selections = new Map();
    }
    const known = this.selections.get(kinds);
    if (known) return known;
    const { code } = this.columns;
    const selection: number[] = [];
    for (let index = 0; index < code.length; index++)
      if ((kinds & kindBitOf(code[index] as number)) !== 0) selection.push(index);
    this.selections.set(kinds, selection);
    return selection;
  }

  private countUpTo(selection: number[], at: number): number {
    return bisect(selection.length, (index) => (this.columns.at[selection[index] as number] as number) > at);
  }

  private eventAt(index: number | undefined): MinionEvent | undefined {
    if (index === undefined) return undefined;
    const code = this.columns.code[index] as number;
    return {
      kind: KINDS[code & 31] as MinionEventKind,
      timing: TIMINGS[(code >> 5) & 3] as Timing,
      job: jobOf(code),
      at: this.columns.at[index] as number,
      place: this.columns.place[index] as number,
    };
  }
}
