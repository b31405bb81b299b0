import { type FastAnswers, fastAnswersOf } from "../../salt/fast-answers.js";
import { hashText, intern } from "../../salt/values.js";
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

/** By a word's number: its text, its `hashText`, whether it can be an id, and its meaning as a function. The lists only grow. */
export interface Words {
  texts: string[];
  hashes: number[];
  isName: boolean[];
  answers: FastAnswers[];
}

/** What the scanner found from `start`, which has the address `INPUT` in the rows, up to `end`. */
export interface Scan {
  start: number;
  /** It is `start` where the first event goes on past the last line. */
  end: number;
  rows: Int32Array;
  words: Words;
}

const NEWLINE = 10;
const PAGE = 65536;
/** The input is copied in by windows that fit the processor's cache. */
const WINDOW = 1 << 18;
/** An id that reads the same in a tag and in JSON. */
const NAME = /^[\w.@-]+$/;

const noWords = (): Words => ({ texts: [""], hashes: [0], isName: [false], answers: [fastAnswersOf("")] });

/** The WebAssembly of `assembly/`. It keeps nothing between calls but its words. */
export class Scanner {
  private readonly exports: Exports;
  private readonly bytes: Uint8Array;
  private readonly ints: Int32Array;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private generation = 0;
  private words = noWords();

  constructor() {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(MEMORY_SIZE / PAGE) });
    const code = Uint8Array.from(atob(SCANNER), (char) => char.charCodeAt(0));
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } })
      .exports as unknown as Exports;
    this.bytes = new Uint8Array(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
  }

  /** Scans the first of these lines. `end` is just past a newline. The rows hold until the next call. */
  scan(bytes: Uint8Array, start: number, end: number, { level, slowestKept }: Detail): Scan {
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
    return {
      start,
      end: stop,
      rows: this.ints.subarray(ROWS / 4, exports.rowsEnd.value / 4),
      words: this.learnWords(),
    };
  }

  private learnWords(): Words {
    const { exports, ints } = this;
    if (exports.generation.value !== this.generation) this.words = noWords();
    this.generation = exports.generation.value;
    const { words } = this;
    for (let word = words.texts.length, count = exports.wordCount.value; word < count; word++) {
      const start = ints[WORDS / 4 + word] as number;
      const text = this.decoder.decode(this.bytes.subarray(start, start + (ints[start / 4 - 1] as number)));
      words.texts.push(intern(text));
      words.hashes.push(hashText(text));
      words.isName.push(NAME.test(text));
      words.answers.push(fastAnswersOf(text));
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
