import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reasonOf, UserError } from "./errors.js";

const BATCH = 1 << 18;
/** A ticket or a short capture never touches the disk. */
const BATCHES_IN_MEMORY = 16;

/** Holds plain data in order until the input ends: the first few megabytes in memory, the rest in a nameless file. */
export class Spool<T> {
  private pending: string[] = [];
  private pendingLength = 0;
  private readonly held: Buffer[] = [];
  private readonly writtenSizes: number[] = [];
  private file: number | undefined;

  add(item: T): void {
    const json = JSON.stringify(item);
    this.pending.push(json);
    this.pendingLength += json.length;
    if (this.pendingLength >= BATCH) this.endBatch();
  }

  *drain(): Generator<T> {
    this.endBatch();
    for (const batch of this.held.splice(0)) yield* JSON.parse(batch.toString()) as T[];
    if (this.file === undefined) return;
    let position = 0;
    for (const size of this.writtenSizes) {
      const batch = Buffer.allocUnsafe(size);
      position += readSync(this.file, batch, 0, size, position);
      yield* JSON.parse(batch.toString()) as T[];
    }
    closeSync(this.file);
  }

  private endBatch(): void {
    const batch = Buffer.from(`[${this.pending.join(",")}]`);
    [this.pending, this.pendingLength] = [[], 0];
    if (this.held.length < BATCHES_IN_MEMORY) {
      this.held.push(batch);
      return;
    }
    try {
      this.file ??= openNameless();
      writeFileSync(this.file, batch);
      this.writtenSizes.push(batch.length);
    } catch (error) {
      throw new UserError(
        `cannot hold the capture in ${tmpdir()}: ${reasonOf(error)}; set TMPDIR to a folder with room`,
      );
    }
  }
}

/** The file loses its name at once, so nothing is left behind however the process ends. */
function openNameless(): number {
  const folder = mkdtempSync(join(tmpdir(), "saltscope-"));
  const file = openSync(join(folder, "spool"), "wx+", 0o600);
  rmSync(folder, { recursive: true, force: true });
  return file;
}
