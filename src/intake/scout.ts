import type { Chunks } from "./chunks.js";
import type { Entry } from "./entry.js";
import { Overgrown } from "./faults.js";
import { type Content, Unpacker } from "./unpack.js";

/**
 * Parsing takes far longer than unpacking. So once a file swells, a second reader runs ahead to where it stops
 * swelling, and what is past the limit is refused before it is parsed. `again` gives the file anew, if it can be had.
 */
export async function* scouted(chunks: Chunks, { meter, inflate }: Unpacker, again: () => Entry | undefined): Chunks {
  const scout = new Unpacker(inflate);
  let content: Content | undefined;
  let ahead: AsyncIterator<Uint8Array> | undefined;
  /** By how many bytes the scout is ahead. */
  let lead = 0;
  const runAhead = async (): Promise<void> => {
    const entry = content ? undefined : again();
    if (entry) content = await scout.open(entry);
    ahead ??= content?.chunks[Symbol.asyncIterator]();
    while (ahead && (lead < 0 || scout.meter.isSwelling)) {
      const { done, value } = await ahead.next();
      if (done) return;
      lead += value.length;
    }
  };
  try {
    for await (const chunk of chunks) {
      lead -= chunk.length;
      if (meter.isSwelling && lead < 0)
        await runAhead().catch((error: unknown) => {
          // Damage is told when the first reader gets there.
          if (error instanceof Overgrown) throw error;
        });
      yield chunk;
    }
  } finally {
    await content?.close();
  }
}
