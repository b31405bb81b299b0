// The library stops at the first stream's end, and refuses a SHA-256 check or a large dictionary. So the container is
// read here, and the library gets a block at a time. The layout is that of https://tukaani.org/xz/xz-file-format.txt.
import { sha256 } from "@noble/hashes/sha2";
import library from "xz-decompress";
import { type Chunks, chunksOf, concatBytes, PIECE, streamOf } from "../chunks.js";
import { type Cursor, numberOf } from "../cursor.js";
import { PastLimit } from "../faults.js";
import { MIB } from "../limits.js";
import { crcOf } from "./crc.js";

interface Internals {
  _contextMutex: { acquire(): void; release(): void };
  _getModuleInstance(): Promise<void>;
}

const SHA256 = 10;
const HEADER_WITHOUT_CHECK = Uint8Array.of(0xfd, 0x37, 0x7a, 0x58, 0x5a, 0, 0, 0, 0xff, 0x12, 0xd9, 0x41);
const LZMA2 = 0x21;
/** The library's largest, which is that of `xz -9`, and how a block's header states it. */
const DICTIONARY = { size: 64 * MIB, code: 28 };
/** The library drops the output of the piece in which it meets damage, and that must not be all of a small file. */
const FIRST_PIECE = 128;
const END = new Error("the block is over");

const paddingAfter = (size: number): number => (4 - (size % 4)) % 4;

function verify(bytes: Uint8Array, sum: Uint8Array): void {
  if (crcOf(bytes) !== numberOf(sum)) throw new Error("wrong checksum");
}

/**
 * The library's streams share one WebAssembly memory behind a lock, so two at once would wait for each other for ever.
 * Each gets a memory of its own instead. These names are private, so package.json pins the version.
 */
async function* unpacked(input: Chunks): Chunks {
  const internals = library.XzReadableStream as unknown as Internals;
  internals._contextMutex = { acquire() {}, release() {} };
  await internals._getModuleInstance();
  try {
    yield* chunksOf(new library.XzReadableStream(streamOf(input)));
  } catch (error) {
    if (error !== END) throw error;
  }
}

/** States a dictionary that the library takes, which does as well until the data refers further back. Says whether it had to. */
function shrinkDictionary(header: Uint8Array): boolean {
  const fields = header.subarray(0, -4);
  verify(fields, header.subarray(-4));
  const at = fields.findLastIndex((byte, index) => byte === LZMA2 && fields[index + 1] === 1) + 2;
  if ((fields[at] ?? 0) <= DICTIONARY.code) return false;
  fields[at] = DICTIONARY.code;
  new DataView(header.buffer).setUint32(fields.length, crcOf(fields), true);
  return true;
}

/** LZMA2 chunks, each of which states its size. */
async function* blockData(input: Cursor): Chunks {
  let size = 1;
  for (let control = await input.number(1); control !== 0; control = await input.number(1)) {
    const fields = await input.take(control >= 0xc0 ? 5 : control >= 0x80 ? 4 : 2);
    const [high = 0, low = 0] = fields.subarray(control >= 0x80 ? 2 : 0);
    const length = high * 256 + low + 1;
    yield Uint8Array.of(control, ...fields);
    yield* input.pass(length, size === 1 ? FIRST_PIECE : PIECE);
    size += 1 + fields.length + length;
  }
  yield Uint8Array.of(0, ...(await input.take(paddingAfter(size))));
}

async function* block(input: Cursor, streamHeader: Uint8Array, words: number): Chunks {
  const check = streamHeader[7] ?? 0;
  const header = new Uint8Array(await input.take((words + 1) * 4));
  const isShrunk = shrinkDictionary(header);
  const hash = check === SHA256 ? sha256.create() : undefined;
  let sum: Uint8Array = new Uint8Array();
  async function* asStream(): Chunks {
    yield* [hash ? HEADER_WITHOUT_CHECK : streamHeader, header];
    yield* blockData(input);
    sum = await input.take(check === 0 ? 0 : 4 << Math.floor((check - 1) / 3));
    if (!hash && sum.length > 0) yield sum;
    // The library takes an index's first byte only when it has handed over all the output. Then only an error stops it.
    yield Uint8Array.of(0);
    throw END;
  }
  let size = 0;
  try {
    for await (const chunk of unpacked(asStream())) {
      hash?.update(chunk);
      size += chunk.length;
      yield chunk;
    }
  } catch (error) {
    if (!isShrunk || size < DICTIONARY.size - MIB || error instanceof PastLimit) throw error;
    throw new PastLimit(
      `its xz dictionary is past the limit of ${DICTIONARY.size / MIB} MiB, or it is damaged; pack it with xz -9 or less`,
    );
  }
  if (hash?.digest().some((byte, at) => byte !== sum[at])) throw new Error("wrong checksum");
}

async function verifyIndex(input: Cursor, blocks: number): Promise<void> {
  const index = [await input.number(1)];
  // The count of the blocks, and two sizes for each. A number ends with a byte below 128.
  for (let left = 1 + 2 * blocks; left > 0; ) {
    const byte = await input.number(1);
    index.push(byte);
    if (byte < 0x80) left--;
  }
  const padded = concatBytes([Uint8Array.from(index), await input.take(paddingAfter(index.length))]);
  verify(padded, await input.take(4));
  const footer = await input.take(12);
  verify(footer.subarray(4, 10), footer.subarray(0, 4));
  if (String.fromCharCode(...footer.subarray(10)) !== "YZ") throw new Error("bad footer");
}

export async function* decode(input: Cursor): Chunks {
  const header = await input.take(12);
  verify(header.subarray(6, 8), header.subarray(8));
  let blocks = 0;
  for (let [words] = await input.peek(1); words; [words] = await input.peek(1), blocks++)
    yield* block(input, header, words);
  await verifyIndex(input, blocks);
}
