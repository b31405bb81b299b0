import { randomUUID } from "node:crypto";
import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { reasonOf, UserError } from "./errors.js";

function writeAndRename(path: string, text: string, mode: number | undefined): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/stdout, holds nothing to lose and must not be replaced.
  if (old && !old.isFile()) {
    writeFileSync(path, text);
    return;
  }
  const target = old ? realpathSync(path) : path;
  const partial = join(dirname(target), `.saltscope-${randomUUID()}`);
  try {
    writeFileSync(partial, text, { flag: "wx", mode: old?.mode ?? mode, flush: true });
    if (old) chmodSync(partial, old.mode);
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}

/**
 * Writes a file whole, or leaves it as it was. `mode` is for a new file; an old one keeps its own.
 * write-file-atomic is not used, since its synchronous form takes a short write, as on a full disk, for a whole one.
 */
export function replaceFile(path: string, text: string, mode?: number): void {
  try {
    writeAndRename(path, text, mode);
  } catch (error) {
    throw new UserError(`${path}: ${reasonOf(error)}; the file was left as it was`);
  }
}
