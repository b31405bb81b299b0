import { type FastAnswers, fastAnswersOf } from "../../salt/fast-answers.js";
import { hashText, intern } from "../../salt/values.js";
import { type Detail, type Scanned, sharedScanner } from "./scanner.js";

/** An id that reads the same in a tag and in JSON. */
const NAME = /^[\w.@-]+$/;

/** By a word's number: its text, its `hashText`, whether it can be an id, and its meaning as a function. The lists only grow. */
export interface Words {
  texts: string[];
  hashes: number[];
  isName: boolean[];
  answers: FastAnswers[];
}

export interface Scan extends Pick<Scanned, "start" | "end" | "rows"> {
  words: Words;
}

const noWords = (): Words => ({ texts: [""], hashes: [0], isName: [false], answers: [fastAnswersOf("")] });

/** Learns the words of one scanner. It must be shown all that this one finds, in order. */
export class Vocabulary {
  private words = noWords();

  read({ start, end, rows, newWords, isFresh }: Scanned): Scan {
    if (isFresh) this.words = noWords();
    const { words } = this;
    for (const text of newWords) {
      words.texts.push(intern(text));
      words.hashes.push(hashText(text));
      words.isName.push(NAME.test(text));
      words.answers.push(fastAnswersOf(text));
    }
    return { start, end, rows, words };
  }
}

const sharedVocabulary = new Vocabulary();

/** Gives one analysis its scans: those that another thread has made ahead, or else new ones. */
export class Scans {
  private readonly ahead = new WeakMap<ArrayBufferLike, Scan[]>();
  private readonly withEvents = new WeakSet<ArrayBufferLike>();

  constructor(readonly detail: Detail) {}

  /** These hold for the buffer until it is filled again, and their positions count from its start. */
  offer(buffer: ArrayBufferLike, scans: Scan[]): void {
    this.ahead.set(buffer, scans);
  }

  /** Whether events were scanned in this very buffer, as they are not if it holds a log, or must first be unpacked. */
  hasFoundEventsIn(buffer: ArrayBufferLike): boolean {
    return this.withEvents.has(buffer);
  }

  /** A scan that begins at `start` or before it. `end` is just past a newline. */
  at(bytes: Uint8Array, start: number, end: number): Scan | undefined {
    const { byteOffset } = bytes;
    const ready = this.ahead.get(bytes.buffer)?.find((scan) => scan.end > byteOffset + start);
    if (ready && ready.end <= byteOffset + end)
      return { start: ready.start - byteOffset, end: ready.end - byteOffset, rows: ready.rows, words: ready.words };
    const scanned = sharedScanner()?.scan(bytes, start, end, this.detail);
    if (scanned?.rows.length) this.withEvents.add(bytes.buffer);
    return scanned && sharedVocabulary.read(scanned);
  }
}
