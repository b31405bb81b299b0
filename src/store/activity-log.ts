import type { Timing } from "../input/observation.js";
import {
  Activity,
  codeOf,
  type EventColumns,
  jobOf,
  kindBitOf,
  LIFE,
  type MinionEventKind,
  REPLY_KINDS,
} from "./activity.js";
import { ActivityBlock, AT, CODE, MINION, PLACE, STRIDE } from "./activity-block.js";

/** Fewer events of a minion are gathered anew for each question, since keeping them takes a kilobyte. */
const FEWEST_WORTH_KEEPING = 4;

/**
 * What every minion did. Filing each event under its minion would cost a cache miss, so events are appended as they
 * come, packed a block at a time, and gathered only for the minions that a rule asks about.
 */
export class ActivityLog {
  private blocks: ActivityBlock[] = [];
  private cells = new Float64Array(1024 * STRIDE);
  private length = 0;
  /** By job and minion, where its first reply stands among the first `indexed` cells. It is filled only when asked. */
  private readonly replyCells = new Map<number, Map<number, number>>();
  private indexed = 0;
  /** By minion: the kinds of event that it has, and the time of its latest timed sign of life. */
  private readonly kindsSeen: number[] = [];
  private readonly lastSeen: number[] = [];
  /** What has been worked out since the last event came. */
  private cache: { unpacked: ActivityBlock; byMinion: Map<number, Activity> } | undefined;

  get size(): number {
    return this.blocks.reduce((sum, block) => sum + block.size, this.length / STRIDE);
  }

  addMinion(): void {
    this.kindsSeen.push(0);
    this.lastSeen.push(Number.NEGATIVE_INFINITY);
  }

  add(minion: number, kind: MinionEventKind, timing: Timing, at: number, place: number, job = 0): void {
    const code = codeOf(kind, timing, job);
    const bit = kindBitOf(code);
    (this.kindsSeen[minion] as number) |= bit;
    if ((bit & LIFE) !== 0 && timing !== "guess" && at > (this.lastSeen[minion] as number)) this.lastSeen[minion] = at;
    this.append(minion, at, place, code);
  }

  of(minion: number): Activity {
    this.cache ??= { unpacked: this.blockOfCells(), byMinion: new Map() };
    const { unpacked, byMinion } = this.cache;
    const known = byMinion.get(minion);
    if (known) return known;
    const activity = new Activity(this.kindsSeen[minion] ?? 0, () => {
      const events = gather([...this.blocks, unpacked], minion);
      if (events.at.length >= FEWEST_WORTH_KEEPING) byMinion.set(minion, activity);
      return events;
    });
    return activity;
  }

  lastSeenAt(minion: number): number | undefined {
    const at = this.lastSeen[minion];
    return at !== undefined && Number.isFinite(at) ? at : undefined;
  }

  /** Where and when a minion first replied to a job, which it did between those times. */
  findReply(minion: number, job: number, from: number, to: number): { at: number; place: number } {
    for (const block of this.blocks) {
      const reply = block.overlaps(from, to) ? block.findReply(minion, job, from) : undefined;
      if (reply) return reply;
    }
    const cell = this.indexReplies().get(job)?.get(minion);
    if (cell === undefined) throw new Error("a reply is missing from the activity log");
    return { at: this.cells[cell + AT] as number, place: this.cells[cell + PLACE] as number };
  }

  pack(): void {
    if (this.length > 0) this.blocks.push(this.blockOfCells());
    this.length = this.indexed = 0;
    this.replyCells.clear();
    this.cache = undefined;
  }

  /** Packs again all but the latest `spared` events, with only those of each minion that `choose` gives. */
  thin(spared: number, choose: (minion: number, events: EventColumns) => number[]): void {
    this.pack();
    let newer = 0;
    const lastOld = this.blocks.findLastIndex(({ size }) => {
      newer += size;
      return newer > spared;
    });
    const [old, recent] = [this.blocks.slice(0, lastOld + 1), this.blocks.slice(lastOld + 1)];
    this.blocks = [];
    for (let minion = 0; minion < this.kindsSeen.length; minion++) {
      const events = gather(old, minion);
      for (const index of choose(minion, events))
        this.append(minion, events.at[index] as number, events.place[index] as number, events.code[index] as number);
      if (this.length >= spared) this.pack();
    }
    this.pack();
    this.blocks.push(...recent);
  }

  private append(minion: number, at: number, place: number, code: number): void {
    if (this.length === this.cells.length) {
      const larger = new Float64Array(2 * this.length);
      larger.set(this.cells);
      this.cells = larger;
    }
    const { cells, length } = this;
    cells[length + MINION] = minion;
    cells[length + AT] = at;
    cells[length + PLACE] = place;
    cells[length + CODE] = code;
    this.length += STRIDE;
    this.cache = undefined;
  }

  private indexReplies(): Map<number, Map<number, number>> {
    const { cells, replyCells } = this;
    for (; this.indexed < this.length; this.indexed += STRIDE) {
      const code = cells[this.indexed + CODE] as number;
      if ((kindBitOf(code) & REPLY_KINDS) === 0) continue;
      const minion = cells[this.indexed + MINION] as number;
      const ofJob = replyCells.get(jobOf(code)) ?? new Map<number, number>();
      if (ofJob.size === 0) replyCells.set(jobOf(code), ofJob);
      if (!ofJob.has(minion)) ofJob.set(minion, this.indexed);
    }
    return replyCells;
  }

  private blockOfCells(): ActivityBlock {
    return new ActivityBlock(this.cells.subarray(0, this.length), this.kindsSeen.length);
  }
}

/** One minion's events, in the order of time. */
function gather(blocks: ActivityBlock[], minion: number): EventColumns {
  const count = blocks.reduce((sum, block) => sum + block.countOf(minion), 0);
  const columns: EventColumns = { at: new Array(count), place: new Array(count), code: new Array(count) };
  let filled = 0;
  for (const block of blocks) {
    block.copyInto(columns, minion, filled);
    filled += block.countOf(minion);
  }
  const { at, place, code } = columns;
  if (at.every((time, index) => index === 0 || time >= (at[index - 1] as number))) return columns;
  const order = [...at.keys()].sort((a, b) => (at[a] as number) - (at[b] as number));
  const sorted = (column: number[]): number[] => order.map((index) => column[index] as number);
  return { at: sorted(at), place: sorted(place), code: sorted(code) };
}
