import { RULE } from "../terminal/nested.js";
import { isPrompt } from "../terminal/prompt.js";
import { isFence, type Line } from "../text/clean.js";
import { type LogLine, parseLogLine } from "../text/log-line.js";

/** Web pages and editors shorten Salt's rules of dashes, or make long dashes of them. */
const ANY_RULE = /^(?:-{4,}|[-–—]*[–—][-–—]+)$/;

/** A cleaned line, with what every kind of block asks about it. */
export interface Row extends Line {
  /** The text without its indentation. Any rule of dashes is `RULE`. */
  words: string;
  indent: number;
  /** The next row that is not empty. */
  next: Row | undefined;
  isAfterPause: boolean;
  log: LogLine | undefined;
  /** A fence or a prompt, which no block before it can hold. */
  isBoundary: boolean;
}

export function rowsOf(lines: Line[]): Row[] {
  let previous: Row | undefined;
  return lines.map(({ text, number, wasQuoted, prefix, after, width, damage }, at) => {
    const trimmed = text.trimStart();
    const spaces = text.slice(0, text.length - trimmed.length);
    const row: Row = {
      text,
      number,
      wasQuoted,
      prefix,
      after,
      width,
      damage,
      words: ANY_RULE.test(trimmed) ? RULE : trimmed,
      indent: spaces.includes("\t") ? spaces.replaceAll("\t", " ".repeat(8)).length : spaces.length,
      next: undefined,
      isAfterPause: lines[at - 1]?.text === "",
      log: parseLogLine(text),
      isBoundary: isFence(text) || isPrompt(text),
    };
    if (previous && trimmed !== "") previous.next = row;
    if (trimmed !== "") previous = row;
    return row;
  });
}

/** The rows as Salt printed them, from the column `margin` on. */
export const textsOf = (rows: Row[], margin = 0): string[] =>
  rows.map(({ words, indent }) => (words && " ".repeat(Math.max(0, indent - margin))) + words);
