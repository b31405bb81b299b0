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
  /** Reads a file of a tree at once, whenever that is asked for. Without this, such a file is held in memory. */
  readText?(): string;
  /** Its place is taken by a link, which leads to a file that has another name as well, or was not followed. */
  link?: "alias" | "closed";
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

/** A file of a state tree, a pillar or a configuration. Its text is never searched for errors. */
export interface TreeFile {
  /** As the user would open it, with forward slashes. */
  path: string;
  /** The start of its path that names the folder or archive that was given. Absent for a file that came alone. */
  folder?: string;
  isConfig?: boolean;
  /** It is a link that was not followed, or a folder that could not be listed, so more files may lie behind it. */
  isClosed?: boolean;
  /** Gives nothing for a file that cannot be read, or is too large to be one that somebody wrote. */
  read(): string;
}
