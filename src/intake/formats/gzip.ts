import { Inflate } from "pako";
import type { Chunks } from "../chunks.js";

/** What pako has and its types leave out. */
type Inflater = Inflate & { ended: boolean; strm: { output: Uint8Array; next_out: number } };

/** Unlike the browser's own decompressor, this reads every member of a concatenated file. */
export async function* decompress(compressed: Chunks): Chunks {
  const ready: Uint8Array[] = [];
  let inflater: Inflater | undefined;
  for await (const chunk of compressed) {
    if (!inflater || inflater.ended) {
      // Zeros after a member are padding.
      if (chunk[0] === 0) return;
      inflater = new Inflate({ windowBits: 31 }) as Inflater;
      inflater.onData = (data) => ready.push(data as Uint8Array);
    }
    inflater.push(chunk);
    if (inflater.err) throw new Error(inflater.msg);
    yield* ready.splice(0);
  }
  if (!inflater || inflater.ended) return;
  // pako hands over only full buffers until a member ends.
  const { output, next_out: size } = inflater.strm;
  if (size < output.length) yield output.subarray(0, size);
  throw new Error("cut short");
}
