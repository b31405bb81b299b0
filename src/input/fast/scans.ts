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

/** Learns the words of one scanner. It must be shown all of that one's scans, in order. */
export class Vocabulary {
  private words = noWords();

  read({ start, end, rows, newWords, hasForgotten }: Scanned): Scan {
    if (hasForgotten) this.words = noWords();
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
  /** The buffers in which events were found. A log has none, and what is unpacked or converted lies in other buffers. */
  readonly withEvents = new WeakSet<ArrayBufferLike>();
  /** A buffer's scans hold until it is filled again, and their positions count from its start. */
  readonly ahead = new WeakMap<ArrayBufferLike, Scan[]>();

  constructor(readonly detail: Detail) {}

  /** A scan that begins at `start` or before it. `end` is just past a newline. */
  at(bytes: Uint8Array, start: number, end: number): Scan | undefined {
    const { buffer, byteOffset } = bytes;
    const ready = this.ahead.get(buffer)?.find((scan) => scan.end > byteOffset + start);
    if (ready && ready.end <= byteOffset + end)
      return { start: ready.start - byteOffset, end: ready.end - byteOffset, rows: ready.rows, words: ready.words };
    const scanned = sharedScanner()?.scan(bytes, start, end, this.detail);
    if (scanned?.rows.length) this.withEvents.add(buffer);
    return scanned && sharedVocabulary.read(scanned);
  }
}
