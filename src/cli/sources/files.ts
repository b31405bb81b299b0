import { closeSync, openSync, read, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { ByteReader } from "../../input/byte-reader.js";
import { type Chunks, decompressed } from "../../input/decompress.js";
import type { Reading } from "../../input/reading.js";
import { parseStamp } from "../../salt/time.js";
import { compareText } from "../../salt/values.js";
import { reasonOf, UserError } from "../errors.js";
import { Progress } from "../progress.js";
import { gunzip } from "./gunzip.js";
import { findJobCache } from "./job-cache.js";

export const STDIN_NAME = "(standard input)";

export interface InputFile {
  name: string;
  /** A path, or the descriptor of a file that was redirected in. */
  from: string | number;
  size: number;
}

export interface Places {
  files: InputFile[];
  jobCaches: string[];
  /** Named pipes, as from the shell's `<(...)`, which can be read only once and may never end. */
  pipes: string[];
}

const readInto = promisify(read);
const CHUNK = 1 << 22;
/** Files that overlap in time advance in small steps, so that a repeat comes soon after its original. */
const MERGE_CHUNK = 1 << 16;

/** Finds the files that the arguments name. What cannot be read inside a folder is told, and the rest is read. */
export function findPlaces(paths: string[], reading: Reading): Places {
  const places: Places = { files: [], jobCaches: [], pipes: [] };
  const visited = new Set<string>();
  const visit = (path: string, isNamed: boolean): void => {
    try {
      const stats = statSync(path);
      if (stats.isFile()) {
        closeSync(openSync(path, "r"));
        places.files.push({ name: path, from: path, size: stats.size });
      } else if (!stats.isDirectory()) {
        if (isNamed) places.pipes.push(path);
      } else if (!visited.has(realpathSync(path))) {
        visited.add(realpathSync(path));
        const jobCache = findJobCache(path);
        if (jobCache) places.jobCaches.push(jobCache);
        else for (const name of readdirSync(path).sort()) if (!name.startsWith(".")) visit(join(path, name), false);
      }
    } catch (error) {
      if (isNamed) throw new UserError(`${path}: ${reasonOf(error)}`);
      reading.complain({ file: path, line: null, message: reasonOf(error) });
    }
  };
  for (const path of paths) visit(path, true);
  return places;
}

/** Fills two buffers in turn, one while the other is being read. */
async function* chunksOf({ from, size }: InputFile, chunkSize: number, progress?: Progress): Chunks {
  const descriptor = typeof from === "number" ? from : openSync(from, "r");
  let [buffer, spare] = [0, 1].map(() => Buffer.allocUnsafeSlow(Math.min(chunkSize, size + 4096))) as [Buffer, Buffer];
  let filling = readInto(descriptor, buffer, 0, buffer.length, null);
  try {
    for (let kept = 0, isOver = false; !isOver; [buffer, spare] = [spare, buffer]) {
      const { bytesRead } = await filling;
      isOver = bytesRead === 0;
      progress?.advance(bytesRead);
      const filled = buffer.subarray(0, kept + bytesRead);
      // A chunk that ends with a line spares the reader from copying the line that would straddle it.
      const end = (!isOver && filled.lastIndexOf(10) + 1) || filled.length;
      kept = filled.copy(spare, 0, end);
      if (!isOver) filling = readInto(descriptor, spare, kept, spare.length - kept, null);
      if (end > 0) yield filled.subarray(0, end);
    }
  } finally {
    await filling.catch(() => {});
    if (typeof from === "string") closeSync(descriptor);
  }
}

/** The first time that the file shows, by which it takes its turn. One that shows none goes first. */
async function firstTimeOf(file: InputFile): Promise<number> {
  try {
    for await (const chunk of typeof file.from === "string" ? decompressed(chunksOf(file, MERGE_CHUNK), gunzip) : []) {
      const text = Buffer.from(chunk.subarray(0, MERGE_CHUNK)).toString("latin1").replaceAll("\0", "");
      return (
        parseStamp(
          (/_stamp['"]: ?u?['"]([\dT:.-]{19,26})/.exec(text) ?? /^(\d{4}-\d\d-\d\d[ T][\d:]{8})/m.exec(text))?.[1],
        ) ?? 0
      );
    }
  } catch {
    // The fault is told when the file is read.
  }
  return 0;
}

interface Turn {
  reader: ByteReader;
  chunks: AsyncIterator<Uint8Array>;
  time: number;
}

/** Reads files side by side, always from the one that is furthest behind. `afterChunk` may hold the reading back. */
export async function readFiles(files: InputFile[], reading: Reading, afterChunk?: () => Promise<void>): Promise<void> {
  const progress = new Progress(files.reduce((sum, { size }) => sum + size, 0));
  const turns: Turn[] = [];
  // The order in which they were named must not decide which of two equal lines is cited.
  for (const file of files.toSorted((a, b) => compareText(a.name, b.name))) {
    const chunks = decompressed(chunksOf(file, files.length > 1 ? MERGE_CHUNK : CHUNK, progress), gunzip)[
      Symbol.asyncIterator
    ]();
    turns.push({ reader: reading.open(file.name), chunks, time: files.length > 1 ? await firstTimeOf(file) : 0 });
  }

  turns.sort((a, b) => a.time - b.time);
  for (let turn = turns.shift(); turn; turn = turns.shift()) {
    const { reader } = turn;
    const next = await turn.chunks.next().catch((error: unknown) => reader.source.complain(null, reasonOf(error)));
    if (!next || next.done) reader.end();
    else {
      reader.write(next.value);
      const time = Math.max(turn.time, reader.source.latest);
      const later = turns.findIndex((other) => other.time > time);
      turns.splice(later < 0 ? turns.length : later, 0, { ...turn, time });
    }
    await afterChunk?.();
  }
  progress.end();
}
