import { on } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { type Scans, Vocabulary } from "../../input/fast/scans.js";
import type { Chunks } from "../../intake/chunks.js";
import { spareTheCompiler } from "../engine.js";
import type { Answer, Request } from "./scan-worker.js";

const LIMITS = "/proc/self/limits";
const CHUNKS_AHEAD = 4;
const CHUNK = 1 << 21;

/** Reads and scans a large file on a second thread, while this one files the events. */
export class ScanThread {
  /** It takes a while to start, and then reads one stream, once. */
  private isReady = false;
  private readonly worker: Worker;

  constructor(private readonly scans: Scans) {
    this.worker = new Worker(SCAN_WORKER_SOURCE, { eval: true, workerData: scans.detail });
    this.worker.once("online", () => {
      this.isReady = true;
    });
    this.worker.on("error", () => {
      this.isReady = false;
    });
  }

  /** Whether it is worth handing over the stream of which this was a chunk. */
  canFollow(chunk: Uint8Array): boolean {
    return this.isReady && this.scans.withEvents.has(chunk.buffer);
  }

  async *read(descriptor: number, start: number, onRead: (position: number) => void): Chunks {
    this.isReady = false;
    spareTheCompiler();
    const lend = (buffers: Request["buffers"], position?: number): void =>
      this.worker.postMessage({ buffers, descriptor, position } satisfies Request, buffers);
    for (let chunk = 0; chunk < CHUNKS_AHEAD; chunk++)
      lend([new ArrayBuffer(CHUNK), new ArrayBuffer(CHUNK)], chunk === 0 ? start : undefined);
    const vocabulary = new Vocabulary();
    let position = start;
    try {
      for await (const [{ buffers, length, scans }] of on(this.worker, "message") as AsyncIterable<[Answer]>) {
        if (length === 0) return;
        const ready = scans.map((scan) => vocabulary.read(scan));
        this.scans.ahead.set(buffers[0], ready);
        position += length;
        onRead(position);
        yield Buffer.from(buffers[0], 0, length);
        lend(buffers);
      }
    } finally {
      await this.close();
    }
  }

  /** Once this is done, the thread no longer uses the descriptor. */
  async close(): Promise<void> {
    await this.worker.terminate();
  }
}

/** Under `ulimit -v`, a thread that finds no address space aborts the whole process. */
const hasAddressLimit = (): boolean =>
  existsSync(LIMITS) && /^Max address space +\d/m.test(readFileSync(LIMITS, "utf8"));

export const threadFor = (scans: Scans | undefined): ScanThread | undefined =>
  scans && availableParallelism() > 1 && !hasAddressLimit() ? new ScanThread(scans) : undefined;
