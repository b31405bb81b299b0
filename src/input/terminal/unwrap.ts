import type { Side } from "../observation.js";
import type { Line } from "../text/clean.js";
import { parseNotice } from "./notices.js";

/** A line, and its length before trailing spaces were trimmed. */
export interface PrintedLine extends Line {
  width: number;
  /** It continues a log's record that is no trouble. */
  isQuiet?: boolean;
  /** Whose words it would be, if it were an error. */
  side?: Side;
  host?: string;
}

const USUAL_WIDTHS = [72, 76, 80, 100, 120, 132];

/** Joins the lines that a terminal wrapped: those that are as long as any, and go on at the left margin. */
export function unwrapLines(lines: PrintedLine[]): PrintedLine[] {
  const widest = lines.reduce((most, line) => Math.max(most, line.width), 0);
  const continues = (line: PrintedLine | undefined): line is PrintedLine =>
    line !== undefined &&
    line.text !== "" &&
    !/^(?:-{3,}|[^\s:]+:|\{|\})$|^ {4}/.test(line.text) &&
    !parseNotice(line, line.text);
  if (widest < 40) return lines;
  const breaks = lines.filter((line, at) => line.width === widest && continues(lines[at + 1]));
  const isDistinct = new Set(breaks.map((line) => line.text)).size > 1;
  const isMidSentence = lines.some(
    (line, at) =>
      line.width === widest && /[a-z]$/.test(line.text) && /^ ?[a-z]+\W? [a-z]/.test(lines[at + 1]?.text ?? ""),
  );
  if (breaks.length === 0 || !(isDistinct || isMidSentence || USUAL_WIDTHS.includes(widest))) return lines;
  const joined: PrintedLine[] = [];
  for (const [at, line] of lines.entries()) {
    const [last, before] = [joined.at(-1), lines[at - 1]];
    if (last && before?.width === widest && continues(line))
      last.text += " ".repeat(widest - before.text.length) + line.text;
    else joined.push({ ...line });
  }
  return joined;
}
