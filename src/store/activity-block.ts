import { bisect } from "../salt/values.js";
import { type EventColumns, jobOf, kindBitOf, REPLY_KINDS } from "./activity.js";

/** An event that has not been packed yet is four numbers, in this order. */
export const [MINION, AT, PLACE, CODE, STRIDE] = [0, 1, 2, 3, 4];

/** Whole numbers, each stored as its distance from the least, in four bytes where that is enough. */
class Column {
  readonly least: number;
  readonly greatest: number;
  private readonly distances: Uint32Array | Float64Array;

  /** Takes one field of each event in `cells`, and puts it at that event's slot. */
  constructor(cells: Float64Array, field: number, slots: Uint32Array) {
    let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let cell = field; cell < cells.length; cell += STRIDE) {
      const value = cells[cell] as number;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    const distances = greatest - least < 2 ** 32 ? new Uint32Array(slots.length) : new Float64Array(slots.length);
    for (let event = 0; event < slots.length; event++)
      distances[slots[event] as number] = (cells[event * STRIDE + field] as number) - least;
    [this.least, this.greatest, this.distances] = [least, greatest, distances];
  }

  get(slot: number): number {
    return this.least + (this.distances[slot] as number);
  }
}

function inOrderOfTime(cells: Float64Array): number[] {
  const events = Array.from({ length: cells.length / STRIDE }, (_, event) => event);
  return events.sort((a, b) => (cells[a * STRIDE + AT] as number) - (cells[b * STRIDE + AT] as number));
}

/** Gives each event the next slot of its minion; nothing if that would put some minion's events out of order. */
function slotsOf(cells: Float64Array, starts: Uint32Array, order?: number[]): Uint32Array | undefined {
  const next = starts.slice();
  const latest = new Float64Array(starts.length);
  const slots = new Uint32Array(cells.length / STRIDE);
  for (let turn = 0; turn < slots.length; turn++) {
    const event = order ? (order[turn] as number) : turn;
    const [minion, at] = [cells[event * STRIDE + MINION] as number, cells[event * STRIDE + AT] as number];
    if (!order && at < (latest[minion] as number)) return undefined;
    latest[minion] = at;
    slots[event] = (next[minion] as number)++;
  }
  return slots;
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
    const starts = new Uint32Array(minions + 1);
    for (let cell = MINION; cell < cells.length; cell += STRIDE) (starts[(cells[cell] as number) + 1] as number)++;
    for (let minion = 0; minion < minions; minion++) (starts[minion + 1] as number) += starts[minion] as number;
    const slots = slotsOf(cells, starts) ?? (slotsOf(cells, starts, inOrderOfTime(cells)) as Uint32Array);
    this.starts = starts;
    this.at = new Column(cells, AT, slots);
    this.place = new Column(cells, PLACE, slots);
    this.code = new Column(cells, CODE, slots);
  }

  overlaps(from: number, to: number): boolean {
    return this.at.least <= to && this.at.greatest >= from;
  }

  copyInto(columns: EventColumns, minion: number): void {
    for (let slot = this.starts[minion] ?? 0, end = this.starts[minion + 1] ?? 0; slot < end; slot++) {
      columns.at.push(this.at.get(slot));
      columns.place.push(this.place.get(slot));
      columns.code.push(this.code.get(slot));
    }
  }

  findReply(minion: number, job: number, from: number): { at: number; place: number } | undefined {
    const [start, end] = [this.starts[minion] ?? 0, this.starts[minion + 1] ?? 0];
    for (let slot = start + bisect(end - start, (index) => this.at.get(start + index) >= from); slot < end; slot++) {
      const code = this.code.get(slot);
      if (jobOf(code) === job && (kindBitOf(code) & REPLY_KINDS) !== 0)
        return { at: this.at.get(slot), place: this.place.get(slot) };
    }
    return undefined;
  }
}
