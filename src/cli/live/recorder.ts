import {
  accessSync,
  closeSync,
  constants,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { count } from "../../diagnose/phrases.js";
import { GAP_LINE } from "../../input/markers.js";
import { codeOf, reasonOf, UserError } from "../errors.js";
import type { Log } from "../log.js";
import { bytesOf } from "./lines.js";
import { isFull, packFile } from "./packing.js";

const [SMALLEST_FILE, LARGEST_FILE] = [16 * 2 ** 10, 64 * 2 ** 20];
const FILES_PER_CAP = 8;
const RETRY_MS = 1000;
/** Only files with such names are ever compressed or deleted. */
const OWN_FILE = /^events-\d{8}T\d{9}Z-(\d+)\.log(\.gz)?$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Whether another recorder is still writing the file. */
function isAnothers(name: string): boolean {
  const [, pid, isPacked] = OWN_FILE.exec(name) ?? [];
  return !isPacked && Number(pid) !== process.pid && isRunning(Number(pid));
}

/** A pretty-printed event must stay in one file, and only its first line starts at the margin with a tag. */
const startsEvent = (line: string): boolean => !/^[\s}]|^data:/.test(line);

interface OpenFile {
  name: string;
  descriptor: number;
  size: number;
}

/** Keeps the raw capture in a folder. No fault of the disk reaches the analysis. */
export class FlightRecorder {
  private file: OpenFile | undefined;
  /** Events were missed before the next one written: before this run began, or while the disk was full. */
  private hasGap = true;
  private outage: { retryAt: number; lostBefore: number } | undefined;
  private wasFull = false;
  /** What was deleted because the disk was full, and not because of the cap. */
  private readonly deleted = { files: 0, bytes: 0 };
  /** The size at which a file is rotated. */
  private fileSize: number;
  private lastOpened = 0;
  private unpacked = 0;
  private packing: Promise<void> = Promise.resolve();
  private readonly largestFile: number;

