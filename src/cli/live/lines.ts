import { Readable } from "node:stream";
import split2 from "split2";
import type { Chunks } from "../../input/decompress.js";
import { MAX_EVENT_SIZE } from "../../input/limits.js";

/** split2 searches its whole backlog for each chunk, so a long line's chunks wait until one of them ends it. */
async function* endingInLines(chunks: Chunks): AsyncIterable<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    const isEnd = chunk.includes(10);
    // What passes the limit is cut here, and the reader then reports the line.
    if (isEnd || size <= MAX_EVENT_SIZE) held.push(Buffer.from(chunk));
    size += chunk.length;
    if (!isEnd) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  yield Buffer.concat(held);
}

/** Frames a stream into lines, and gives them in the batches in which they arrive. The last may lack its newline. */
export async function* lineBatches(chunks: Chunks): AsyncIterable<string[]> {
  const bytes = Readable.from(endingInLines(chunks));
  const lines = bytes.pipe(split2());
  bytes.on("error", (error) => lines.destroy(error));
  let batch: string[] = [];
  for await (const line of lines) {
    batch.push(line);
    if (lines.readableLength > 0) continue;
    yield batch;
    batch = [];
  }
}

export const bytesOf = (lines: string[]): Uint8Array => Buffer.from(`${lines.join("\n")}\n`);
