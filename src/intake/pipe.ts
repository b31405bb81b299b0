import type { Chunks, Decompressor } from "./chunks.js";
import { type Attachment, attachmentOf } from "./entry.js";
import { MOST_HELD, tooLargeToHold } from "./limits.js";
import { Unpacker } from "./unpack.js";

/** Opens bytes that can be read only once. Text flows on, and an archive is held whole, still packed. */
export async function openPipe(name: string, piped: Chunks, gunzip?: Decompressor): Promise<Chunks | Attachment> {
  const source = piped[Symbol.asyncIterator]();
  let seen: Uint8Array<ArrayBuffer>[] | undefined = [];
  const next = async (): Promise<IteratorResult<Uint8Array>> => {
    const result = await source.next();
    if (!result.done) seen?.push(new Uint8Array(result.value));
    return result;
  };
  const recorded: Chunks = { [Symbol.asyncIterator]: () => ({ next }) };
  const content = await new Unpacker(gunzip).open({ path: name, open: () => recorded });
  if (!content.members) {
    seen = undefined;
    return content.chunks;
  }
  await content.close();
  let size = 0;
  for await (const chunk of recorded) {
    size += chunk.length;
    if (size > MOST_HELD) throw tooLargeToHold("an archive on a pipe");
  }
  return attachmentOf(name, new Blob(seen));
}
