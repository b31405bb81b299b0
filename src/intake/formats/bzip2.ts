import bzip2, { type Bits } from "@openpgp/unbzip2-stream/lib/bzip2.js";
import type { Chunks } from "../chunks.js";
import type { Cursor } from "../cursor.js";

/** No packed block is longer. The library cannot wait for bytes in the middle of one. */
const LONGEST_BLOCK = 1_000_000;
const SLAB = 1 << 18;

// Half of the library's numbers are too large for small integers, which slows its innermost loop.
bzip2.crcTable = Int32Array.from(bzip2.crcTable);

/** The library's own stream gathers each block in a list of numbers, which for 45 MB of one byte takes seconds and a gigabyte. */
class Output {
  private slabs: Uint8Array[] = [];
  private slab = new Uint8Array(SLAB);
  private used = 0;

  readonly put = (byte: number): void => {
    this.slab[this.used++] = byte;
    if (this.used < SLAB) return;
    this.slabs.push(this.slab);
    this.slab = new Uint8Array(SLAB);
    this.used = 0;
  };

  take(): Uint8Array[] {
    const taken = [...this.slabs, this.slab.slice(0, this.used)];
    [this.slabs, this.used] = [[], 0];
    return taken;
  }
}

/** A block is handed over only when its CRC is right. */
export async function* decode(input: Cursor): Chunks {
  let bytes = await input.take(4);
  let position = 0;
  const bits: Bits = (count) => {
    const end = count === null ? (position + 7) & ~7 : position + count;
    if (end > bytes.length * 8) throw new Error("cut short");
    let value = 0;
    for (; position < end; position++)
      value = (value << 1) | (((bytes[position >> 3] as number) >> (7 - (position & 7))) & 1);
    return value;
  };
  const room = new Int32Array(bzip2.header(bits) * 100_000);
  const output = new Output();
  for (let crc: number | null = 0; crc !== null; ) {
    bytes = await input.peek(LONGEST_BLOCK, 2 * LONGEST_BLOCK);
    position &= 7;
    crc = bzip2.decompress(bits, output.put, room, room.length, crc);
    input.advance(position >> 3);
    yield* output.take();
  }
}
