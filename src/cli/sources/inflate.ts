import { type Chunks, concatBytes } from "../../intake/chunks.js";
import type { Cursor } from "../../intake/cursor.js";
import { bisect } from "../../salt/values.js";

/** Up to this many packed bytes of a stream are kept, so that `soundPartOf` can go over them again. */
const MOST_KEPT = 1 << 18;

/** zlib drops the output of the step in which it meets damage. This finds the longest start that it does inflate. */
async function soundPartOf(packed: Uint8Array): Promise<Uint8Array> {
  const { constants, inflateRawSync } = await import("node:zlib");
  const upTo = (end: number): Uint8Array | undefined => {
    try {
      return inflateRawSync(packed.subarray(0, end), { finishFlush: constants.Z_SYNC_FLUSH });
    } catch {
      return undefined;
    }
  };
  return upTo(bisect(packed.length, (index) => !upTo(index + 1))) ?? new Uint8Array();
}

/** Raw deflate, by Node's zlib. */
export async function* inflate(input: Cursor): Chunks {
  const stream = (await import("node:zlib")).createInflateRaw({ chunkSize: 1 << 18 });
  const ready: Uint8Array[] = [];
  const kept: Uint8Array[] = [];
  let [written, given] = [0, 0];
  let wake = (): void => {};
  stream.on("data", (chunk: Uint8Array) => {
    ready.push(chunk);
    given += chunk.length;
  });
  stream.on("error", () => wake()).on("end", () => wake());
  try {
    // zlib takes no byte past the stream's end.
    for (let isOver = false; !isOver && stream.bytesWritten === written && !stream.errored; ) {
      const piece = await input.peek(1);
      isOver = piece.length === 0;
      await new Promise<void>((resolve) => {
        wake = resolve;
        if (isOver) stream.end();
        else stream.write(piece, () => resolve());
      });
      input.advance(stream.bytesWritten - written);
      written += piece.length;
      if (written <= MOST_KEPT) kept.push(piece);
      yield* ready.splice(0);
    }
    if (!stream.errored) return;
    if (written <= MOST_KEPT) yield (await soundPartOf(concatBytes(kept))).subarray(given);
    throw stream.errored;
  } finally {
    stream.destroy();
  }
}
