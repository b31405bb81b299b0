import type { Provenance, Timing } from "../input/observation.js";
import { copyWith } from "../salt/values.js";
import { TIMINGS, timingCode } from "./activity.js";
import type { ActivityLog } from "./activity-log.js";
import { MinionSet } from "./minion-set.js";
import { AT, FLAGS, KEY, PLACE, RowCells, STRIDE } from "./row-cells.js";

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

/** A row's flags. Without a reply they are 0. */
const DIRECT = 1;
const TIMING_SHIFT = 1;
const REPLY_SHIFT = 3;
/** The commonest reply is spared the search. */
const SUCCEEDED = REPLIES.indexOf("succeeded");

const flagsFor = (reply: Reply, isDirect: boolean, timing: Timing): number =>
  (isDirect ? DIRECT : 0) |
  (timingCode(timing) << TIMING_SHIFT) |
  ((reply === "succeeded" ? SUCCEEDED : REPLIES.indexOf(reply)) << REPLY_SHIFT);

const replyIn = (flags: number): Reply => REPLIES[flags >> REPLY_SHIFT] as Reply;

/** The minions whose one reply had these flags. */
interface Group {
  flags: number;
  minions: MinionSet;
}

const NOBODY = new MinionSet();
const NO_GROUPS: Group[] = [];

/**
 * One job's minions and their replies. A minion is a bit in the master's list, and another among those that replied
 * alike; the time and place of its reply are in the activity log. Only the others take a whole row: a failure, a minion
 * that is alone or unlisted and has not replied, and one with several replies.
 */
export class ReplyTable {
  size = 0;
  /** How many minions have replied. */
  answered = 0;
  /** Jobs with the same list share it, so it is never changed. */
  private listed = NOBODY;
  private groups = NO_GROUPS;
  private whole = new RowCells();
  /** The times between which the groups' replies came. */
  private from = Number.POSITIVE_INFINITY;
  private to = Number.NEGATIVE_INFINITY;
  /** The latest reply that has a time. It is worked out again after a row has been replaced. */
  private latestAt = Number.NEGATIVE_INFINITY;
  private latestMinion: number | "none" | "stale" = "none";

  /** `job` is the serial number under which the log has each reply. */
  constructor(
    private readonly log: ActivityLog,
    private readonly job: number,
  ) {}

  /** How many rows cost more than their bits: those that are whole, and those that wait. */
  get troubled(): number {
    return this.groups.reduce((rest, { minions }) => rest - minions.size, this.size);
  }

  get latest(): Row | undefined {
    if (this.latestMinion === "stale") {
      this.latestAt = 0;
      this.latestMinion = "none";
      for (const { minion, timing, at } of this.rows((reply) => reply !== "none")) this.noteTime(minion, timing, at);
    }
    return typeof this.latestMinion === "number" ? this.get(this.latestMinion) : undefined;
  }

  /** For a job with one minion, that minion. */
  get anyMinion(): number {
    return typeof this.latestMinion === "number" ? this.latestMinion : (this.minions().at(-1) ?? -1);
  }

  get hasUnlisted(): boolean {
    return this.size > this.listed.size;
  }

  has(minion: number): boolean {
    return this.listed.has(minion) || this.whole.find(minion) >= 0 || this.groupOf(minion) !== undefined;
  }

  isListed(minion: number): boolean {
    return this.listed.has(minion);
  }

  replyOf(minion: number): Reply {
    const cell = this.whole.find(minion);
    return replyIn(cell >= 0 ? (this.whole.cells[cell + FLAGS] as number) : (this.groupOf(minion)?.flags ?? 0));
  }

  get(minion: number): Row | undefined {
    const cell = this.whole.find(minion);
    const { cells } = this.whole;
    if (cell >= 0)
      return this.rowOf(
        minion,
        cells[cell + FLAGS] as number,
        cells[cell + AT] as number,
        cells[cell + PLACE] as number,
      );
    const group = this.groupOf(minion);
    if (!group) return this.listed.has(minion) ? this.rowOf(minion, 0, 0, 0) : undefined;
    const { at, place } = this.log.findReply(minion, this.job, this.from, this.to);
    return this.rowOf(minion, group.flags, at, place);
  }

  /** The minions whose replies pass the test, in no order. */
  minions(passes: (reply: Reply) => boolean = () => true): number[] {
    let minions: number[] = [];
    const { groups, whole } = this;
    for (let cell = 0; cell < whole.cells.length; cell += STRIDE)
      if (whole.cells[cell + KEY] !== 0 && passes(replyIn(whole.cells[cell + FLAGS] as number)))
        minions.push(((whole.cells[cell + KEY] as number) - 1) | 0);
    for (const group of groups) if (passes(replyIn(group.flags))) minions = minions.concat(group.minions.members());
    if (this.answered === this.size || !passes("none")) return minions;
    const waiting = this.listed.members(groups.map((group) => group.minions));
    return minions.concat(waiting.filter((minion) => whole.find(minion) < 0));
  }

