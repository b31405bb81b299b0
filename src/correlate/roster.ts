const LARGEST_LIST = 16;

/** A set of minions by their numbers: a short list, or a bit for each minion of the fleet. */
export class Roster {
  private few: number[] = [];
  private bits: Uint8Array | undefined;

  has(minion: number): boolean {
    return this.bits ? (((this.bits[minion >> 3] ?? 0) >> (minion & 7)) & 1) === 1 : this.few.includes(minion);
  }

  addAll(minions: number[]): void {
    const all = this.few.concat(minions);
    if (!this.bits && all.length <= LARGEST_LIST) {
      this.few = all;
      return;
    }
    const highest = all.reduce((most, minion) => Math.max(most, minion), 0);
    const bits = new Uint8Array(Math.max(this.bits?.length ?? 0, (highest >> 3) + 1));
    if (this.bits) bits.set(this.bits);
    for (const minion of all) bits[minion >> 3] = (bits[minion >> 3] as number) | (1 << (minion & 7));
    [this.bits, this.few] = [bits, []];
  }
}
