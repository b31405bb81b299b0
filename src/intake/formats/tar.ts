// Streaming tar libraries drop the members that they have queued when they meet damage, so the headers are read here.
// The layout is that of POSIX's ustar and pax formats, with GNU's long names and large numbers.
import { type Chunks, inPieces } from "../chunks.js";
import { Cursor } from "../cursor.js";
import type { Entry } from "../entry.js";
import { damageTo } from "../faults.js";
import { MIB } from "../limits.js";

const BLOCK = 512;
const PIECE = 256 * 1024;
const CHECKSUM = { from: 148, to: 156 };
const LONGEST_EXTENSION = 8 * MIB;
const FILE_TYPES = new Set(["", "0", "7"]);
/** Links, devices, folders and pipes have no content, whatever size they state. */
const EMPTY_TYPES = /^[1-6]$/;
const UTF8 = new TextDecoder();

interface Header {
  type: string;
  path: string;
  size: number;
  /** In seconds. */
  mtime: number;
}

const textOf = (field: Uint8Array): string => UTF8.decode(field).split("\0", 1)[0] ?? "";

/** Octal digits, or base 256 after a first byte with its high bit set. */
const numberIn = (field: Uint8Array): number =>
  field[0] === 0x80
    ? field.subarray(1).reduce((sum, byte) => sum * 256 + byte, 0)
    : Math.max(0, Number.parseInt(textOf(field), 8) || 0);

function headerOf(block: Uint8Array): Header | undefined {
  const sum = block.reduce((sum, byte, at) => sum + (at >= CHECKSUM.from && at < CHECKSUM.to ? 32 : byte), 0);
  if (sum !== numberIn(block.subarray(CHECKSUM.from, CHECKSUM.to))) return undefined;
  const prefix = textOf(block.subarray(257, 263)) === "ustar" ? textOf(block.subarray(345, 500)) : "";
  return {
    type: textOf(block.subarray(156, 157)),
    path: (prefix && `${prefix}/`) + textOf(block.subarray(0, 100)),
    size: numberIn(block.subarray(124, 136)),
    mtime: numberIn(block.subarray(136, 148)),
  };
}

/** What a pax header, or GNU's long name, says of the next member. */
function extensionOf(type: string, body: Uint8Array): Partial<Header> {
  if (type === "L") return { path: textOf(body) };
  if (type === "K") return {};
  const records = UTF8.decode(body);
  const [path, size, mtime] = ["path", "size", "mtime"].map(
    (key) => new RegExp(`^\\d+ ${key}=(.*)$`, "m").exec(records)?.[1],
  );
  return {
    ...(path && { path }),
    ...(Number(size) >= 0 && { size: Number(size) }),
    ...(Number(mtime) > 0 && { mtime: Number(mtime) }),
  };
}

/** Gives the member, and then passes over what was not read of it. */
async function* memberAt(input: Cursor, { type, path, size, mtime }: Header): AsyncIterable<Entry> {
  const body = input.pass(size)[Symbol.asyncIterator]();
  let failure: unknown;
  const next = (): Promise<IteratorResult<Uint8Array>> =>
    body.next().catch((error: unknown) => {
      failure = damageTo("tar", error);
      throw failure;
    });
  const open = (): Chunks => ({ [Symbol.asyncIterator]: () => ({ next }) });
  yield { path: FILE_TYPES.has(type) ? path : "", modifiedAt: Math.round(mtime * 1e6), open };
  while (!(await next()).done);
  if (failure) throw failure;
}

/** Reads on past a broken header, and past the end of the first of several joined archives. */
export async function* membersOfTar(chunks: Chunks): AsyncIterable<Entry> {
  const input = new Cursor(inPieces(chunks, PIECE));
  let extension: Partial<Header> = {};
  let [isEnded, isBroken] = [false, false];
  try {
    for (let bytes = await input.peek(BLOCK); bytes.length > 0; bytes = await input.peek(BLOCK)) {
      const block = bytes.subarray(0, BLOCK);
      input.advance(block.length);
      isEnded = block.every((byte) => byte === 0);
      const header = isEnded ? undefined : headerOf(block);
      isBroken ||= !isEnded && !header;
      if (!header) {
        extension = {};
        continue;
      }
      const isExtension = /^[xLK]$/.test(header.type) && header.size <= LONGEST_EXTENSION;
      const member = isExtension ? header : { ...header, ...extension };
      if (EMPTY_TYPES.test(member.type)) member.size = 0;
      // The map of a sparse file goes on for as long as a flag says so.
      for (let more = member.type === "S" && block[482]; more; ) more = (await input.take(BLOCK))[504];
      if (isExtension) extension = { ...extension, ...extensionOf(member.type, await input.take(member.size)) };
      else {
        extension = {};
        yield* memberAt(input, member);
      }
      await input.take((BLOCK - (member.size % BLOCK)) % BLOCK);
    }
  } catch (error) {
    throw damageTo("tar", error);
  }
  if (isBroken || !isEnded) throw damageTo("tar");
}
