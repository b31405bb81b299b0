import { ANY_SECRET_NAME, MASK } from "./names.js";
import { maskRandom } from "./random.js";

const BEGIN = /-----BEGIN [A-Z ]{0,30}KEY[A-Z ]{0,10}-----/;
const END = /-----END [A-Z ]{0,30}KEY[A-Z ]{0,10}-----/;
/** A line of a key, which a diff may have marked, and a template's excerpt may point at. */
const BODY = /^[\s>#-]{0,80}(?:[A-Za-z\d+/=]+|(?:Proc-Type|DEK-Info|Version|Comment): .*)(?: {2,8}<={10,})?\s*$/;
const FULL_LINE = /^[\s>#-]{0,80}[A-Za-z\d+/]{60,80}(?: {2,8}<={10,})?\s*$/;
const HEADING = new RegExp(
  String.raw`(?:${ANY_SECRET_NAME}|passwords|secrets|tokens)["']?[ \t]{0,40}[:=](?: {1,40}([|>][+-]?\d?|[[{]))?[ \t\r]{0,40}$`,
  "im",
);
const HINT = new RegExp(`KEY[A-Z ]{0,10}-----|[A-Za-z\\d+/]{60}$|${HEADING.source}`, "im");
/** The start of a line that says what its value is, and stays: indentation, a list's dash and a key. */
const LEAD = /^\s*(?:- +)?(?:["']?[\w.-]{1,100}["']?:(?: +|$))?/;
/** A state's ID may end in a secret's name too, and what stands below it is the state. */
const STATE_FUNCTION = /^\s+[a-z_]+\.[a-z_]+:?\s*$/;
const MARKER = / {2,8}<={10,}\s*$/;
const LONGEST_KEY = 200;

const depthOf = (line: string): number => line.search(/[^\s-]|$/);

/** Indentation and the marker stay, since errors are read by them. */
function maskLine(line: string): string {
  if (line.trim() === "") return line;
  return line.slice(0, line.search(/\S/)) + MASK + (MARKER.exec(line.slice(-80))?.[0] ?? "");
}

/** Follows a text line by line, and knows the lines that stand below a secret's name. */
export class SecretBlock {
  /** Below a name in a sentence, only a lone word on the next line counts. */
  private open: { depth: number; holds: "text" | "data" | "word" } | undefined;

  /** The secret in this line, if the lines above say that it holds one. */
  valueIn(whole: string): string | undefined {
    const line = this.open ? whole.replace(MARKER, "").trimEnd() : whole;
    const { open } = this;
    if (open && line === "") return undefined;
    const isInside = open && depthOf(line) > open.depth && line !== "---";
    if (isInside && open.holds === "text") return line.trim();
    if (isInside && open.holds === "data" && !STATE_FUNCTION.test(line)) {
      const value = line.replace(LEAD, "").replace(/^["']|["']?,?$/g, "");
      return /^[\W_]*$|\{[{%]/.test(value) ? undefined : value;
    }
    this.open = undefined;
    if (isInside && open.holds === "word" && /^\s+[^\s-]\S*[^\s:]$/.test(line)) return line.trim();
    const heading = /[:=|>[{+\d\s-]/.test(line.slice(-1)) ? HEADING.exec(line.slice(-150)) : null;
    if (heading) {
      const isKey = /^\s*(?:- +)?["']?[\w.-]+["']?\s*[:=][\s[{]*$/.test(line);
      this.open = { depth: depthOf(line), holds: /^[|>]/.test(heading[1] ?? "") ? "text" : isKey ? "data" : "word" };
    }
    return undefined;
  }
}

/** The index after the last line of the private key that the line at `start` announces. */
function keyEnd(lines: string[], start: number): number {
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
  return start + 1;
}

/**
 * Masks the secrets that only the lines around them give away: private keys, and a value below its name.
 * This must happen before any one line is chosen from a text.
 */
export function maskBlocks(text: string, found?: (secret: string) => void): string {
  if (!text.includes("\n") || !HINT.test(text)) return text;
  const block = new SecretBlock();
  const lines = text.split("\n").map((line) => {
    const value = block.valueIn(line);
    if (!value) return line;
    found?.(value);
    const at = line.lastIndexOf(value);
    return line.slice(0, at) + MASK + line.slice(at + value.length);
  });
  for (let at = 0; at < lines.length; ) {
    const end = keyEnd(lines, at);
    if (END.test(lines[at] ?? "") && BODY.test(lines[at - 1] ?? "")) lines[at - 1] = maskLine(lines[at - 1] ?? "");
    for (at++; at < end; at++) lines[at] = maskLine(lines[at] ?? "");
  }
  return lines.join("\n");
}
