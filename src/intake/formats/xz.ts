import library from "xz-decompress";
import { type Chunks, chunksOf, streamOf } from "../chunks.js";
import { XzBlocks } from "./xz-blocks.js";

interface Internals {
  _contextMutex: { acquire(): void; release(): void };
  _getModuleInstance(): Promise<void>;
}

const END = new Error("the stream's blocks are over");

/**
 * The library's streams share one WebAssembly memory behind a lock, so two at once would wait for each other for ever.
 * Each gets a memory of its own instead. These names are private, so package.json pins the version.
 */
async function decoderOf(input: Chunks): Promise<ReadableStream<Uint8Array>> {
  const internals = library.XzReadableStream as unknown as Internals;
  internals._contextMutex = { acquire() {}, release() {} };
  await internals._getModuleInstance();
  return new library.XzReadableStream(streamOf(input));
}

/** The decoder never sees an index, so only an error can stop it. */
async function* stopping(chunks: Chunks): Chunks {
  yield* chunks;
  throw END;
}

export async function* decompress(compressed: Chunks): Chunks {
  const blocks = new XzBlocks(compressed);
  while (await blocks.hasStream()) {
    try {
      yield* chunksOf(await decoderOf(stopping(blocks.stream())));
    } catch (error) {
      if (error !== END) throw error;
    }
  }
}
