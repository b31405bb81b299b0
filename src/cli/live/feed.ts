import { createReadStream, fstatSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import type { Chunks } from "../../intake/chunks.js";

/** An input that may never end. */
export interface Feed {
  name: string;
  /** It ends when the signal is raised. */
  chunks(signal: AbortSignal): Chunks;
}

export async function* untilAborted(stream: Readable, signal: AbortSignal): Chunks {
  try {
    yield* addAbortSignal(signal, stream);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** A terminal or /dev/null, as under systemd, means that nothing is piped in. */
export function stdinKind(): "file" | "pipe" | "nothing" {
  try {
    const stats = fstatSync(0);
    return stats.isFile() ? "file" : stats.isCharacterDevice() ? "nothing" : "pipe";
  } catch {
    return "nothing";
  }
}

export function pipeFeed(name: string, path?: string): Feed {
  return {
    name,
    chunks: (signal) => untilAborted(path === undefined ? process.stdin : createReadStream(path), signal),
  };
}
