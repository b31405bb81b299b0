import { Decompress } from "fzstd";
import xxhash from "xxhash-wasm";
import { type Chunks, concatBytes } from "../chunks.js";
import { type Cursor, numberOf } from "../cursor.js";
import { PastLimit } from "../faults.js";
import { MIB } from "../limits.js";

/** As for the `zstd` command. */
const LARGEST_WINDOW = 128 * MIB;
const LARGEST_BLOCK = 128 * 1024;
const FLAG = { checksum: 4, singleSegment: 0x20 };
const FRAME_MAGIC = 0xfd2fb528;
const RUN_BLOCK = 1;

let hashes: ReturnType<typeof xxhash> | undefined;

interface Frame {
  /** Without its checksum flag, since the library is not given the checksum. */
  header: Uint8Array;
  hasChecksum: boolean;
  window: number;
  size: number | undefined;
}

/** The layout is that of RFC 8878. */
async function frameOf(magic: Uint8Array, input: Cursor): Promise<Frame> {
  const flags = await input.number(1);
  const isSingle = (flags & FLAG.singleSegment) !== 0;
  const descriptor = await input.take(isSingle ? 0 : 1);
  const dictionary = await input.take((1 << (flags & 3)) >> 1);
  const stated = await input.take(flags >> 6 ? 1 << (flags >> 6) : Number(isSingle));
  const size = stated.length > 0 ? numberOf(stated) + (stated.length === 2 ? 256 : 0) : undefined;
  const [code] = descriptor;
  return {
    header: concatBytes([magic, Uint8Array.of(flags & ~FLAG.checksum), descriptor, dictionary, stated]),
    hasChecksum: (flags & FLAG.checksum) !== 0,
    window: code === undefined ? (size ?? 0) : 2 ** (10 + (code >> 3)) * (1 + (code & 7) / 8),
    size,
  };
}

/**
 * The library shifts its whole window after each block, which at 128 MiB takes minutes for a small file. So the window
 * is kept here, and lent to it. The names `s`, `w` and `e` are private, so package.json pins the version.
 */
class BlockDecoder {
  private history = new Uint8Array();
  private end = 0;
  private readonly ready: Uint8Array[] = [];
  private readonly library = new Decompress((block) => {
    this.remember(block);
    this.ready.push(block);
    this.lend(block);
  });

  constructor(private readonly windowSize: number) {}

  push(packed: Uint8Array, isLast: boolean): Uint8Array[] {
    this.library.push(packed, isLast);
    if (this.end > 0) this.lend(this.window);
    return this.ready.splice(0);
  }

  private get window(): Uint8Array {
    return this.history.subarray(Math.max(0, this.end - this.windowSize), this.end);
  }

  private lend(window: Uint8Array): void {
    const { s: state } = this.library as unknown as { s: unknown };
    if (typeof state === "object" && state) Object.assign(state, { w: window, e: window.length });
  }

  private remember(block: Uint8Array): void {
    if (this.end + block.length > this.history.length) {
      const { window } = this;
      this.history = new Uint8Array(2 * (window.length + block.length));
      this.history.set(window);
      this.end = window.length;
    }
    this.history.set(block, this.end);
    this.end += block.length;
  }
}

/** One frame. The library verifies neither its size nor its checksum. */
export async function* decode(input: Cursor): Chunks {
  const magic = await input.take(4);
  if (numberOf(magic) !== FRAME_MAGIC) {
    for await (const _skippable of input.pass(await input.number(4)));
    return;
  }
  const { header, hasChecksum, window, size } = await frameOf(magic, input);
  if (window > LARGEST_WINDOW)
    throw new PastLimit(`its zstd window is past the limit of ${LARGEST_WINDOW / MIB} MiB; pack it without --long`);
  hashes ??= xxhash();
  const hash = (await hashes).create64();
  const decoder = new BlockDecoder(window);
  decoder.push(header, false);
  let unpacked = 0;
  for (let isLast = false; !isLast; ) {
    const start = await input.take(3);
    const fields = numberOf(start);
    isLast = (fields & 1) === 1;
    if (fields >> 3 > LARGEST_BLOCK) throw new Error("bad block");
    const body = await input.take(((fields >> 1) & 3) === RUN_BLOCK ? 1 : fields >> 3);
    for (const block of decoder.push(concatBytes([start, body]), isLast)) {
      hash.update(block);
      unpacked += block.length;
      yield block;
    }
  }
  const isWrong = hasChecksum && (await input.number(4)) !== Number(BigInt.asUintN(32, hash.digest()));
  if (isWrong || unpacked !== (size ?? unpacked)) throw new Error("wrong checksum");
}
