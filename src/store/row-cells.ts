import type { SpareCells } from "./spare-cells.js";

/** A row is four numbers, in this order. Its key is the minion's number plus one, so that 0 is an empty cell. */
export const KEY = 0;
export const FLAGS = 1;
export const AT = 2;
export const PLACE = 3;
export const STRIDE = 4;
const NO_CELLS = new Float64Array(0);

/** Rows by minion: a hash table in a single array, since a fleet makes millions of them. */
export class RowCells {
  size = 0;
  cells: Float64Array = NO_CELLS;

  constructor(private readonly spares?: SpareCells) {}

  /** Makes room at once for a list that is about to be added. */
  reserve(count: number): void {
    if (count * 4 * STRIDE <= this.cells.length * 3) return;
    const old = this.cells;
    const length = STRIDE * 2 ** Math.ceil(Math.log2(Math.max(2, (count * 4) / 3)));
    this.cells = this.spares?.take(length)?.fill(0) ?? new Float64Array(length);
    for (let from = 0; from < old.length; from += STRIDE) if (old[from + KEY] !== 0) this.place(old, from);
  }

  /** Where the minion's row begins, or -1. */
  find(minion: number): number {
    const cell = this.size === 0 ? -1 : this.cellOf(minion);
    return cell >= 0 && this.cells[cell + KEY] !== 0 ? cell : -1;
  }

  /** Adds an empty row for a minion that has none, and gives where it begins. */
  insert(minion: number): number {
    this.reserve(++this.size);
    const cell = this.cellOf(minion);
    this.cells[cell + KEY] = minion + 1;
    return cell;
  }

  /** Drops every row but those that begin at these cells. */
  keepOnly(kept: number[]): void {
    const old = this.cells;
    [this.cells, this.size] = [NO_CELLS, kept.length];
    this.reserve(kept.length);
    for (const from of kept) this.place(old, from);
    this.spares?.give(old);
  }

  copy(): RowCells {
    const copy = new RowCells(this.spares);
    copy.cells = this.spares?.take(this.cells.length) ?? new Float64Array(this.cells.length);
    copy.cells.set(this.cells);
    copy.size = this.size;
    return copy;
  }

  private place(old: Float64Array, from: number): void {
    const to = this.cellOf((old[from + KEY] as number) - 1);
    for (let field = 0; field < STRIDE; field++) this.cells[to + field] = old[from + field] as number;
  }

  private cellOf(minion: number): number {
    const { cells } = this;
    const mask = cells.length - 1;
    let cell = ((Math.imul(minion, 0x9e3779b1) >>> 10) * STRIDE) & mask;
    while (cells[cell + KEY] !== 0 && cells[cell + KEY] !== minion + 1) cell = (cell + STRIDE) & mask;
    return cell;
  }
}
