import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Chunks } from "../../intake/chunks.js";
import { reasonOf, UserError } from "../errors.js";
import type { Log } from "../log.js";
import type { Feed } from "./feed.js";

const POLL_MS = 100;
const CHUNK = 1 << 20;
const TAIL = 64;

/** One file under the followed name, and how far it has been read. */
class OpenFile {
  private position = 0;
  private tail: Buffer = Buffer.alloc(0);

  constructor(readonly descriptor: number) {}

  /** A file that was emptied may have grown past the old position by now, so its size does not tell. */
  get wasTruncated(): boolean {
    const found = Buffer.alloc(this.tail.length);
    return (
      readSync(this.descriptor, found, 0, found.length, this.position - found.length) < found.length ||
      !found.equals(this.tail)
    );
  }

  get endsInMidLine(): boolean {
    return this.tail.length > 0 && this.tail.at(-1) !== 10;
  }

  read(buffer: Buffer): Buffer {
    const chunk = buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, this.position));
    this.position += chunk.length;
    this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL)]).subarray(-TAIL);
    return chunk;
  }
}

async function* follow(path: string, log: Log, signal: AbortSignal): Chunks {
  const buffer = Buffer.allocUnsafeSlow(CHUNK);
  let file = new OpenFile(openSync(path, "r"));
  try {
    while (!signal.aborted) {
      const named = statSync(path, { throwIfNoEntry: false });
      // Until the new file has something in it, the writer may still be at the old one.
      const isRotated = named !== undefined && named.size > 0 && named.ino !== fstatSync(file.descriptor).ino;
      const isTruncated = file.wasTruncated;
      const chunk = isTruncated ? undefined : file.read(buffer);
      if (chunk?.length) {
        yield chunk;
        await nextTurn();
      } else if (isRotated || isTruncated) {
        if (file.endsInMidLine) yield Buffer.from("\n");
        log.write("info", `${path} was ${isRotated ? "rotated" : "truncated"}, and is read from its start`);
        const descriptor = isRotated ? openSync(path, "r") : file.descriptor;
        if (isRotated) closeSync(file.descriptor);
        file = new OpenFile(descriptor);
      } else await sleep(POLL_MS);
    }
  } finally {
    closeSync(file.descriptor);
  }
}

/** Reads a file from its start and goes on as it grows, through rotation and truncation. */
export function followFeed(path: string, log: Log): Feed {
  try {
    if (!statSync(path).isFile()) throw new Error("not a regular file");
    closeSync(openSync(path, "r"));
  } catch (error) {
    throw new UserError(`${path}: ${reasonOf(error)}`);
  }
  return { name: path, chunks: (signal) => follow(path, log, signal) };
}
