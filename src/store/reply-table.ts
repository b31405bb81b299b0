import type { Provenance, Timing } from "../input/observation.js";
import { copyWith } from "../salt/values.js";
import { TIMINGS, timingCode } from "./activity.js";
import type { ActivityLog } from "./activity-log.js";
import { MinionSet } from "./minion-set.js";
import { AT, FLAGS, KEY, PLACE, RowCells, STRIDE } from "./row-cells.js";
import type { SpareCells } from "./spare-cells.js";

/** What came back from a minion. `running` and `not-running` are a probe's answers. */
const REPLIES = ["none", "returned", "succeeded", "failed", "running", "not-running"] as const;
export type Reply = (typeof REPLIES)[number];

export interface Row extends Provenance {
  minion: number;
  /** The master's own list for the job has it. */
  isListed: boolean;
  reply: Reply;
  /** The reply is the bus event itself, and not a relay's copy or a mention in a log. */
  isDirect: boolean;
}

const LISTED = 1;
const DIRECT = 2;
/** The row was put together from several replies, so no one event in the activity log stands for it. */
const MERGED = 4;
const TIMING_SHIFT = 3;
const REPLY_SHIFT = 5;
/** The commonest reply is spared the search. */
const SUCCEEDED = REPLIES.indexOf("succeeded");

const replyIn = (flags: number): Reply => REPLIES[flags >> REPLY_SHIFT] as Reply;

function rowOf(minion: number, flags: number, at: number, place: number): Row {
  const timing = TIMINGS[(flags >> TIMING_SHIFT) & 3] as Timing;
  const [isListed, isDirect] = [(flags & LISTED) !== 0, (flags & DIRECT) !== 0];
  return { minion, isListed, reply: replyIn(flags), isDirect, timing, at, place };
}

/** Compacted rows are sets of minions with the same flags. Their times and places stay in the activity log. */
interface Compacted {
  groups: { flags: number; minions: MinionSet }[];
  log: ActivityLog;
  job: number;
  from: number;
  to: number;
}

/** One job's minions and their replies. Every question has the same answer before and after `compact`. */
export class ReplyTable {
  size = 0;
  /** How many minions have replied. */
  answered = 0;
  private open: RowCells;
  private compacted: Compacted | undefined;
  /** The latest reply that has a time. It is worked out again after a row has been replaced. */
  private latestAt = 0;
  private latestMinion: number | "none" | "stale" = "none";

  constructor(spares?: SpareCells) {
    this.open = new RowCells(spares);
  }

  /** How many rows take their full room: those that wait, failed, were put together or are alone, and any since the last sweep. */
  get troubled(): number {
    return this.open.size;
  }

  get latest(): Row | undefined {
    if (this.latestMinion === "stale") {
      [this.latestAt, this.latestMinion] = [0, "none"];
      for (const { minion, timing, at } of this.rows((reply) => reply !== "none")) this.noteTime(minion, timing, at);
    }
    return typeof this.latestMinion === "number" ? this.get(this.latestMinion) : undefined;
  }

  /** For a job with one minion, that minion. */
  get anyMinion(): number {
    if (typeof this.latestMinion === "number") return this.latestMinion;
    let any = -1;
    this.forEach((minion) => {
      any = minion;
    });
    return any;
  }

  has(minion: number): boolean {
    return this.flagsOf(minion) !== undefined;
  }

  isListed(minion: number): boolean {
    return ((this.flagsOf(minion) ?? 0) & LISTED) !== 0;
  }

  replyOf(minion: number): Reply {
    return replyIn(this.flagsOf(minion) ?? 0);
  }

  get(minion: number): Row | undefined {
    const cell = this.open.find(minion);
    if (cell >= 0) return this.rowAt(cell);
    const group = this.groupOf(minion);
    return group && this.unpack(minion, group.flags);
  }

  /** The rows that pass the test, by their minions' numbers. Ask for no more than you need: each is an object. */
  rows(passes: (reply: Reply, isListed: boolean) => boolean = () => true): Row[] {
    const rows: Row[] = [];
    const test = (flags: number): boolean => passes(replyIn(flags), (flags & LISTED) !== 0);
    const { cells } = this.open;
    for (let cell = 0; cell < cells.length; cell += STRIDE)
      if (cells[cell + KEY] !== 0 && test(cells[cell + FLAGS] as number)) rows.push(this.rowAt(cell));
    for (const { flags, minions } of this.compacted?.groups ?? [])
      if (test(flags)) minions.forEach((minion) => void rows.push(this.unpack(minion, flags)));
    return rows.sort((a, b) => a.minion - b.minion);
  }

  /** Visits every row, in no order, and far more cheaply than `rows`. */
  forEach(visit: (minion: number, reply: Reply) => void): void {
    const { cells } = this.open;
    for (let cell = 0; cell < cells.length; cell += STRIDE)
      if (cells[cell + KEY] !== 0)
        visit(((cells[cell + KEY] as number) - 1) | 0, replyIn(cells[cell + FLAGS] as number));
    for (const { flags, minions } of this.compacted?.groups ?? []) {
      const reply = replyIn(flags);
      minions.forEach((minion) => void visit(minion, reply));
    }
  }

