import { asciiOf } from "./chunks.js";

export type Compression = "gzip" | "xz" | "zstd" | "bzip2";

/** Enough to tell any compression. */
export const MAGIC_SIZE = 7;
const TAR_MAGIC_AT = 257;

const startOf = (head: Uint8Array): string => String.fromCharCode(...head.subarray(0, 16));

const COMPRESSIONS: [Compression, RegExp][] = [
  ["gzip", /^\x1f\x8b/],
  ["xz", /^\xfd7zX/],
  // pzstd begins with a skippable frame.
  ["zstd", /^(?:\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/],
  ["bzip2", /^BZh[1-9](?:1AY|\x17rE)/],
];

const FOREIGN: [string, RegExp][] = [
  ["an image", /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|\0\0\0.ftyp(?:hei|avif))/s],
  ["a PDF", /^%PDF-/],
  ["an Office or Outlook document", /^\xd0\xcf\x11\xe0/],
  ["a 7z archive", /^7z\xbc\xaf/],
  ["a RAR archive", /^Rar!\x1a/],
  ["lz4 data", /^\x04\x22\x4d\x18/],
  ["a binary journal", /^LPKSHHRH/],
];

/** A line break ends the wait for a tar's magic, so that a live stream's first line is not held back. */
export const showsFormat = (head: Uint8Array): boolean =>
  head.length >= TAR_MAGIC_AT + 6 || (head.length >= 8 && head.includes(10));

export function compressionOf(head: Uint8Array): Compression | undefined {
  const start = startOf(head);
  return COMPRESSIONS.find(([, magic]) => magic.test(start))?.[0];
}

export function archiveOf(head: Uint8Array): "tar" | "zip" | undefined {
  if (/^PK(?:\x03\x04|\x05\x06|\x07\x08)/.test(startOf(head))) return "zip";
  return /^ustar[\0 ]/.test(asciiOf(head.subarray(TAR_MAGIC_AT, TAR_MAGIC_AT + 6))) ? "tar" : undefined;
}

/** Names a format that may show Salt's output to a person, and that cannot be read here. */
export function foreignFormatOf(head: Uint8Array): string | undefined {
  const start = startOf(head);
  return FOREIGN.find(([, magic]) => magic.test(start))?.[0];
}