  constructor(
    private readonly folder: string,
    private readonly cap: number,
    private readonly log: Log,
  ) {
    this.largestFile = Math.min(LARGEST_FILE, cap / FILES_PER_CAP);
    this.fileSize = this.largestFile;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
    } catch (error) {
      throw new UserError(`--save ${folder}: ${reasonOf(error)}`);
    }
    for (const name of this.ownFiles()) if (!name.endsWith(".gz") && !isAnothers(name)) this.pack(name);
  }

  async save(lines: string[]): Promise<void> {
    for (const line of lines) {
      // Input that comes faster than it can be compressed would pile up past the cap.
      if (this.unpacked > 1) await this.packing;
      if (this.outage && (Date.now() < this.outage.retryAt || !startsEvent(line))) this.log.lost.unsaved++;
      else {
        const error = this.write([line]);
        if (error) await this.recover(line, error);
      }
    }
  }

  async close(): Promise<void> {
    // The folder must not look as if the bus had gone quiet.
    if (this.outage) this.write([]);
    this.rotate();
    await this.packing;
    if (this.deleted.files > 0)
      this.log.write(
        "warn",
        `the full disk cost ${this.folder} its oldest ${count(this.deleted.files, "file")} of events`,
        { bytes: this.deleted.bytes },
      );
  }

  /** Tries the line again in a new file. The newest events matter most, so old ones make room for them. */
  private async recover(line: string, firstError: unknown): Promise<void> {
    if (isFull(firstError) && !this.wasFull) {
      // The disk is the real cap. Smaller files let the oldest go a little at a time.
      this.wasFull = true;
      this.fileSize = SMALLEST_FILE;
      this.fitFileSize();
    }
    this.rotate();
    await this.packing;
    if (isFull(firstError)) this.deleteOldest(false);
    let error = this.write([line]);
    while (isFull(error)) {
      this.rotate();
      if (!this.deleteOldest(true)) break;
      error = this.write([line]);
    }
    if (!error) return;
    this.rotate();
    if (!this.outage) this.log.write("warn", `cannot save to ${this.folder}: ${reasonOf(error)}; the analysis goes on`);
    this.outage = { retryAt: Date.now() + RETRY_MS, lostBefore: this.outage?.lostBefore ?? this.log.lost.unsaved };
    this.hasGap = true;
    this.log.lost.unsaved++;
  }

  /** Writes the lines whole or not at all, and gives the error if there was one. */
  private write(lines: string[]): unknown {
    if (this.file && this.file.size >= this.fileSize && lines.every(startsEvent)) this.rotate();
    try {
      this.file ??= this.open();
      const bytes = bytesOf(this.hasGap ? [GAP_LINE, ...lines] : lines);
      writeFileSync(this.file.descriptor, bytes);
      this.file.size += bytes.length;
    } catch (error) {
      const { file } = this;
      if (file) this.attempt(() => ftruncateSync(file.descriptor, file.size));
      return error;
    }
    if (this.outage)
      this.log.write("warn", `saving to ${this.folder} works again; the capture has a gap`, {
        lines: this.log.lost.unsaved - this.outage.lostBefore,
      });
    [this.hasGap, this.outage] = [false, undefined];
    return undefined;
  }

  private open(): OpenFile {
    this.lastOpened = Math.max(Date.now(), this.lastOpened + 1);
    const name = `events-${new Date(this.lastOpened).toISOString().replace(/[-:.]/g, "")}-${process.pid}.log`;
    return { name, descriptor: openSync(join(this.folder, name), "wx", 0o600), size: 0 };
  }

  private rotate(): void {
    const { file } = this;
    if (!file) return;
    this.file = undefined;
    this.attempt(() => closeSync(file.descriptor));
    if (file.size > 0) this.pack(file.name);
    else this.attempt(() => rmSync(join(this.folder, file.name)));
  }

  private pack(name: string): void {
    const path = join(this.folder, name);
    this.unpacked++;
    this.packing = this.packing.then(async () => {
      await packFile(path).catch((error: unknown) =>
        this.log.write("info", `${path} stays uncompressed: ${reasonOf(error)}`),
      );
      this.unpacked--;
      this.attempt(() => this.enforceCap());
      if (this.wasFull) this.fitFileSize();
    });
  }

  private enforceCap(): void {
    const packed = this.ownFiles().filter(
      (name) => name !== this.file?.name && (name.endsWith(".gz") || (this.outage && !isAnothers(name))),
    );
    let room = this.cap - 2 * this.largestFile;
    for (const [age, name] of packed.reverse().entries()) {
      room -= this.sizeOf(name);
      if (room < 0 && age > 0) rmSync(join(this.folder, name));
    }
  }

  /** Files grow again with what the folder is seen to hold. */
  private fitFileSize(): void {
    const held = this.attempt(() => this.ownFiles().reduce((sum, name) => sum + this.sizeOf(name), 0)) ?? 0;
    this.fileSize = Math.min(this.largestFile, Math.max(this.fileSize, held / FILES_PER_CAP));
  }

  /** Makes room for a whole file, since less would only give ever smaller ones. Says whether anything went. */
  private deleteOldest(mayTakeLast: boolean): boolean {
    let freed = 0;
    this.attempt(() => {
      const names = this.ownFiles().filter((name) => !isAnothers(name));
      for (const name of names) {
        const size = this.sizeOf(name);
        // If a small last file is all that is left, something else fills the disk, and would take that room too.
        const isSpared = name === names.at(-1) && (!mayTakeLast || size <= this.fileSize);
        if (isSpared || freed >= this.fileSize) break;
        rmSync(join(this.folder, name));
        freed += size;
        this.noteDeleted(size);
      }
    });
    return freed > 0;
  }

  private noteDeleted(bytes: number): void {
    if (this.deleted.files++ === 0)
      this.log.write(
        "warn",
        `the disk is too full for --save-size, so the oldest events in ${this.folder} are being deleted to make room`,
      );
    this.deleted.bytes += bytes;
  }

  private sizeOf(name: string): number {
    return statSync(join(this.folder, name)).size;
  }

  private ownFiles(): string[] {
    return readdirSync(this.folder)
      .filter((name) => OWN_FILE.test(name))
      .sort();
  }

  private attempt<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.log.write("debug", `in ${this.folder}: ${reasonOf(error)}`);
      return undefined;
    }
  }
}
