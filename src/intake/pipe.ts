import type { Chunks } from "./chunks.js";
import type { Decoder } from "./cursor.js";
import { type Attachment, attachmentOf } from "./entry.js";
import { MIB, MOST_HELD, tooLargeToHold } from "./limits.js";
import { scouted } from "./scout.js";
import { Unpacker } from "./unpack.js";

/** This much of a compressed pipe is kept, in case it swells and must be read ahead. */
const KEPT_FOR_SCOUT = 16 * MIB;

/** Bytes that come only once. They can be played from the start again for as long as they fit its room. */
class Tape {
  room = Number.POSITIVE_INFINITY;
  isWhole = true;
  readonly parts: Uint8Array<ArrayBuffer>[] = [];
  private size = 0;

  constructor(private readonly source: AsyncIterator<Uint8Array>) {}

  async *play(): Chunks {
    for (let at = 0; ; ) {
      while (at < this.parts.length) yield this.parts[at++] as Uint8Array;
      const { done, value } = await this.source.next();
      if (done && at >= this.parts.length) return;
      if (done) continue;
      this.size += value.length;
      this.isWhole &&= this.size <= this.room;
      if (this.isWhole) this.parts.push(new Uint8Array(value));
      else yield value;
    }
  }
}

/** Opens bytes that can be read only once. Text flows on, and an archive is held whole, still packed. */
export async function openPipe(name: string, piped: Chunks, inflate: Decoder): Promise<Chunks | Attachment> {
  const tape = new Tape(piped[Symbol.asyncIterator]());
  const entry = { path: name, open: () => tape.play() };
  const unpacker = new Unpacker(inflate);
  const content = await unpacker.open(entry);
  if (!content.members) {
    tape.room = content.depth === 0 ? 0 : KEPT_FOR_SCOUT;
    return scouted(content.chunks, unpacker, () => {
      tape.room = Number.POSITIVE_INFINITY;
      return tape.isWhole ? entry : undefined;
    });
  }
  await content.close();
  tape.room = MOST_HELD;
  for await (const _chunk of tape.play()) if (!tape.isWhole) throw tooLargeToHold("an archive on a pipe");
  return attachmentOf(name, new Blob(tape.parts));
}
