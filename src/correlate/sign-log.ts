import type { Minion } from "./minion.js";

const KINDS = ["return", "answer", "beacon"] as const;
export type FrequentKind = (typeof KINDS)[number];
/** A minion's slots are a power of two apart, so that no division is needed. */
const KIND_BITS = 2;
const AT = 0;
const PLACE = 1;
const SLOT = 2;
const JOB = 3;
const STRIDE = 4;

/**
 * The frequent signs of life, in the order in which they came. Writing each into its minion's history costs a cache
 * miss, and nearly all would be thinned out again, so they wait here until it is known which will be asked about.
 */
export class SignLog {
  private cells = new Float64Array(1024 * STRIDE);
  private length = 0;

  add(minion: number, kind: FrequentKind, at: number, place: number, job: number): void {
    if (this.length === this.cells.length) {
      const larger = new Float64Array(2 * this.length);
      larger.set(this.cells);
      this.cells = larger;
    }
    const { cells, length } = this;
    cells[length + AT] = at;
    cells[length + PLACE] = place;
    cells[length + SLOT] = (minion << KIND_BITS) + (kind === "return" ? 0 : kind === "answer" ? 1 : 2);
    cells[length + JOB] = job;
    this.length += STRIDE;
  }

  /**
   * Moves the signs up to `horizon` into the histories. Of a minion that is not `isAskedAbout`,
   * only the latest of each kind is moved, which is all that thinning would leave.
   */
  drain(
    minions: Minion[],
    horizon = Number.POSITIVE_INFINITY,
    isAskedAbout: (minion: Minion) => boolean = () => true,
  ): void {
    if (this.length === 0) return;
    const { cells, length } = this;
    const keepsAll = Uint8Array.from(minions, (minion) => Number(isAskedAbout(minion)));
    const latest = new Int32Array(minions.length << KIND_BITS).fill(-1);
    const move = (cell: number): void => {
      const slot = (cells[cell + SLOT] as number) | 0;
      const { history } = minions[slot >> KIND_BITS] as Minion;
      history.add(
        KINDS[slot & ((1 << KIND_BITS) - 1)] as FrequentKind,
        "stamp",
        cells[cell + AT] as number,
        cells[cell + PLACE] as number,
        cells[cell + JOB] as number,
      );
    };
    // Found from the back, so that one stamp far in the future cannot hold up all that follow it.
    let end = length;
    while (end > 0 && (cells[end - STRIDE + AT] as number) > horizon) end -= STRIDE;
    for (let cell = 0; cell < end; cell += STRIDE) {
      const slot = (cells[cell + SLOT] as number) | 0;
      const known = latest[slot] as number;
      if (keepsAll[slot >> KIND_BITS] === 1) move(cell);
      else if (known < 0 || (cells[cell + AT] as number) >= (cells[known + AT] as number)) latest[slot] = cell;
    }
    for (const cell of latest.filter((each) => each >= 0).sort()) move(cell);
    cells.copyWithin(0, end, length);
    this.length -= end;
  }
}
