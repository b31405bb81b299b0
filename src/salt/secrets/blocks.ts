import { ANY_SECRET_NAME, MASK } from "./names.js";
import { maskRandom } from "./random.js";

const BEGIN = /-----BEGIN [A-Z ]{0,30}KEY[A-Z ]{0,10}-----/;
const END = /-----END [A-Z ]{0,30}KEY[A-Z ]{0,10}-----/;
/** A line of a key, which a diff may have marked, and a template's excerpt may point at. */
const BODY = /^[\s>#-]{0,80}(?:[A-Za-z\d+/=]+|(?:Proc-Type|DEK-Info|Version|Comment): .*)(?: {2,8}<={10,})?\s*$/;
const FULL_LINE = /^[\s>#-]{0,80}[A-Za-z\d+/]{60,80}(?: {2,8}<={10,})?\s*$/;
const HEADING = new RegExp(String.raw`(?:${ANY_SECRET_NAME})["']?:(?: ([|>])[+-]?)?[ \t]{0,9}$`, "im");
const HINT = new RegExp(`KEY[A-Z ]{0,10}-----|[A-Za-z\\d+/]{60}$|${HEADING.source}`, "im");
const LONGEST_KEY = 200;

const depthOf = (line: string): number => line.search(/[^\s-]|$/);

/** Indentation and the marker stay, since errors are read by them. */
function maskLine(line: string): string {
  if (line.trim() === "") return line;
  const marker = / {2,8}<={10,}\s*$/.exec(line.slice(-80))?.[0] ?? "";
  return line.slice(0, line.search(/\S/)) + MASK + marker;
}

/** The index after the last line of the secret that the line at `start` announces. */
function blockEnd(lines: string[], start: number): number {
  const head = lines[start] ?? "";
  const until = (belongs: (line: string) => boolean, most: number = lines.length): number => {
    let end = start + 1;
    while (end < Math.min(lines.length, start + 1 + most) && belongs(lines[end] ?? "")) end++;
    return end;
  };
  if (BEGIN.test(head) && !END.test(head)) {
    const end = until((line) => !END.test(line) && !BEGIN.test(line), LONGEST_KEY);
    return END.test(lines[end] ?? "") ? end : until((line) => line.trim() === "" || BODY.test(line));
  }
  // An excerpt may begin in the middle of a key, whose last line is too short to be known by its looks.
  if (FULL_LINE.test(head) && maskRandom(head) !== head) return until((line) => BODY.test(line));
  const heading = HEADING.exec(head);
  if (!heading) return start + 1;
  const isDeeper = (line: string): boolean => depthOf(line) > depthOf(head) && line.trim() !== "---";
  return heading[1] ? until(isDeeper) : until((line) => isDeeper(line) && /^\s+[^\s-]\S*[^\s:]$/.test(line), 1);
}

/**
 * Masks the secrets that only the lines around them give away: private keys, and a value below its name.
 * This must happen before any one line is chosen from a text.
 */
export function maskBlocks(text: string): string {
  if (!text.includes("\n") || !HINT.test(text)) return text;
  const lines = text.split("\n");
  for (let at = 0; at < lines.length; ) {
    const end = blockEnd(lines, at);
    if (END.test(lines[at] ?? "") && BODY.test(lines[at - 1] ?? "")) lines[at - 1] = maskLine(lines[at - 1] ?? "");
    for (at++; at < end; at++) lines[at] = maskLine(lines[at] ?? "");
  }
  return lines.join("\n");
}
