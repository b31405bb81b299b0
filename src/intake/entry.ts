import { type Chunks, chunksOf } from "./chunks.js";

/** A file, or a member of an archive. */
export interface Entry {
  /** Its path inside the archive or the folder that holds it. */
  path: string;
  /** In microseconds. */
  modifiedAt?: number;
  /** A member can be opened only once, and only until the next is asked for. */
  open(): Chunks;
  /** A zip is read from its end, so one that lacks this is first held in memory. */
  seekable?: Seekable;
}

export interface Seekable {
  size: number;
  readAt(offset: number, length: number): Promise<Uint8Array>;
}

/** A file that the user gave. It can be opened any number of times. */
export interface Attachment extends Entry {
  name: string;
  /** The folder that the user named, if the file was only found in it. */
  folder?: string;
}

export function seekableOf(blob: Blob): Seekable {
  return {
    size: blob.size,
    readAt: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
  };
}

export function attachmentOf(name: string, blob: Blob): Attachment {
  return { name, path: name, open: () => chunksOf(blob.stream()), seekable: seekableOf(blob) };
}
