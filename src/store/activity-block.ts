import { bisect } from "../salt/values.js";
import { type EventColumns, jobOf, kindBitOf, REPLY_KINDS } from "./activity.js";

/** An event that has not been packed yet is four numbers, in this order. */
export const MINION = 0;
export const AT = 1;
export const PLACE = 2;
export const CODE = 3;
export const STRIDE = 4;

/** Whole numbers, each stored as its distance from the least, in four bytes where that is enough. */
class Column {
  readonly distances: Uint32Array | Float64Array;

  constructor(
    readonly least: number,
    readonly greatest: number,
    size: number,
  ) {
    this.distances = greatest - least < 2 ** 32 ? new Uint32Array(size) : new Float64Array(size);
  }

  get(slot: number): number {
    return this.least + (this.distances[slot] as number);
  }
}

function inOrderOfTime(cells: Float64Array): number[] {
  const events = Array.from({ length: cells.length / STRIDE }, (_, event) => event);
  return events.sort((a, b) => (cells[a * STRIDE + AT] as number) - (cells[b * STRIDE + AT] as number));
}

/** The slot at which each minion's events begin. */
function startsOf(cells: Float64Array, minions: number): Uint32Array {
  const starts = new Uint32Array(minions + 1);
  for (let cell = MINION; cell < cells.length; cell += STRIDE) (starts[((cells[cell] as number) | 0) + 1] as number)++;
  for (let minion = 0; minion < minions; minion++) (starts[minion + 1] as number) += starts[minion] as number;
  return starts;
}

function columnFor(cells: Float64Array, field: number): Column {
  let least = Number.POSITIVE_INFINITY;
  let greatest = Number.NEGATIVE_INFINITY;
  for (let cell = field; cell < cells.length; cell += STRIDE) {
    const value = cells[cell] as number;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return new Column(least, greatest, cells.length / STRIDE);
}

/** A stretch of the activity log, sorted by minion and time, and packed into about twelve bytes an event. */
export class ActivityBlock {
  readonly size: number;
  /** The slot at which each minion's events begin. */
  private readonly starts: Uint32Array;
  private readonly at: Column;
  private readonly place: Column;
  private readonly code: Column;

  constructor(cells: Float64Array, minions: number) {
    this.size = cells.length / STRIDE;
    this.starts = startsOf(cells, minions);
    this.at = columnFor(cells, AT);
    this.place = columnFor(cells, PLACE);
    this.code = columnFor(cells, CODE);
    if (!this.fill(cells)) this.fill(cells, inOrderOfTime(cells));
  }

  overlaps(from: number, to: number): boolean {
    return this.at.least <= to && this.at.greatest >= from;
  }

  countOf(minion: number): number {
    const { starts } = this;
    return minion + 1 < starts.length ? (starts[minion + 1] as number) - (starts[minion] as number) : 0;
  }

  copyInto(columns: EventColumns, minion: number, first: number): void {
    const start = this.starts[minion] as number;
    for (let event = 0, count = this.countOf(minion); event < count; event++) {
      columns.at[first + event] = this.at.get(start + event);
      columns.place[first + event] = this.place.get(start + event);
      columns.code[first + event] = this.code.get(start + event);
    }
  }

  findReply(minion: number, job: number, from: number): { at: number; place: number } | undefined {
    const start = this.starts[minion] ?? 0;
    const end = start + this.countOf(minion);
    for (let slot = start + bisect(end - start, (index) => this.at.get(start + index) >= from); slot < end; slot++) {
      const code = this.code.get(slot);
      if (jobOf(code) === job && (kindBitOf(code) & REPLY_KINDS) !== 0)
        return { at: this.at.get(slot), place: this.place.get(slot) };
    }
    return undefined;
  }

  /** Gives each event the next slot of its minion. It fails if that would put some minion's events out of order. */
  private fill(cells: Float64Array, order?: number[]): boolean {
    const { at, place, code, size } = this;
    const next = this.starts.slice();
    const latest = new Float64Array(next.length);
    for (let turn = 0; turn < size; turn++) {
      const cell = STRIDE * (order ? (order[turn] as number) : turn);
      const minion = (cells[cell + MINION] as number) | 0;
      const time = cells[cell + AT] as number;
      if (!order && time < (latest[minion] as number)) return false;
      latest[minion] = time;
      const slot = (next[minion] as number)++;
      at.distances[slot] = time - at.least;
      place.distances[slot] = (cells[cell + PLACE] as number) - place.least;
      code.distances[slot] = (cells[cell + CODE] as number) - code.least;
    }
    return true;
  }
}
