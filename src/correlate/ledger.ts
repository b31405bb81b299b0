import type { Timing } from "../input/observation.js";
import type { SpareCells } from "./spare-cells.js";

/** What came back from a minion. `running` and `not-running` are a probe's answers. */
export const REPLIES = ["none", "returned", "succeeded", "failed", "running", "not-running"] as const;
export type Reply = (typeof REPLIES)[number];
export const TIMINGS: readonly Timing[] = ["guess", "log", "stamp"];

export interface Entry {
  minion: number;
  isListed: boolean;
  reply: Reply;
  /** The reply is the bus event itself, and not a relay's copy or a mention in a log. */
  isDirect: boolean;
  timing: Timing;
  at: number;
  place: number;
}

const KEY = 0;
const FLAGS = 1;
const AT = 2;
const PLACE = 3;
const STRIDE = 4;
const LISTED = 1;
const DIRECT = 2;
const TIMING_SHIFT = 2;
const REPLY_SHIFT = 4;
/** The commonest values, which are spared the search. */
const SUCCEEDED = REPLIES.indexOf("succeeded");
export const STAMP = TIMINGS.indexOf("stamp");
const NO_CELLS = new Float64Array(0);

/** One job's minions and their replies: a hash table in a single array, since a fleet makes millions of these. */
export class Ledger {
  size = 0;
  replies = 0;
  private cells: Float64Array = NO_CELLS;

  constructor(private readonly spares?: SpareCells) {}

  /** Makes room at once for a list that is about to be added. */
  reserve(count: number): void {
    if (count * 4 * STRIDE <= this.cells.length * 3) return;
    const old = this.cells;
    const length = STRIDE * 2 ** Math.ceil(Math.log2(Math.max(2, (count * 4) / 3)));
    this.cells = this.spares?.take(length)?.fill(0) ?? new Float64Array(length);
    for (let from = 0; from < old.length; from += STRIDE) {
      if (old[from + KEY] !== 0)
        this.cells.set(old.subarray(from, from + STRIDE), this.cellOf((old[from + KEY] as number) - 1));
    }
  }

  has(minion: number): boolean {
    return this.size > 0 && this.cells[this.cellOf(minion) + KEY] !== 0;
  }

  get(minion: number): Entry | undefined {
    return this.has(minion) ? this.entryAt(this.cellOf(minion)) : undefined;
  }

  copy(): Ledger {
    const copy = new Ledger(this.spares);
    copy.cells = this.spares?.take(this.cells.length) ?? new Float64Array(this.cells.length);
    copy.cells.set(this.cells);
    [copy.size, copy.replies] = [this.size, this.replies];
    return copy;
  }

  add(minion: number, isListed: boolean): void {
    const cell = this.claim(minion);
    if (isListed) this.cells[cell + FLAGS] = (this.cells[cell + FLAGS] as number) | LISTED;
  }

  /** Records a reply unless there is one already, and says whether it did. */
  setFirstReply(minion: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): boolean {
    const cell = this.claim(minion);
    if ((this.cells[cell + FLAGS] as number) >> REPLY_SHIFT !== 0) return false;
    this.replies++;
    this.write(cell, reply, isDirect, timing, at, place);
    return true;
  }

  /** For a ledger that only tells when each minion first returned. */
  keepEarliest(minion: number, timing: Timing, at: number, place: number): void {
    const cell = this.claim(minion);
    if (this.cells[cell + FLAGS] === 0 || at < (this.cells[cell + AT] as number))
      this.write(cell, "returned", false, timing, at, place);
  }

  put({ minion, isListed, reply, isDirect, timing, at, place }: Entry): void {
    this.add(minion, isListed);
    if (reply !== "none" && !this.setFirstReply(minion, reply, isDirect, timing, at, place)) {
      this.write(this.cellOf(minion), reply, isDirect, timing, at, place);
    }
  }

  entries(): Entry[] {
    const entries: Entry[] = [];
    for (let cell = 0; cell < this.cells.length; cell += STRIDE)
      if (this.cells[cell + KEY] !== 0) entries.push(this.entryAt(cell));
    return entries;
  }

  /**
   * Takes out the entries for which `isTaken` holds, and gives their minions. It is asked about the bare values,
   * since nearly every entry goes and none is worth an object.
   */
  remove(isTaken: (minion: number, reply: Reply, isListed: boolean, at: number) => boolean): number[] {
    const { cells } = this;
    const taken: number[] = [];
    const kept: Entry[] = [];
    for (let cell = 0; cell < cells.length; cell += STRIDE) {
      const minion = ((cells[cell + KEY] as number) - 1) | 0;
      const flags = cells[cell + FLAGS] as number;
      if (minion < 0) continue;
      if (isTaken(minion, REPLIES[flags >> REPLY_SHIFT] as Reply, (flags & LISTED) !== 0, cells[cell + AT] as number))
        taken.push(minion);
      else kept.push(this.entryAt(cell));
    }
    if (taken.length === 0) return taken;
    [this.cells, this.size, this.replies] = [NO_CELLS, 0, 0];
    this.reserve(kept.length);
    for (const entry of kept) this.put(entry);
    this.spares?.give(cells);
    return taken;
  }

  private write(cell: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): void {
    const { cells } = this;
    const code = reply === "succeeded" ? SUCCEEDED : REPLIES.indexOf(reply);
    const grade = timing === "stamp" ? STAMP : TIMINGS.indexOf(timing);
    cells[cell + FLAGS] =
      ((cells[cell + FLAGS] as number) & LISTED) |
      (isDirect ? DIRECT : 0) |
      (grade << TIMING_SHIFT) |
      (code << REPLY_SHIFT);
    cells[cell + AT] = at;
    cells[cell + PLACE] = place;
  }

  private entryAt(cell: number): Entry {
    const { cells } = this;
    const flags = cells[cell + FLAGS] as number;
    return {
      minion: ((cells[cell + KEY] as number) - 1) | 0,
      isListed: (flags & LISTED) !== 0,
      reply: REPLIES[flags >> REPLY_SHIFT] as Reply,
      isDirect: (flags & DIRECT) !== 0,
      timing: TIMINGS[(flags >> TIMING_SHIFT) & 3] as Timing,
      at: cells[cell + AT] as number,
      place: cells[cell + PLACE] as number,
    };
  }

  private claim(minion: number): number {
    let cell = this.cells.length === 0 ? -1 : this.cellOf(minion);
    if (cell >= 0 && this.cells[cell + KEY] !== 0) return cell;
    if (++this.size * 4 * STRIDE > this.cells.length * 3) {
      this.reserve(this.size);
      cell = this.cellOf(minion);
    }
    this.cells[cell + KEY] = minion + 1;
    return cell;
  }

  private cellOf(minion: number): number {
    const { cells } = this;
    const mask = cells.length - 1;
    let cell = ((Math.imul(minion, 0x9e3779b1) >>> 10) * STRIDE) & mask;
    while (cells[cell + KEY] !== 0 && cells[cell + KEY] !== minion + 1) cell = (cell + STRIDE) & mask;
    return cell;
  }
}
