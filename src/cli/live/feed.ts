import { createReadStream, fstatSync } from "node:fs";
import { addAbortSignal, type Readable } from "node:stream";
import type { Chunks } from "../../intake/chunks.js";
import { stdout } from "../stdout.js";

export const LISTENER_NAME = "salt-run state.event";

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

/** For a command that only prints: an endless input ends when standard output closes. */
export function endingWithOutput({ name, chunks }: Feed): Feed {
  return {
    name,
    async *chunks(signal) {
      const ending = new AbortController();
      for (const cause of [signal, stdout.closed]) cause.addEventListener("abort", () => ending.abort());
      if (!signal.aborted && !stdout.closed.aborted) yield* chunks(ending.signal);
      // The rest of the input may hold a failure, so the exit status must not say that all is well.
      if (stdout.closed.aborted && !signal.aborted) stdout.fault ??= "it was closed before the input ended";
    },
  };
}
