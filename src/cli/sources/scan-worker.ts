// The second thread. It reads a file's next chunk into the buffers that it is lent, and scans it.
import { readSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { type Detail, type Scanned, sharedScanner } from "../../input/fast/scanner.js";

/**
 * For the chunk's bytes, and for the rows of its scans. They pass between the threads with no copying;
 * shared memory would do too, but V8 copies out of that five times as slowly.
 */
type Buffers = [bytes: ArrayBuffer, rows: ArrayBuffer];

export interface Request {
  buffers: Buffers;
  descriptor: number;
  /** Without it, the chunk follows the last one. */
  position?: number;
}

export interface Answer {
  buffers: Buffers;
  length: number;
  scans: Scanned[];
}

const NEWLINE = 10;
const scanner = sharedScanner();
let nextPosition = 0;

/** Scans for as long as there is room for the rows. The other thread scans what is left. */
function scanAll(bytes: Uint8Array, end: number, room: Int32Array): Scanned[] {
  const scans: Scanned[] = [];
  for (let start = 0, used = 0; scanner && start < end; ) {
    const scan = scanner.scan(bytes, start, end, workerData as Detail);
    const isKept = scan.end > start && used + scan.rows.length <= room.length;
    // One that is of no use must still tell its words.
    if (!isKept) return [...scans, { ...scan, end: start, rows: new Int32Array() }];
    room.set(scan.rows, used);
    scans.push({ ...scan, rows: room.subarray(used, used + scan.rows.length) });
    start = scan.end;
    used += scan.rows.length;
  }
  return scans;
}

function fill({ buffers, descriptor, position = nextPosition }: Request): Answer {
  const bytes = Buffer.from(buffers[0]);
  const size = readSync(descriptor, bytes, 0, bytes.length, position);
  const end = bytes.subarray(0, size).lastIndexOf(NEWLINE) + 1;
  const scans = scanAll(bytes, end, new Int32Array(buffers[1]));
  // A chunk that ends with an event spares the reader from copying the one that would straddle it.
  const length = scans.at(-1)?.end || end || size;
  nextPosition = position + length;
  return { buffers, length, scans };
}

parentPort?.on("message", (request: Request) => parentPort?.postMessage(fill(request), request.buffers));
