import { Inflate } from "pako";
import type { Chunks } from "../intake/chunks.js";
import type { Cursor } from "../intake/cursor.js";

/** What pako has and its types leave out. */
type Inflater = Inflate & { ended: boolean; strm: { output?: Uint8Array; next_out: number; next_in: number } };

/** Raw deflate. The browser's own decompressor does not say where a stream ends, and drops its output on an error. */
export async function* inflate(input: Cursor): Chunks {
  const ready: Uint8Array[] = [];
  const inflater = new Inflate({ raw: true }) as Inflater;
  const { strm } = inflater;
  inflater.onData = (data) => {
    ready.push(data as Uint8Array);
    strm.next_out = 0;
  };
  try {
    while (!inflater.ended) {
      const piece = await input.peek(1);
      if (piece.length === 0) throw new Error("cut short");
      inflater.push(piece);
      input.advance(strm.next_in);
      yield* ready.splice(0);
      if (inflater.err) throw new Error(inflater.msg);
    }
  } catch (error) {
    // pako hands over only full buffers until a stream ends.
    if (strm.output) yield strm.output.subarray(0, strm.next_out);
    throw error;
  }
}