  count(reply: Reply): number {
    return this.minions((each) => each === reply).length;
  }

  /** The rows that pass the test, by their minions' numbers. Ask for no more than you need: each takes a search of the activity log. */
  rows(passes?: (reply: Reply) => boolean): Row[] {
    return this.minions(passes)
      .sort((a, b) => a - b)
      .map((minion) => this.get(minion) as Row);
  }

  /** A copy that also has this minion. It shares the groups, which must not change while it is in use. */
  with(minion: number): ReplyTable {
    const copy = copyWith<ReplyTable>(this, {});
    copy.whole = this.whole.copy();
    copy.add(minion);
    return copy;
  }

  /** Adds the minions that the master listed. The set must not change afterwards. */
  list(minions: MinionSet): void {
    if (minions === this.listed) return;
    const added = this.size === 0 ? undefined : minions.members([this.listed]);
    this.size += added?.filter((minion) => !this.has(minion)).length ?? minions.size;
    if (this.listed === NOBODY) this.listed = minions;
    else if (added?.length) this.listed = MinionSet.of(this.listed.members().concat(added));
  }

  /** Adds a minion that the input mentions under the job. */
  add(minion: number): void {
    if (!this.has(minion)) this.claim(minion);
  }

  /** Records a reply that the log has, unless there is one already, and says whether it did. */
  setFirstReply(minion: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): boolean {
    const cell = this.whole.find(minion);
    if (cell >= 0 ? this.whole.cells[cell + FLAGS] !== 0 : this.groupOf(minion)) return false;
    const flags = flagsFor(reply, isDirect, timing);
    this.answered++;
    if (cell >= 0 || reply === "failed" || this.size <= 1) this.write(this.claim(minion), flags, at, place);
    else {
      if (!this.listed.has(minion)) this.size++;
      this.groupWith(flags).minions.add(minion);
      if (at < this.from) this.from = at;
      if (at > this.to) this.to = at;
    }
    if (this.latestMinion !== "stale") this.noteTime(minion, timing, at);
    return true;
  }

  /** Overwrites a row that has a reply. */
  replace({ minion, reply, isDirect, timing, at, place }: Row): void {
    this.write(this.claim(minion), flagsFor(reply, isDirect, timing), at, place);
    this.latestMinion = "stale";
  }

  /** For a table that only tells when each minion first returned. */
  keepEarliest(minion: number, timing: Timing, at: number, place: number): void {
    const cell = this.whole.find(minion);
    if (cell < 0 || at < (this.whole.cells[cell + AT] as number))
      this.write(this.claim(minion), flagsFor("returned", false, timing), at, place);
  }

  private noteTime(minion: number, timing: Timing, at: number): void {
    if (timing === "guess" || at <= this.latestAt) return;
    this.latestAt = at;
    this.latestMinion = minion;
  }

  private groupOf(minion: number): Group | undefined {
    const { groups } = this;
    for (let at = 0; at < groups.length; at++) if ((groups[at] as Group).minions.has(minion)) return groups[at];
    return undefined;
  }

  private groupWith(flags: number): Group {
    const { groups } = this;
    for (let at = 0; at < groups.length; at++) if ((groups[at] as Group).flags === flags) return groups[at] as Group;
    const group = { flags, minions: new MinionSet() };
    this.groups = groups.concat(group);
    return group;
  }

  private rowOf(minion: number, flags: number, at: number, place: number): Row {
    const timing = TIMINGS[(flags >> TIMING_SHIFT) & 3] as Timing;
    const isDirect = (flags & DIRECT) !== 0;
    return { minion, isListed: this.listed.has(minion), reply: replyIn(flags), isDirect, timing, at, place };
  }

  /** Where the minion's whole row begins. One that is made here is empty, and takes the minion out of its group. */
  private claim(minion: number): number {
    const known = this.whole.find(minion);
    if (known >= 0) return known;
    if (!this.has(minion)) this.size++;
    this.groupOf(minion)?.minions.delete(minion);
    return this.whole.insert(minion);
  }

  private write(cell: number, flags: number, at: number, place: number): void {
    const { cells } = this.whole;
    cells[cell + FLAGS] = flags;
    cells[cell + AT] = at;
    cells[cell + PLACE] = place;
  }
}
