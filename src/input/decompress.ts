import { concatBytes } from "./encoding.js";

export type Chunks = AsyncIterable<Uint8Array>;
export type Decompressor = (compressed: Chunks) => Chunks;

const MAGIC = { gzip: [0x1f, 0x8b], xz: [0xfd, 0x37, 0x7a, 0x58], zstd: [0x28, 0xb5, 0x2f, 0xfd] };
const SNIFFED_BYTES = 4;
/** A compressed piece may grow a thousandfold, so pieces are small. */
const PIECE = 16 * 1024;

export class DamagedArchive extends Error {}

function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await iterator.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

export async function* chunksOf(stream: ReadableStream<Uint8Array>): Chunks {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

function gunzipWithWebStreams(compressed: Chunks): Chunks {
  return chunksOf(
    streamOf(compressed).pipeThrough(new DecompressionStream("gzip") as ReadableWritablePair<Uint8Array, Uint8Array>),
  );
}

async function* unxz(compressed: Chunks): Chunks {
  const library = await import("xz-decompress");
  const { XzReadableStream } = library.default ?? library;
  yield* chunksOf(new XzReadableStream(streamOf(compressed)));
}

async function* unzstd(compressed: Chunks): Chunks {
  const { Decompress } = await import("fzstd");
  const ready: Uint8Array[] = [];
  const decompressor = new Decompress((chunk) => ready.push(chunk.slice()));
  try {
    for await (const chunk of compressed) {
      decompressor.push(chunk);
      yield* ready.splice(0);
    }
    decompressor.push(new Uint8Array(), true);
  } finally {
    yield* ready.splice(0);
  }
}

/** Copies, because a decompressor may hold on to bytes whose buffer the caller fills again. */
async function* inPieces(chunks: Chunks): Chunks {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += PIECE) yield new Uint8Array(chunk.subarray(at, at + PIECE));
  }
}

/** Unpacks gzip, xz and zstd, known by their first bytes. Throws `DamagedArchive` after the last bytes that survive. */
export async function* decompressed(chunks: Chunks, gzip: Decompressor = gunzipWithWebStreams): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  while (head.length < SNIFFED_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    head = head.length === 0 && value.length >= SNIFFED_BYTES ? value : concatBytes([head, value]);
  }
  async function* whole(): Chunks {
    try {
      yield head;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  const decompressors: Record<string, Decompressor> = { gzip, xz: unxz, zstd: unzstd };
  const [format = ""] = Object.entries(MAGIC).find(([, magic]) => magic.every((byte, at) => head[at] === byte)) ?? [];
  const decompress = decompressors[format];
  if (!decompress) return yield* whole();
  try {
    yield* decompress(inPieces(whole()));
  } catch (cause) {
    throw new DamagedArchive(`the ${format} data is cut short or damaged; what came before the damage was read`, {
      cause,
    });
  }
}
