import { Decompress } from "fzstd";
import { type Chunks, inPieces } from "../chunks.js";
import { PastLimit } from "../faults.js";

/** Four bytes can stand for 128 KiB, and the library unpacks at once all that it is given. */
const PIECE = 512;
/** 128 MiB, as for the `zstd` command. */
const LARGEST_WINDOW_LOG = 27;

function checkWindow([magic, , , , descriptor = 0, window = 0]: Uint8Array): void {
  if (magic === 0x28 && !(descriptor & 0x20) && 10 + (window >> 3) > LARGEST_WINDOW_LOG)
    throw new PastLimit("its zstd window is past the limit of 128 MiB; pack it without --long");
}

export async function* decompress(compressed: Chunks): Chunks {
  const ready: Uint8Array[] = [];
  const decompressor = new Decompress((chunk) => ready.push(chunk.slice()));
  let pieces = 0;
  try {
    for await (const piece of inPieces(compressed, PIECE)) {
      if (pieces++ === 0) checkWindow(piece);
      decompressor.push(piece);
      if (ready.length > 0) yield* ready.splice(0);
    }
    decompressor.push(new Uint8Array(), true);
  } finally {
    yield* ready.splice(0);
  }
}
