import {
  accessSync,
  closeSync,
  constants,
  createReadStream,
  createWriteStream,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { GAP_LINE } from "../../input/markers.js";
import { codeOf, reasonOf, UserError } from "../errors.js";
import type { Log } from "../log.js";
import { bytesOf } from "./lines.js";

const LARGEST_FILE = 64 * 2 ** 20;
const FILES_PER_CAP = 8;
const RETRY_MS = 5000;
/** Only files with such names are ever compressed or deleted. */
const OWN_FILE = /^events-\d{8}T\d{9}Z-(\d+)\.log(\.gz)?$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Keeps the raw capture in a folder. No fault of the disk reaches the analysis. */
export class FlightRecorder {
  private file: { name: string; descriptor: number; size: number } | undefined;
  /** Events were missed before the next one written: before this run began, or while the disk was full. */
  private hasGap = true;
  private retryAt = 0;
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
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
    } catch (error) {
      throw new UserError(`--save ${folder}: ${reasonOf(error)}`);
    }
    for (const name of this.ownFiles()) {
      const [, pid, isPacked] = OWN_FILE.exec(name) ?? [];
      if (!isPacked && (Number(pid) === process.pid || !isRunning(Number(pid)))) this.pack(name);
    }
  }

  async save(lines: string[]): Promise<void> {
    for (const line of lines) {
      // Input that comes faster than it can be compressed would pile up past the cap.
      if (this.unpacked > 1) await this.packing;
      this.record(line);
    }
  }

  close(): Promise<void> {
    this.rotate();
    return this.packing;
  }

  private record(line: string): void {
    if (!this.file && Date.now() < this.retryAt) return;
    try {
      this.write(line);
    } catch (error) {
      this.rotate();
      // The newest events matter most, so old ones make room for them.
      if (codeOf(error) === "ENOSPC" && this.deleteOldest()) {
        this.record(line);
        return;
      }
      if (this.retryAt === 0)
        this.log.write("warn", `cannot save to ${this.folder}: ${reasonOf(error)}; the analysis goes on`);
      this.hasGap = true;
      this.retryAt = Date.now() + RETRY_MS;
    }
  }

  private write(line: string): void {
    // A pretty-printed event must stay in one file, and only its first line starts at the margin with a tag.
    if (this.file && this.file.size >= this.largestFile && !/^[\s}]|^data:/.test(line)) this.rotate();
    if (!this.file) {
      this.lastOpened = Math.max(Date.now(), this.lastOpened + 1);
      const name = `events-${new Date(this.lastOpened).toISOString().replace(/[-:.]/g, "")}-${process.pid}.log`;
      this.file = { name, descriptor: openSync(join(this.folder, name), "wx", 0o600), size: 0 };
    }
    const bytes = bytesOf(this.hasGap ? [GAP_LINE, line] : [line]);
    writeFileSync(this.file.descriptor, bytes);
    this.file.size += bytes.length;
    [this.hasGap, this.retryAt] = [false, 0];
  }

  private rotate(): void {
    const { file } = this;
    if (!file) return;
    this.file = undefined;
    this.attempt(() => closeSync(file.descriptor));
    if (file.size > 0) this.pack(file.name);
    else this.attempt(() => rmSync(join(this.folder, file.name)));
  }

  /** The plain file goes only once the packed one is whole, so a kill leaves one or both. */
  private pack(name: string): void {
    const [plain, partial] = [join(this.folder, name), join(this.folder, `.${name}.gz`)];
    this.unpacked++;
    this.packing = this.packing.then(async () => {
      try {
        await pipeline(createReadStream(plain), createGzip(), createWriteStream(partial, { mode: 0o600 }));
        renameSync(partial, `${plain}.gz`);
        rmSync(plain);
      } catch (error) {
        this.attempt(() => rmSync(partial, { force: true }));
        this.log.write("info", `${plain} stays uncompressed: ${reasonOf(error)}`);
      }
      this.unpacked--;
      this.attempt(() => this.enforceCap());
    });
  }

  private enforceCap(): void {
    const packed = this.ownFiles().filter(
      (name) => name !== this.file?.name && (name.endsWith(".gz") || this.retryAt > 0),
    );
    let room = this.cap - 2 * this.largestFile;
    for (const [age, name] of packed.reverse().entries()) {
      room -= statSync(join(this.folder, name)).size;
      if (room < 0 && age > 0) rmSync(join(this.folder, name));
    }
  }

  private deleteOldest(): boolean {
    const oldest = this.attempt(() => this.ownFiles().slice(0, -1)[0]);
    return oldest !== undefined && this.attempt(() => rmSync(join(this.folder, oldest)) ?? true) === true;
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
