import type { Chunks } from "./chunks.js";
import { Overgrown, PastLimit } from "./faults.js";

export const MIB = 1024 * 1024;
/** Archives and compressions, one inside another. A rotated log in a sosreport in a zip is four deep. */
const MOST_LAYERS = 12;
export const MOST_MEMBERS = 250_000;
/** Logs shrink ten to fifty times. The allowance is for sparse files, such as `lastlog`. */
const EXPANSION = { allowance: 512 * MIB, ratio: 250 };
/** bzip2 unpacks several times more slowly, so it is refused sooner. */
export const BZIP2_ALLOWANCE = 128 * MIB;
/** Each member that is refused has cost the allowance in time. */
const MOST_REFUSALS = 3;
/** What must be whole in memory: a zip inside an archive, an archive on a pipe, or the job caches in archives. */
export const MOST_HELD = 512 * MIB;

export const tooLargeToHold = (what: string): PastLimit =>
  new PastLimit(`${what} is past the limit of ${MOST_HELD / MIB} MiB; unpack it, and name the folder`);

export function checkDepth(layers: number): void {
  if (layers > MOST_LAYERS)
    throw new PastLimit(`it is packed more than ${MOST_LAYERS} levels deep, which is the limit`);
}

/** Counts what one attachment unpacks to, and stops it at the limits. */
export class Meter {
  packed = 0;
  private unpacked = 0;
  private members = 0;
  private refusals = 0;

  /** It has grown faster than logs do, so far. */
  get isSwelling(): boolean {
    return this.unpacked > this.packed * EXPANSION.ratio;
  }

  get isSpent(): boolean {
    return this.members > MOST_MEMBERS || this.refusals >= MOST_REFUSALS;
  }

  countMember(): void {
    if (this.refusals >= MOST_REFUSALS)
      throw new PastLimit(`${MOST_REFUSALS} of its members are past the limit on expansion; the rest were not read`);
    if (++this.members > MOST_MEMBERS)
      throw new PastLimit(
        `it has more than ${MOST_MEMBERS.toLocaleString("en")} members, which is the limit; the rest were not read`,
      );
  }

  async *countPacked(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      this.packed += chunk.length;
      yield chunk;
    }
  }

  /** `ownAllowance` is for these chunks alone. */
  async *countUnpacked(chunks: Chunks, ownAllowance = EXPANSION.allowance): Chunks {
    const { allowance, ratio } = EXPANSION;
    let own = 0;
    for await (const chunk of chunks) {
      this.unpacked += chunk.length;
      own += chunk.length;
      const earned = this.packed * ratio;
      if (this.unpacked > allowance + earned || own > ownAllowance + earned) {
        // The members that follow start afresh.
        this.unpacked = 0;
        this.refusals++;
        throw new Overgrown(
          `it unpacks to more than ${ownAllowance / MIB} MiB plus ${ratio} times its size, which is the limit`,
        );
      }
      yield chunk;
    }
  }
}
