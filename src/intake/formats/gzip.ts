import { Gunzip } from "fflate";
import type { Chunks } from "../chunks.js";

/** Unlike the browser's own decompressor, this reads every member of a concatenated file. */
export async function* decompress(compressed: Chunks): Chunks {
  const ready: Uint8Array[] = [];
  const decompressor = new Gunzip((chunk) => ready.push(chunk));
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
