import { SCANNER } from "./compiled.js";
import { INPUT, INPUT_SIZE, MEMORY_SIZE, ROWS, WORDS } from "./layout.js";

interface Exports {
  scan(start: number, end: number): number;
  setDetail(level: number, slowestKept: number): void;
  rowsEnd: WebAssembly.Global;
  wordCount: WebAssembly.Global;
  generation: WebAssembly.Global;
}

/** Which states a view needs: one of `FAILURES`, `CHANGES` and `TIMES`, and for the last how many of the slowest. */
export interface Detail {
  level: number;
  slowestKept: number;
}

/** What the scanner found from `start`, which has the address `INPUT` in the rows, up to `end`. */
export interface Scanned {
  start: number;
  /** It is `start` where the first event goes on past the last line. */
  end: number;
  rows: Int32Array;
  /** The words that are new. They are numbered on from the last, or from 1 if it has forgotten the others. */
  newWords: string[];
  hasForgotten: boolean;
}

const NEWLINE = 10;
const PAGE = 65536;
/** The input is copied in by windows that fit the processor's cache. */
const WINDOW = 1 << 18;

/** The WebAssembly of `assembly/`. It keeps nothing between calls but its words. */
export class Scanner {
  private readonly exports: Exports;
  private readonly bytes: Uint8Array;
  private readonly ints: Int32Array;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private generation = 0;
  private wordCount = 1;

  constructor() {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(MEMORY_SIZE / PAGE) });
    const code = Uint8Array.from(atob(SCANNER), (char) => char.charCodeAt(0));
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } })
      .exports as unknown as Exports;
    this.bytes = new Uint8Array(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
  }

  /** Scans the first of these lines. `end` is just past a newline. The rows hold until the next call. */
  scan(bytes: Uint8Array, start: number, end: number, { level, slowestKept }: Detail): Scanned {
    const { exports } = this;
    exports.setDetail(level, slowestKept);
    let stop = start;
    for (let size = WINDOW, isAll = false; stop === start && !isAll; size *= 2) {
      isAll = start + size >= end;
      const length = Math.max(0, bytes.lastIndexOf(NEWLINE, Math.min(end, start + size) - 1) + 1 - start);
      this.bytes.set(bytes.subarray(start, start + length), INPUT);
      this.bytes.fill(0, INPUT + length, INPUT + length + 64);
      stop = start + exports.scan(INPUT, INPUT + length) - INPUT;
      if (stop === start && size >= INPUT_SIZE) stop = bytes.indexOf(NEWLINE, start) + 1;
    }
    const rows = this.ints.subarray(ROWS / 4, exports.rowsEnd.value / 4);
    const hasForgotten = exports.generation.value !== this.generation;
    this.generation = exports.generation.value;
    if (hasForgotten) this.wordCount = 1;
    return { start, end: stop, rows, newWords: this.newWords(), hasForgotten };
  }

  private newWords(): string[] {
    const { bytes, ints } = this;
    const words: string[] = [];
    for (const count = this.exports.wordCount.value; this.wordCount < count; this.wordCount++) {
      const start = ints[WORDS / 4 + this.wordCount] as number;
      words.push(this.decoder.decode(bytes.subarray(start, start + (ints[start / 4 - 1] as number))));
    }
    return words;
  }
}

let shared: Scanner | null | undefined;

/** One for all analyses. Nothing where WebAssembly is forbidden or gets no memory: the plain parser then reads all. */
export function sharedScanner(): Scanner | undefined {
  try {
    if (shared === undefined) shared = new Scanner();
  } catch {
    shared = null;
  }
  return shared ?? undefined;
}
