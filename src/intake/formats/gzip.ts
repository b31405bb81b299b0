import type { Chunks } from "../chunks.js";
import type { Cursor, Decoder } from "../cursor.js";
import { verified } from "./crc.js";

const FLAG = { headerSum: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 };
const DEFLATE = 8;

/** One member, as RFC 1952 lays it out. The inflaters' own gzip modes drop good output when what follows it is damaged. */
export async function* decode(input: Cursor, inflate: Decoder): Chunks {
  const [, , method, flags = 0] = await input.take(10);
  if (method !== DEFLATE || flags & FLAG.reserved) throw new Error("bad header");
  if (flags & FLAG.extra) await input.take(await input.number(2));
  for (const text of [FLAG.name, FLAG.comment])
    if (flags & text && (await input.seek((byte) => byte === 0))) input.advance(1);
  if (flags & FLAG.headerSum) await input.take(2);
  yield* verified(inflate(input), async () => ({ sum: await input.number(4), size: await input.number(4) }));
}
