import { isPrompt } from "../terminal/prompt.js";
import { type LogLine, parseLogLine } from "./log-line.js";

/** What had to be undone before a line could be read. */
export type Damage = "quoted" | "prefixed" | "escaped" | "wrapped" | "flattened" | "double-spaced";

export const RULE = "----------";
/** Web pages and editors shorten Salt's rules of dashes, or make long dashes of them. */
const ANY_RULE = /^(?:-{4,}|[-–—]*[–—][-–—]+)$/;

export const isFence = (text: string): boolean =>
  /^\s{0,8}(?:```|~~~|<\/?(?:pre|code)>|\[\/?code\]|\{(?:code|noformat)[:}])/.test(text);

/** A line without what a terminal, a mail client or a log collector added to it, and what every reader asks about it. */
export class Line {
  readonly text: string;
  /** The text without its indentation. Any rule of dashes is `RULE`. */
  readonly words: string;
  readonly indent: number;
  readonly log: LogLine | undefined;
  /** A fence or a prompt, which no block before it can hold. */
  readonly isBoundary: boolean;
  /** The next line that is not empty, once the document has laid out the passage. */
  next: Line | undefined;
  isAfterPause = false;

  constructor(
    /** The text with the spaces at its end, which matter where it was wrapped. */
    readonly written: string,
    readonly number: number,
    /** The latest time in the source when the line was read. */
    readonly after: number,
    /** What was taken off the front. */
    readonly prefix = "",
    readonly wasQuoted = false,
    readonly damage?: Damage,
  ) {
    this.text = written.trimEnd();
    const trimmed = this.text.trimStart();
    const spaces = this.text.slice(0, this.text.length - trimmed.length);
    this.words = ANY_RULE.test(trimmed) ? RULE : trimmed;
    this.indent = spaces.includes("\t") ? spaces.replaceAll("\t", " ".repeat(8)).length : spaces.length;
    this.log = parseLogLine(this.text);
    this.isBoundary = !this.log && (isFence(written) || isPrompt(written));
  }

  /** Other text in the same place. */
  with(written: string, damage = this.damage, prefix = this.prefix): Line {
    const isSame = written === this.written && damage === this.damage;
    return isSame ? this : new Line(written, this.number, this.after, prefix, this.wasQuoted, damage);
  }
}

/** The lines as Salt printed them, from the column `margin` on. */
export const textsOf = (lines: Line[], margin = 0): string[] =>
  lines.map(({ words, indent }) => (words && " ".repeat(Math.max(0, indent - margin))) + words);
