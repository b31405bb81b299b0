import { asciiOf, type Chunks, PIECE } from "../chunks.js";
import { numberOf } from "../cursor.js";
import type { Seekable } from "../entry.js";

/** A member as its zip describes it. */
export interface Packed {
  path: string;
  modifiedAt?: number;
  method: number;
  isEncrypted: boolean;
  /** Its CRC-32 and unpacked size, if they are known. */
  stated?: { sum: number; size: number };
  bytes(): Chunks;
}

const SIGNATURE = "PK\x03\x04";
const HEADER_SIZE = 30;
const FLAG = { encrypted: 1, sizesFollow: 8 };
const IN_ZIP64_FIELD = 0xffffffff;

/** Where the next member begins, or else the file's end. */
async function headerFrom(file: Seekable, start: number): Promise<number> {
  for (let at = start; at < file.size; at += PIECE) {
    const found = asciiOf(await file.readAt(at, PIECE + SIGNATURE.length)).indexOf(SIGNATURE);
    if (found >= 0) return at + found;
  }
  return file.size;
}

async function* bytesBetween(file: Seekable, start: number, end: number): Chunks {
  for (let at = start; at < Math.min(end, file.size); at += PIECE) yield file.readAt(at, Math.min(PIECE, end - at));
}

/** How far a member's bytes are from its header, which its name and an extra field follow. */
const headLengthOf = (header: Uint8Array): number =>
  HEADER_SIZE + numberOf(header.subarray(26, 28)) + numberOf(header.subarray(28, 30));

/** The packed bytes of the member whose header stands there. */
export async function* bytesOfMember(file: Seekable, at: number, size: number): Chunks {
  const header = await file.readAt(at, HEADER_SIZE);
  if (!asciiOf(header).startsWith(SIGNATURE)) throw new Error("no header");
  const start = at + headLengthOf(header);
  yield* bytesBetween(file, start, start + size);
}

/** Finds a zip's members by their own headers, where the list at its end is lost or does not cover them all. */
export async function* salvagedMembers(file: Seekable): AsyncIterable<Packed> {
  for (let at = await headerFrom(file, 0); at + HEADER_SIZE <= file.size; ) {
    const header = await file.readAt(at, HEADER_SIZE);
    const field = (offset: number, size: number): number => numberOf(header.subarray(offset, offset + size));
    const [flags, method, packedSize, nameSize] = [field(6, 2), field(8, 2), field(18, 4), field(26, 2)];
    const path = new TextDecoder().decode(await file.readAt(at + HEADER_SIZE, nameSize));
    const start = at + headLengthOf(header);
    const isSized = !(flags & FLAG.sizesFollow) && packedSize !== IN_ZIP64_FIELD;
    at = await headerFrom(file, start + (isSized ? packedSize : 0));
    // Deflate shows its own end, and may hold the signature by chance.
    const end = isSized ? start + packedSize : method === 8 ? file.size : at;
    yield {
      path,
      method,
      isEncrypted: (flags & FLAG.encrypted) !== 0,
      stated: isSized ? { sum: field(14, 4), size: field(22, 4) } : undefined,
      bytes: () => bytesBetween(file, start, end),
    };
  }
}
