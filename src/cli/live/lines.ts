import split2 from "split2";
import { Utf8Converter } from "../../input/encoding.js";
import { MAX_EVENT_SIZE } from "../../input/limits.js";
import type { Chunks } from "../../intake/chunks.js";

const NEWLINE = 10;
/** A pipe hands over this much at once only when its writer is ahead of us. */
const BACKLOG_CHUNK = 32 * 1024;

/** Lines that arrived together: one by one, or a backlog's as the bytes that hold them. */
export type Batch = string[] | Uint8Array;

/** split2 searches all that it holds for each chunk, so a long line's chunks wait until one of them ends it. */
async function* endingInLines(chunks: Chunks): AsyncIterable<Buffer> {
  const converter = new Utf8Converter();
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const raw of chunks) {
    const bytes = converter.convert(raw);
    const chunk = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    if (chunk.includes(NEWLINE)) {
      yield held.length === 0 ? chunk : Buffer.concat([...held, chunk]);
      [held, size] = [[], 0];
      continue;
    }
    // What passes the limit is cut here, and the reader then reports the line.
    if (size <= MAX_EVENT_SIZE) held.push(Buffer.from(chunk));
    size += chunk.length;
  }
  yield Buffer.concat([...held, converter.end()]);
}

/**
 * Frames a live stream into whole lines. Unless `needsEachLine`, the middle of a backlog's chunk passes as bytes,
 * which the fast path reads as they are.
 */
export async function* framed(chunks: Chunks, needsEachLine: boolean): AsyncIterable<Batch> {
  const splitter = split2();
  const linesOf = (bytes: Buffer): string[] => {
    const lines: string[] = [];
    splitter.write(bytes);
    for (let line = splitter.read(); line !== null; line = splitter.read()) lines.push(line);
    return lines;
  };
  try {
    for await (const chunk of endingInLines(chunks)) {
      const [start, end] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
      const isBacklog = !needsEachLine && end - start >= BACKLOG_CHUNK;
      yield linesOf(isBacklog ? chunk.subarray(0, start) : chunk);
      if (isBacklog) yield* [chunk.subarray(start, end), linesOf(chunk.subarray(end))];
    }
  } finally {
    // The last line may lack its newline, also where the stream broke off.
    yield await splitter.end().toArray();
  }
}

export const bytesOf = (batch: Batch): Uint8Array =>
  Array.isArray(batch) ? Buffer.from(batch.map((line) => `${line}\n`).join("")) : batch;
