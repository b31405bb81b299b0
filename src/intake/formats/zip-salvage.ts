import { Unzip, type UnzipFile, UnzipInflate } from "fflate";
import type { Chunks } from "../chunks.js";
import type { Entry, Seekable } from "../entry.js";
import { damageTo } from "../faults.js";

const PIECE = 16 * 1024;

/** Reads a zip from its start, where the list of members at its end is lost. */
export async function* membersOfCutZip(file: Seekable): AsyncIterable<Entry> {
  const found: Entry[] = [];
  let offset = 0;
  const unzip = new Unzip((member) => found.push(entryOf(member)));
  unzip.register(UnzipInflate);
  const feed = async (): Promise<boolean> => {
    if (offset >= file.size) return false;
    const start = offset;
    offset += PIECE;
    try {
      unzip.push(await file.readAt(start, Math.min(PIECE, file.size - start)));
    } catch {
      offset = file.size;
    }
    return true;
  };
  const entryOf = (member: UnzipFile): Entry => ({
    path: member.name.endsWith("/") ? "" : member.name,
    async *open(): Chunks {
      const ready: Uint8Array[] = [];
      let state = "open" as "open" | "whole" | "damaged";
      member.ondata = (error, chunk, isLast) => {
        if (state !== "open") return;
        if (!error) ready.push(chunk);
        if (error || isLast) state = error ? "damaged" : "whole";
      };
      try {
        member.start();
        do yield* ready.splice(0);
        while (state === "open" && (await feed()));
        yield* ready.splice(0);
        if (state !== "whole") throw new Error("cut short");
      } catch (error) {
        throw damageTo("zip", error);
      } finally {
        state = "damaged";
      }
    },
  });
  do for (let entry = found.shift(); entry; entry = found.shift()) yield entry;
  while (await feed());
}
