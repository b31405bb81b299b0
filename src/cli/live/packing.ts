import {
  createReadStream,
  createWriteStream,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { constants } from "node:os";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { codeOf } from "../errors.js";

/** Node 20 has no name for a quota that is used up. */
export const isFull = (error: unknown): boolean =>
  codeOf(error) === "ENOSPC" || (error as NodeJS.ErrnoException | undefined)?.errno === -constants.errno.EDQUOT;

/** Needs no free space, since the packed bytes go over the plain ones. */
async function packInPlace(path: string): Promise<void> {
  const packed = await pipeline(createReadStream(path), createGzip(), buffer);
  if (packed.length >= statSync(path).size) return;
  writeFileSync(path, packed, { flag: "r+" });
  truncateSync(path, packed.length);
  renameSync(path, `${path}.gz`);
}

/** Turns a file into its `.gz`. Where there is room, the plain file goes only once the packed one is whole. */
export async function packFile(path: string): Promise<void> {
  const partial = join(dirname(path), `.${basename(path)}.gz`);
  try {
    await pipeline(createReadStream(path), createGzip(), createWriteStream(partial, { mode: 0o600 }));
    renameSync(partial, `${path}.gz`);
    rmSync(path);
  } catch (error) {
    rmSync(partial, { force: true });
    if (!isFull(error)) throw error;
    await packInPlace(path);
  }
}
