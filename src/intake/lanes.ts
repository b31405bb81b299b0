import { groupBy } from "../salt/values.js";
import type { Chunks } from "./chunks.js";
import type { Decoder } from "./cursor.js";
import type { Entry } from "./entry.js";
import { Unreadable } from "./faults.js";
import { saltLinesOf } from "./journal.js";
import { scouted } from "./scout.js";
import type { Text } from "./survey.js";
import { Unpacker } from "./unpack.js";

/** Texts that can only be read one after another, because they share a pass through their archive. */
export type Lane = { text: Text; chunks: Chunks }[];

/** Each pass costs up to the whole archive, so their number is bounded. */
const MOST_PASSES = 16;

/** The content at each address, in the archive's order. */
async function* contentsAt(entry: Entry, addresses: number[][], unpacker: Unpacker, depth = 0): AsyncGenerator<Chunks> {
  const content = await unpacker.open(entry, depth);
  try {
    // The survey has already followed each member of an archive to its end.
    if (!content.members) return yield depth === 0 ? scouted(content.chunks, unpacker, () => entry) : content.chunks;
    const wanted = groupBy(addresses, ([index]) => index);
    let index = 0;
    for await (const member of content.members) {
      const inner = wanted.get(index++)?.map((address) => address.slice(1));
      if (inner) yield* contentsAt(member, inner, unpacker, content.depth);
    }
  } finally {
    await content.close();
  }
}

function passOver(texts: Text[], inflate: Decoder): Lane {
  const addresses = texts.map(({ address }) => address);
  let contents: AsyncGenerator<Chunks> | undefined;
  async function* read(text: Text): Chunks {
    contents ??= contentsAt(text.attachment, addresses, new Unpacker(inflate));
    try {
      const { done, value } = await contents.next();
      if (done) throw new Unreadable("its archive changed while it was read");
      yield* value;
    } finally {
      if (text === texts.at(-1)) await contents.return(undefined);
    }
  }
  return texts.map((text) => ({ text, chunks: read(text) }));
}

async function* replay({ parts, failure }: NonNullable<Text["held"]>): Chunks {
  yield* parts.splice(0);
  if (failure) throw failure;
}

/** Gives each text a lane of its own where it can. Nothing is opened until it is read. */
export function lanesOf(texts: Text[], inflate: Decoder): Lane[] {
  const held = texts.flatMap((text): Lane[] => (text.held ? [[{ text, chunks: replay(text.held) }]] : []));
  const unheld = groupBy(
    texts.filter((text) => !text.held),
    ({ attachment }) => attachment,
  );
  const passes = [...unheld.values()].flatMap((members) => {
    const shared = members.slice(MOST_PASSES - 1);
    return [...members.slice(0, MOST_PASSES - 1).map((text) => [text]), ...(shared.length > 0 ? [shared] : [])];
  });
  return [...held, ...passes.map((members) => passOver(members, inflate))].map((lane) =>
    lane.map(({ text, chunks }) => ({ text, chunks: text.isJournal ? saltLinesOf(chunks) : chunks })),
  );
}
