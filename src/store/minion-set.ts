const LARGEST_LIST = 8;

/** A set of minions by their numbers: a short list, or a bit for each minion of the fleet. */
export class MinionSet {
  size = 0;
  private few: number[] = [];
  private bits: Int32Array | undefined;

  has(minion: number): boolean {
    return this.bits ? ((this.bits[minion >> 5] ?? 0) & (1 << minion)) !== 0 : this.few.includes(minion);
  }

  /** None of them may be in the set yet. */
  addAll(minions: number[]): void {
    this.size += minions.length;
    const all = this.few.concat(minions);
    if (!this.bits && all.length <= LARGEST_LIST) {
      this.few = all;
      return;
    }
    const highest = all.reduce((most, minion) => Math.max(most, minion), 0);
    const bits = new Int32Array(Math.max(this.bits?.length ?? 0, (highest >> 5) + 1));
    if (this.bits) bits.set(this.bits);
    for (const minion of all) (bits[minion >> 5] as number) |= 1 << minion;
    [this.bits, this.few] = [bits, []];
  }

  /** It must be in the set. */
  delete(minion: number): void {
    this.size--;
    if (this.bits) (this.bits[minion >> 5] as number) &= ~(1 << minion);
    else this.few = this.few.filter((each) => each !== minion);
  }

  forEach(visit: (minion: number) => void): void {
    for (const minion of this.few) visit(minion);
    const { bits } = this;
    for (let word = 0; bits && word < bits.length; word++)
      for (let rest = bits[word] as number; rest !== 0; rest &= rest - 1)
        visit(32 * word + 31 - Math.clz32(rest & -rest));
  }
}
