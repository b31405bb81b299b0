import { addTo } from "../salt/values.js";

/** Smaller arrays are cheap to make. */
const SHORTEST = 1024;
const MOST_CELLS = 4_000_000;

/** The arrays that compaction frees, for the next jobs to use. Left to the collector, they pile up outside its heap. */
export class SpareCells {
  private readonly byLength = new Map<number, Float64Array[]>();
  private cells = 0;

  /** The array's content is whatever its last user left. */
  take(length: number): Float64Array | undefined {
    const spare = length < SHORTEST ? undefined : this.byLength.get(length)?.pop();
    this.cells -= spare?.length ?? 0;
    return spare;
  }

  give(array: Float64Array): void {
    if (array.length < SHORTEST || this.cells + array.length > MOST_CELLS) return;
    this.cells += array.length;
    addTo(this.byLength, array.length, array);
  }
}
