/** A chunk may be overwritten once the next is asked for, so whoever keeps one copies it. */
export type Chunks = AsyncIterable<Uint8Array>;

/** A compressed piece may grow a thousandfold, so pieces are small. */
export const PIECE = 16 * 1024;
const SMALLEST_PIECE = 1024;

export function concatBytes(parts: Uint8Array[], size = parts.reduce((sum, part) => sum + part.length, 0)): Uint8Array {
  const joined = new Uint8Array(size);
  let at = 0;
  for (const part of parts) {
    joined.set(part.subarray(0, size - at), at);
    at += part.length;
    if (at >= size) break;
  }
  return joined;
}

const LATIN1 = new TextDecoder("latin1");

/** One character for each byte, to search for ASCII in text of any encoding. */
export const asciiOf = (bytes: Uint8Array): string => LATIN1.decode(bytes);

/** Cancelling the stream leaves the chunks open, for their owner to close. */
export function streamOf(chunks: Chunks): ReadableStream<Uint8Array> {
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
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** Copies of at most this size. The first are smaller, so that it soon shows how much they grow. */
export async function* inPieces(chunks: Chunks, largest: number): Chunks {
  let given = 0;
  for await (const chunk of chunks) {
    for (let rest = chunk; rest.length > 0; ) {
      const piece = new Uint8Array(rest.subarray(0, Math.min(largest, Math.max(SMALLEST_PIECE, given >> 2))));
      rest = rest.subarray(piece.length);
      given = Math.min(given + piece.length, 4 * largest);
      yield piece;
    }
  }
}

export interface Peeked {
  head: Uint8Array;
  /** All of them, from the start. An error in reading the head is thrown here, after what came before it. */
  chunks: Chunks;
  close(): Promise<void>;
}

export async function peek(chunks: Chunks, isEnough: (head: Uint8Array) => boolean): Promise<Peeked> {
  const iterator = chunks[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  let failure: unknown;
  try {
    while (!isEnough(head)) {
      const { done, value } = await iterator.next();
      if (done) break;
      head = head.length === 0 && isEnough(value) ? value : concatBytes([head, value]);
    }
  } catch (error) {
    failure = error;
  }
  const close = async (): Promise<void> => void (await iterator.return?.());
  async function* whole(): Chunks {
    try {
      if (head.length > 0) yield head;
      if (failure) throw failure;
      for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await close();
    }
  }
  return { head, chunks: whole(), close };
}

/** Copies of all the chunks; nothing if they are larger than the limit. */
export async function collect(chunks: Chunks, limit: number): Promise<Uint8Array<ArrayBuffer>[] | undefined> {
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) return undefined;
    parts.push(new Uint8Array(chunk));
  }
  return parts;
}
