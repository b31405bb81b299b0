const LARGEST_LIST = 8;
const NO_BITS = new Int32Array(0);

/** A set of minions by their numbers: a short list, or a bit for each minion of the fleet. */
export class MinionSet {
  size = 0;
  private few: number[] | undefined = [];
  private bits = NO_BITS;

  static of(minions: Iterable<number>): MinionSet {
    const set = new MinionSet();
    for (const minion of minions) set.add(minion);
    return set;
  }

  has(minion: number): boolean {
    const word = minion >>> 5;
    if (word < this.bits.length) return ((this.bits[word] as number) & (1 << minion)) !== 0;
    return this.few?.includes(minion) === true;
  }

  add(minion: number): void {
    if (this.has(minion)) return;
    this.size++;
    if (!this.few) this.setBit(minion);
    else if (this.few.push(minion) > LARGEST_LIST) {
      for (const each of this.few) this.setBit(each);
      this.few = undefined;
    }
  }

  /** It must be in the set. */
  delete(minion: number): void {
    this.size--;
    if (this.few) this.few = this.few.filter((each) => each !== minion);
    else (this.bits[minion >> 5] as number) &= ~(1 << minion);
  }

  /** Its members, but for those of the other sets. */
  members(except: readonly MinionSet[] = []): number[] {
    const members: number[] = [];
    const { bits } = this;
    for (let word = 0; word < bits.length; word++) {
      let rest = bits[word] as number;
      for (const other of except) if (word < other.bits.length) rest &= ~(other.bits[word] as number);
      for (; rest !== 0; rest &= rest - 1) members.push(32 * word + 31 - Math.clz32(rest & -rest));
    }
    if (this.few) members.push(...this.few);
    return except.length === 0 ? members : members.filter((minion) => !except.some((other) => other.has(minion)));
  }

  private setBit(minion: number): void {
    const word = minion >> 5;
    if (word >= this.bits.length) {
      const larger = new Int32Array(word + 1 + (word >> 2));
      larger.set(this.bits);
      this.bits = larger;
    }
    (this.bits[word] as number) |= 1 << minion;
  }
}
