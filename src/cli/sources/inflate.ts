import { createInflateRaw, type InflateRaw, inflateRawSync } from "node:zlib";
import { type Chunks, concatBytes } from "../../intake/chunks.js";
import type { Cursor } from "../../intake/cursor.js";

/** Up to this many packed bytes of a stream are kept, so that `droppedOutput` can go over them again. */
const MOST_KEPT = 1 << 24;
/** Each pass goes on in steps of this many bytes from where the last one failed. */
const FINER_STEPS = [512, 1];
/** zlib counts a few bytes as read before it has decoded them. */
const READ_AHEAD = 16;

const CHUNK = 1 << 18;

const newInflater = (): InflateRaw => createInflateRaw({ chunkSize: CHUNK }).on("error", () => {});

/** A small stream that ends within the piece, and is sound. An archive may hold thousands, and a stream costs far more. */
function atOnce(piece: Uint8Array): { buffer: Uint8Array; engine: InflateRaw } | undefined {
  try {
    // Node's types do not know what `info` changes.
    return inflateRawSync(piece, { info: true, maxOutputLength: CHUNK, chunkSize: 2048 }) as never;
  } catch {
    return undefined;
  }
}

/** Waits until zlib has taken the piece, or has failed. With an empty piece, the input is over. */
function feed(stream: InflateRaw, piece: Uint8Array): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off("close", done);
      resolve();
    };
    stream.on("close", done);
    if (piece.length === 0) stream.end();
    else stream.write(piece, done);
  });
}

/** zlib drops the output of the step in which it meets damage. This gets it back, by smaller steps from byte `failedAt`. */
async function droppedOutput(packed: Uint8Array, failedAt: number, given: number): Promise<Uint8Array[]> {
  const dropped: Uint8Array[] = [];
  let [sound, known] = [failedAt, given];
  for (const step of FINER_STEPS) {
    const stream = newInflater();
    let made = 0;
    stream.on("data", (chunk: Uint8Array) => {
      made += chunk.length;
      if (made > known) dropped.push(chunk.subarray(known - made));
      known = Math.max(known, made);
    });
    for (let at = 0, end = Math.max(1, sound - READ_AHEAD); at < packed.length && !stream.destroyed; end += step) {
      await feed(stream, packed.subarray(at, end));
      at = end;
    }
    sound = stream.bytesWritten;
    stream.destroy();
  }
  return dropped;
}

/** Raw deflate, by Node's zlib. */
export async function* inflate(input: Cursor): Chunks {
  const whole = atOnce(await input.peek(1));
  if (whole) {
    input.advance(whole.engine.bytesWritten);
    return yield whole.buffer;
  }
  const stream = newInflater();
  const ready: Uint8Array[] = [];
  const kept: Uint8Array[] = [];
  let [written, given, isOver] = [0, 0, false];
  stream.on("data", (chunk: Uint8Array) => {
    ready.push(chunk);
    given += chunk.length;
  });
  try {
    // zlib takes no byte past the stream's end.
    while (!isOver && stream.bytesWritten === written && !stream.destroyed) {
      const piece = await input.peek(1);
      isOver = piece.length === 0;
      if (!stream.destroyed) await feed(stream, piece);
      input.advance(stream.bytesWritten - written);
      written += piece.length;
      if (written <= MOST_KEPT) kept.push(piece);
      else kept.length = 0;
      yield* ready.splice(0);
    }
    if (!stream.errored) return;
    if (!isOver) yield* await droppedOutput(concatBytes(kept), stream.bytesWritten, given);
    throw stream.errored;
  } finally {
    stream.destroy();
  }
}
