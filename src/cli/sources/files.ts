import { closeSync, fstatSync, openSync, read, readSync, type Stats, statSync } from "node:fs";
import { promisify } from "node:util";
import type { Reading } from "../../input/reading.js";
import type { Chunks } from "../../intake/chunks.js";
import type { Attachment, Seekable } from "../../intake/entry.js";
import { Unreadable } from "../../intake/faults.js";
import { roleOf } from "../../intake/roles.js";
import { reasonOf } from "../errors.js";
import type { Progress } from "../progress.js";
import { filesUnder, readTreeFile } from "./folders.js";
import { findJobCache } from "./job-cache.js";
import type { ScanThread } from "./scan-thread.js";

export const STDIN_NAME = "(standard input)";

export interface InputFile {
  name: string;
  /** A path, or the descriptor of a file that was redirected in. */
  from: string | number;
  /** Its path inside `folder`, or else its name. */
  path: string;
  link?: Attachment["link"];
  /** The named folder in which it was found. */
  folder?: string;
}

export interface Places {
  files: InputFile[];
  jobCaches: string[];
  /** Named pipes, as from the shell's `<(...)`, which can be read only once and may never end. */
  pipes: string[];
  /** Named paths that are not there, or may not be opened. */
  missing: string[];
}

const readInto = promisify(read);
const CHUNK = 1 << 22;
/** For files that may be open side by side. */
const SMALL_CHUNK = 1 << 18;

/** Finds the files that the arguments name. What cannot be read is told, and the rest is read. */
export function findPlaces(paths: string[], reading: Reading): Places {
  const places: Places = { files: [], jobCaches: [], pipes: [], missing: [] };
  const folders: string[] = [];
  for (const path of paths) {
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) folders.push(path);
      else if (!stats.isFile()) places.pipes.push(path);
      else {
        closeSync(openSync(path, "r"));
        places.files.push({ name: path, path, from: path });
      }
    } catch (error) {
      places.missing.push(path);
      reading.giveUp(path, reasonOf(error));
    }
  }
  const takesJobCache = (path: string, names: string[]): boolean => {
    const jobCache = names.some((name) => /^(?:jobs|jid|loads|[0-9a-f]{2})$/.test(name))
      ? findJobCache(path)
      : undefined;
    if (jobCache) places.jobCaches.push(jobCache);
    return jobCache !== undefined;
  };
  for (const { name, path, folder, link, error } of filesUnder(folders, takesJobCache)) {
    if (!error) places.files.push({ name, path, from: name, folder, link });
    else if (path === "") places.missing.push(name);
    // A bundle's links point at files of the host that it came from.
    if (error && !["system", "clutter", "hidden", "tree"].includes(roleOf(name, path)))
      reading.giveUp(name, reasonOf(error));
  }
  return places;
}

export function statsOf({ from }: InputFile): Stats | undefined {
  try {
    return typeof from === "number" ? fstatSync(from) : statSync(from);
  } catch {
    // Whoever opens the file tells why it cannot be read.
    return undefined;
  }
}

/** Fills two buffers in turn, one while the other is being read. */
async function* chunksOf(
  { from }: InputFile,
  chunkSize: number,
  onRead: (position: number) => void,
  thread?: ScanThread,
): Chunks {
  const descriptor = typeof from === "number" ? from : openSync(from, "r");
  const { size } = fstatSync(descriptor);
  let [buffer, spare] = [0, 1].map(() => Buffer.allocUnsafeSlow(Math.min(chunkSize, size + 4096))) as [Buffer, Buffer];
  let position = 0;
  let filling = readInto(descriptor, buffer, 0, buffer.length, position);
  try {
    for (let kept = 0, isOver = false; !isOver; [buffer, spare] = [spare, buffer]) {
      const { bytesRead } = await filling;
      isOver = bytesRead === 0;
      position += bytesRead;
      onRead(position);
      const filled = buffer.subarray(0, kept + bytesRead);
      // A chunk that ends with a line spares the reader from copying the line that would straddle it.
      const end = (!isOver && filled.lastIndexOf(10) + 1) || filled.length;
      kept = filled.copy(spare, 0, end);
      if (!isOver) filling = readInto(descriptor, spare, kept, spare.length - kept, position);
      if (end > 0) yield filled.subarray(0, end);
      if (!isOver && thread?.canFollow(filled)) return yield* thread.read(descriptor, position - kept, onRead);
    }
  } finally {
    await filling.catch(() => {});
    if (typeof from === "string") closeSync(descriptor);
  }
}

function readAt({ from }: InputFile, offset: number, length: number): Uint8Array {
  const descriptor = typeof from === "number" ? from : openSync(from, "r");
  try {
    const bytes = new Uint8Array(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } finally {
    if (typeof from === "string") closeSync(descriptor);
  }
}

export function attachmentsOf(files: InputFile[], progress: Progress, thread?: ScanThread): Attachment[] {
  return files.map((file) => {
    const { name, path, folder, link } = file;
    let furthest = 0;
    const onRead = (position: number): void => {
      progress.advance(Math.max(0, position - furthest));
      furthest = Math.max(furthest, position);
    };
    return {
      name,
      path,
      folder,
      link,
      // Most files of a tree are never opened, and asking for each one's size would take longer than listing them.
      get modifiedAt() {
        return Math.round((statsOf(file)?.mtimeMs ?? 0) * 1000);
      },
      get seekable(): Seekable {
        return { size: statsOf(file)?.size ?? 0, readAt: async (offset, length) => readAt(file, offset, length) };
      },
      readText: () => (link === "closed" ? "" : readTreeFile(name)),
      async *open() {
        try {
          yield* chunksOf(file, files.length > 1 ? SMALL_CHUNK : CHUNK, onRead, thread);
        } catch (cause) {
          throw new Unreadable(reasonOf(cause), { cause });
        }
      },
    };
  });
}
