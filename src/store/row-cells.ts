/** A row is four numbers, in this order. Its key is the minion's number plus one, so that 0 is an empty cell. */
export const KEY = 0;
export const FLAGS = 1;
export const AT = 2;
export const PLACE = 3;
export const STRIDE = 4;
const NO_CELLS: number[] = [];

/**
 * Rows by minion: a hash table in a single array, since a fleet makes millions of them. Most tables have one row, and
 * a typed array would take far longer to make.
 */
export class RowCells {
  size = 0;
  cells = NO_CELLS;

  /** Where the minion's row begins, or -1. */
  find(minion: number): number {
    const cell = this.size === 0 ? -1 : this.cellOf(minion);
    return cell >= 0 && this.cells[cell + KEY] !== 0 ? cell : -1;
  }

  /** Adds an empty row for a minion that has none, and gives where it begins. */
  insert(minion: number): number {
    if (++this.size * 4 * STRIDE > this.cells.length * 3) this.grow();
    const cell = this.cellOf(minion);
    this.cells[cell + KEY] = minion + 1;
    return cell;
  }

  copy(): RowCells {
    const copy = new RowCells();
    copy.cells = this.cells.slice();
    copy.size = this.size;
    return copy;
  }

  private grow(): void {
    const old = this.cells;
    this.cells = old.length === 0 ? [0, 0, 0, 0, 0, 0, 0, 0] : old.concat(old).fill(0);
    for (let from = 0; from < old.length; from += STRIDE) {
      if (old[from + KEY] === 0) continue;
      const to = this.cellOf((old[from + KEY] as number) - 1);
      for (let field = 0; field < STRIDE; field++) this.cells[to + field] = old[from + field] as number;
    }
  }

  private cellOf(minion: number): number {
    const { cells } = this;
    const mask = cells.length - 1;
    let cell = ((Math.imul(minion, 0x9e3779b1) >>> 10) * STRIDE) & mask;
    while (cells[cell + KEY] !== 0 && cells[cell + KEY] !== minion + 1) cell = (cell + STRIDE) & mask;
    return cell;
  }
}
