import { closeSync, openSync, read, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { promisify } from "node:util";
import type { Reading } from "../../input/reading.js";
import type { Chunks } from "../../intake/chunks.js";
import type { Attachment } from "../../intake/entry.js";
import { Unreadable } from "../../intake/faults.js";
import { roleOf } from "../../intake/roles.js";
import { reasonOf } from "../errors.js";
import type { Progress } from "../progress.js";
import { findJobCache } from "./job-cache.js";

export const STDIN_NAME = "(standard input)";

export interface InputFile {
  name: string;
  /** A path, or the descriptor of a file that was redirected in. */
  from: string | number;
  size: number;
  modifiedAt?: number;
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

const pathIn = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, "/");

/** Finds the files that the arguments name. What cannot be read is told, and the rest is read. */
export function findPlaces(paths: string[], reading: Reading): Places {
  const places: Places = { files: [], jobCaches: [], pipes: [], missing: [] };
  const visited = new Set<string>();
  const visit = (path: string, folder?: string): void => {
    const isNamed = folder === undefined;
    try {
      const stats = statSync(path);
      if (stats.isFile()) {
        if (isNamed) closeSync(openSync(path, "r"));
        else if (roleOf(path, pathIn(folder, path)) === "clutter") return;
        places.files.push({
          name: path,
          from: path,
          size: stats.size,
          modifiedAt: Math.round(stats.mtimeMs * 1000),
          folder,
        });
      } else if (!stats.isDirectory()) {
        if (isNamed) places.pipes.push(path);
      } else if (!visited.has(realpathSync(path))) {
        visited.add(realpathSync(path));
        const jobCache = findJobCache(path);
        if (jobCache) places.jobCaches.push(jobCache);
        else if (isNamed || roleOf(path, `${pathIn(folder, path)}/`) !== "clutter")
          for (const name of readdirSync(path).sort()) visit(join(path, name), folder ?? path);
      }
    } catch (error) {
      if (isNamed) places.missing.push(path);
      // A bundle's links point at files of the host that it came from.
      if (isNamed || !["system", "clutter", "hidden"].includes(roleOf(path, pathIn(folder, path))))
        reading.giveUp(path, reasonOf(error));
    }
  };
  for (const path of paths) visit(path);
  return places;
}

/** Fills two buffers in turn, one while the other is being read. */
async function* chunksOf({ from, size }: InputFile, chunkSize: number, onRead: (position: number) => void): Chunks {
  const descriptor = typeof from === "number" ? from : openSync(from, "r");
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

export function attachmentsOf(files: InputFile[], progress: Progress): Attachment[] {
  return files.map((file) => {
    const { name, size, modifiedAt, folder } = file;
    let furthest = 0;
    const onRead = (position: number): void => {
      progress.advance(Math.max(0, position - furthest));
      furthest = Math.max(furthest, position);
    };
    return {
      name,
      path: folder === undefined ? name : pathIn(folder, name),
      folder,
      modifiedAt,
      seekable: { size, readAt: async (offset, length) => readAt(file, offset, length) },
      async *open() {
        try {
          yield* chunksOf(file, files.length > 1 ? SMALL_CHUNK : CHUNK, onRead);
        } catch (cause) {
          throw new Unreadable(reasonOf(cause), { cause });
        }
      },
    };
  });
}
