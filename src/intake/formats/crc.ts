import crc from "crc-32";
import type { Chunks } from "../chunks.js";

export const crcOf = (bytes: Uint8Array, before = 0): number => crc.buf(bytes, before) >>> 0;

/** Passes the chunks on, and then holds them to the CRC-32 and the size, modulo 2³², that their container states. */
export async function* verified(chunks: Chunks, stated: () => Promise<{ sum: number; size: number }>): Chunks {
  let [sum, size] = [0, 0];
  for await (const chunk of chunks) {
    sum = crcOf(chunk, sum);
    size += chunk.length;
    yield chunk;
  }
  const wanted = await stated();
  if (sum !== wanted.sum || size >>> 0 !== wanted.size >>> 0) throw new Error("wrong checksum");
}
