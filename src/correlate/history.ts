import type { Mark, Timing } from "../input/observation.js";
import { bisect } from "../salt/values.js";
import { STAMP, TIMINGS } from "./ledger.js";

const LIFE_KINDS = [
  "return",
  "answer",
  "beacon",
  "progress",
  "refresh",
  "accept",
  "start",
  "start-twin",
  "event",
] as const;
const REFUSAL_KINDS = ["denied", "pend", "reject", "full"] as const;
const KEY_KINDS = ["key-accept", "key-delete", "key-reject"] as const;
const KINDS = [...LIFE_KINDS, ...REFUSAL_KINDS, ...KEY_KINDS, "presence-new", "presence-lost"] as const;
export type HappeningKind = (typeof KINDS)[number];

/** Something that a minion did, or that the master did about it. */
export interface Happening extends Mark {
  kind: HappeningKind;
  /** The serial number of the job that it belongs to, or 0. */
  job: number;
}

/** A set of kinds, as bits. */
export type Kinds = number;
export const kindsOf = (...kinds: readonly HappeningKind[]): Kinds =>
  kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0);
export const isKind = (name: string): name is HappeningKind => (KINDS as readonly string[]).includes(name);
export const LIFE = kindsOf(...LIFE_KINDS);
export const REFUSALS = kindsOf(...REFUSAL_KINDS);
export const KEY_CHANGES = kindsOf(...KEY_KINDS);
export const REFRESHES = kindsOf("refresh");
export const ALL_KINDS = kindsOf(...KINDS);

const AT = 0;
const PLACE = 1;
const CODE = 2;
const STRIDE = 3;
/** A history is thinned once it has doubled, and grown by this much. */
const SLACK = 16 * STRIDE;
const KIND_CODES = 32;
const TIMING_CODES = 4;

/** One minion's happenings in the order of time, three numbers each. */
export class History {
  private cells: number[] = [];
  private isSorted = true;
  private thinnedLength = 0;
  private selections: Map<Kinds, number[]> | undefined;

  add(kind: HappeningKind, timing: Timing, at: number, place: number, job: number): void {
    const { cells } = this;
    if (cells.length > 0 && at < (cells[cells.length - STRIDE] as number)) this.isSorted = false;
    const code = KINDS.indexOf(kind);
    const grade = timing === "stamp" ? STAMP : TIMINGS.indexOf(timing);
    cells.push(at, place, code + KIND_CODES * (grade + TIMING_CODES * job));
    this.selections = undefined;
  }

  firstAfter(kinds: Kinds, at: number): Happening | undefined {
    const selection = this.select(kinds);
    return this.happeningAt(selection[this.countUpTo(selection, at)]);
  }

  lastUpTo(kinds: Kinds, at?: number): Happening | undefined {
    if (at === undefined) return this.latest(kinds);
    const selection = this.select(kinds);
    return this.happeningAt(selection[this.countUpTo(selection, at) - 1]);
  }

  private latest(kinds: Kinds): Happening | undefined {
    this.sort();
    let cell = this.cells.length - STRIDE;
    while (cell >= 0 && (kinds & (1 << this.codeAt(cell))) === 0) cell -= STRIDE;
    return cell < 0 ? undefined : this.happeningAt(cell);
  }

  at({ at, place }: Mark): Happening | undefined {
    const happening = this.lastUpTo(ALL_KINDS, at);
    return happening?.place === place ? happening : undefined;
  }

  all(kinds: Kinds): Happening[] {
    return this.select(kinds).flatMap((cell) => this.happeningAt(cell) ?? []);
  }

  /**
   * Thins out what is older than `horizon`. Between one anchor and the next, the first and last of each kind stay,
   * so that `firstAfter` and `lastUpTo` give the same answers about every anchor as before.
   */
  thin(anchors: number[], horizon: number): void {
    if (this.cells.length < 2 * this.thinnedLength + SLACK) return;
    this.sort();
    const { cells } = this;
    let kept = 0;
    let cell = 0;
    for (const anchor of [...anchors.filter((at) => at < horizon).sort((a, b) => a - b), horizon]) {
      const start = cell;
      const lasts: number[] = [];
      for (; cell < cells.length && (cells[cell + AT] as number) <= anchor; cell += STRIDE)
        lasts[this.codeAt(cell)] = cell;
      for (let from = start, seen = 0; from < cell; from += STRIDE) {
        const code = this.codeAt(from);
        if ((seen & (1 << code)) === 0 || lasts[code] === from)
          for (let i = 0; i < STRIDE; i++) cells[kept++] = cells[from + i] as number;
        seen |= 1 << code;
      }
    }
    cells.splice(kept, cell - kept);
    this.thinnedLength = kept;
    this.selections = undefined;
  }

  private codeAt(cell: number): number {
    return ((this.cells[cell + CODE] as number) % KIND_CODES) | 0;
  }

  private sort(): void {
    if (this.isSorted) return;
    const { cells } = this;
    const order = Array.from({ length: cells.length / STRIDE }, (_, index) => index * STRIDE);
    order.sort((a, b) => (cells[a + AT] as number) - (cells[b + AT] as number));
    this.cells = [];
    for (const cell of order)
      this.cells.push(cells[cell + AT] as number, cells[cell + PLACE] as number, cells[cell + CODE] as number);
    this.isSorted = true;
  }

  private select(kinds: Kinds): number[] {
    this.sort();
    this.selections ??= new Map();
    let selection = this.selections.get(kinds);
    if (!selection) {
      selection = [];
      for (let cell = 0; cell < this.cells.length; cell += STRIDE)
        if ((kinds & (1 << this.codeAt(cell))) !== 0) selection.push(cell);
      this.selections.set(kinds, selection);
    }
    return selection;
  }

  private countUpTo(selection: number[], at: number): number {
    return bisect(selection.length, (index) => (this.cells[(selection[index] as number) + AT] as number) > at);
  }

  private happeningAt(cell: number | undefined): Happening | undefined {
    if (cell === undefined) return undefined;
    const rest = Math.floor((this.cells[cell + CODE] as number) / KIND_CODES);
    return {
      kind: KINDS[this.codeAt(cell)] as HappeningKind,
      timing: TIMINGS[rest % TIMING_CODES] as Timing,
      job: Math.floor(rest / TIMING_CODES),
      at: this.cells[cell + AT] as number,
      place: this.cells[cell + PLACE] as number,
    };
  }
}