  reserve(count: number): void {
    this.open.reserve(count - this.size + this.open.size);
  }

  /** A copy to add new minions to. It shares the compacted rows, which must not change while it is in use. */
  copy(): ReplyTable {
    const copy = copyWith<ReplyTable>(this, {});
    copy.open = this.open.copy();
    return copy;
  }

  add(minion: number, isListed: boolean): void {
    if (this.compacted && (isListed ? this.isListed(minion) : this.has(minion))) return;
    const cell = this.claim(minion);
    if (isListed) (this.open.cells[cell + FLAGS] as number) |= LISTED;
  }

  /** Records a reply unless there is one already, and says whether it did. */
  setFirstReply(minion: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): boolean {
    const cell = this.claim(minion);
    if ((this.open.cells[cell + FLAGS] as number) >> REPLY_SHIFT !== 0) return false;
    this.answered++;
    this.write(cell, reply, isDirect ? DIRECT : 0, timing, at, place);
    if (this.latestMinion !== "stale") this.noteTime(minion, timing, at);
    return true;
  }

  /** Overwrites a row that has a reply. */
  replace({ minion, reply, isDirect, timing, at, place }: Row): void {
    this.write(this.claim(minion), reply, MERGED | (isDirect ? DIRECT : 0), timing, at, place);
    this.latestMinion = "stale";
  }

  /** For a table that only tells when each minion first returned. */
  keepEarliest(minion: number, timing: Timing, at: number, place: number): void {
    const cell = this.claim(minion);
    const { cells } = this.open;
    if (cells[cell + FLAGS] === 0 || at < (cells[cell + AT] as number))
      this.write(cell, "returned", 0, timing, at, place);
  }

  /** Turns the rows that hold no bad news into bits. `log` must have packed the replies to this `job`. */
  compact(log: ActivityLog, job: number): void {
    const { cells } = this.open;
    const kept: number[] = [];
    const taken = new Map<number, number[]>();
    let [from, to] = [this.compacted?.from ?? Number.POSITIVE_INFINITY, this.compacted?.to ?? 0];
    let [runFlags, run]: [number, number[]] = [-1, []];
    for (let cell = 0; cell < cells.length; cell += STRIDE) {
      if (cells[cell + KEY] === 0) continue;
      const flags = cells[cell + FLAGS] as number;
      if (flags !== runFlags) {
        if (replyIn(flags) === "none" || replyIn(flags) === "failed" || (flags & MERGED) !== 0) {
          kept.push(cell);
          continue;
        }
        [runFlags, run] = [flags, taken.get(flags) ?? []];
        taken.set(flags, run);
      }
      run.push(((cells[cell + KEY] as number) - 1) | 0);
      from = Math.min(from, cells[cell + AT] as number);
      to = Math.max(to, cells[cell + AT] as number);
    }
    if (taken.size === 0) return;
    const groups = this.compacted?.groups ?? [];
    for (const [flags, minions] of taken) {
      const group = groups.find((each) => each.flags === flags) ?? { flags, minions: new MinionSet() };
      if (!groups.includes(group)) groups.push(group);
      group.minions.addAll(minions);
    }
    this.compacted = { groups, log, job, from, to };
    this.open.keepOnly(kept);
  }

  private noteTime(minion: number, timing: Timing, at: number): void {
    if (timing === "guess" || at <= this.latestAt) return;
    this.latestAt = at;
    this.latestMinion = minion;
  }

  private groupOf(minion: number): Compacted["groups"][number] | undefined {
    return this.compacted?.groups.find(({ minions }) => minions.has(minion));
  }

  private flagsOf(minion: number): number | undefined {
    const cell = this.open.find(minion);
    return cell >= 0 ? this.open.cells[cell + FLAGS] : this.groupOf(minion)?.flags;
  }

  private rowAt(cell: number): Row {
    const { cells } = this.open;
    const minion = ((cells[cell + KEY] as number) - 1) | 0;
    return rowOf(minion, cells[cell + FLAGS] as number, cells[cell + AT] as number, cells[cell + PLACE] as number);
  }

  private unpack(minion: number, flags: number): Row {
    const { log, job, from, to } = this.compacted as Compacted;
    const { at, place } = log.findReply(minion, job, from, to);
    return rowOf(minion, flags, at, place);
  }

  /** Where the minion's row begins. A compacted row is opened again, and a missing one is made. */
  private claim(minion: number): number {
    const known = this.open.find(minion);
    if (known >= 0) return known;
    const cell = this.open.insert(minion);
    const group = this.groupOf(minion);
    if (group) {
      const { at, place } = this.unpack(minion, group.flags);
      this.open.cells.set([group.flags, at, place], cell + FLAGS);
      group.minions.delete(minion);
    } else this.size++;
    return cell;
  }

  private write(cell: number, reply: Reply, flags: number, timing: Timing, at: number, place: number): void {
    const { cells } = this.open;
    const code = reply === "succeeded" ? SUCCEEDED : REPLIES.indexOf(reply);
    cells[cell + FLAGS] =
      ((cells[cell + FLAGS] as number) & LISTED) | flags | (timingCode(timing) << TIMING_SHIFT) | (code << REPLY_SHIFT);
    cells[cell + AT] = at;
    cells[cell + PLACE] = place;
  }
}
