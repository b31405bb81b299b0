import { hashText, intern } from "../../salt/values.js";
import { SCANNER } from "./compiled.js";
import {
  FIELDS,
  GENERATION,
  INPUT,
  INPUT_SIZE,
  LAST_WORD,
  MEMORY_SIZE,
  MOST_WORDS,
  NAMES,
  RECORD_AT,
  WORDS,
} from "./layout.js";

interface Exports {
  scan(start: number, end: number): number;
  readNames(start: number): number;
  setDetail(level: number): void;
}

const NEWLINE = 10;
const PAGE = 65536;
/** The input is copied in by windows that fit the processor's cache. */
const WINDOW = 1 << 18;
/** An id that reads the same in a tag and in JSON. */
const NAME = /^[\w.@-]+$/;

/** The WebAssembly of `assembly/`. It keeps nothing between calls but its words, so all analyses share one. */
export class Scanner {
  readonly exports: Exports;
  /** The fields of the event that was scanned last. */
  readonly record: Int32Array;
  readonly bytes: Uint8Array;
  readonly ints: Int32Array;
  readonly doubles: Float64Array;
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  /** By a word's number, once `learn` has been called: its text, its `hashText`, and whether it can be an id. */
  texts = [""];
  readonly hashes = new Int32Array(MOST_WORDS);
  readonly isName = new Uint8Array(MOST_WORDS);
  /** A word keeps its number for as long as this stays the same. */
  generation = 0;

  constructor() {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(MEMORY_SIZE / PAGE) });
    const code = Uint8Array.from(atob(SCANNER), (char) => char.charCodeAt(0));
    this.exports = new WebAssembly.Instance(new WebAssembly.Module(code), { env: { memory } })
      .exports as unknown as Exports;
    this.record = new Int32Array(memory.buffer, RECORD_AT, FIELDS);
    this.bytes = new Uint8Array(memory.buffer);
    this.ints = new Int32Array(memory.buffer);
    this.doubles = new Float64Array(memory.buffer);
  }

  /** Copies in whole lines from `start`, more than `least` bytes of them if it can, and gives where they end. */
  load(bytes: Uint8Array, start: number, end: number, least: number): number {
    const wanted = start + Math.max(WINDOW, 2 * least);
    const next = wanted < end ? bytes.indexOf(NEWLINE, wanted) + 1 : end;
    const limit =
      next - start > INPUT_SIZE ? Math.max(start, bytes.lastIndexOf(NEWLINE, start + INPUT_SIZE - 1) + 1) : next;
    this.bytes.set(bytes.subarray(start, limit), INPUT);
    this.bytes.fill(0, INPUT + limit - start, INPUT + limit - start + 64);
    return limit;
  }

  text(start: number, end: number): string {
    return this.decoder.decode(this.bytes.subarray(start, end));
  }

  /** Makes strings of the words that are new. */
  learn(): void {
    if (this.record[GENERATION] !== this.generation)
      [this.texts, this.generation] = [[""], this.record[GENERATION] as number];
    while (this.texts.length <= (this.record[LAST_WORD] as number)) this.learnNext();
  }

  /** The numbers of the words in the list at this position, valid until the next call. None unless all are short text. */
  namesAt(start: number): Int32Array {
    const count = this.exports.readNames(start);
    this.learn();
    return this.ints.subarray(NAMES / 4, NAMES / 4 + count);
  }

  private learnNext(): void {
    const { texts, ints } = this;
    const start = ints[WORDS / 4 + texts.length] as number;
    const text = intern(this.text(start, start + (ints[start / 4 - 1] as number)));
    this.hashes[texts.length] = hashText(text);
    this.isName[texts.length] = Number(NAME.test(text));
    texts.push(text);
  }
}

let shared: Scanner | null | undefined;

/** Nothing where WebAssembly is forbidden or gets no memory. The plain parser then reads everything. */
export function sharedScanner(): Scanner | undefined {
  try {
    if (shared === undefined) shared = new Scanner();
  } catch {
    shared = null;
  }
  return shared ?? undefined;
}
