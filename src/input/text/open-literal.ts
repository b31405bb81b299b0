import { isTooDeep, MAX_DEPTH } from "../limits.js";
import { straightenQuotes } from "./clean.js";
import type { Line } from "./line.js";
import { type Literal, parseLiteral } from "./literal.js";

/** More prose than this means that the event is over. */
const MOST_REMARK_LINES = 3;
const TRAILING_REMARK = /^(\s*"[^"]*": (?:"(?:[^"\\]|\\.)*"|[^\s"]+),?)\s+(?:<[-=]|#|\/\/).*$/;

/** Well-formed JSON is read by the engine, which is several times faster than the forgiving parser. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return text.length > 2 * MAX_DEPTH && isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

function parse(text: string): Literal {
  const value = text.endsWith("}") && !text.startsWith("{'") ? parseJson(text) : undefined;
  if (value !== undefined) return { value, end: text.length, hasHoles: false };
  const literal = parseLiteral(text);
  if (!(literal.fault || literal.hasHoles) || !/[“”‘’]/.test(text)) return literal;
  const straightened = parseLiteral(straightenQuotes(text));
  return straightened.end >= literal.end ? straightened : literal;
}

/** A dictionary that may go on over several lines, because it is pretty-printed or a terminal wrapped it. */
export class OpenLiteral {
  readonly lines: Line[] = [];
  size = 0;
  private readonly pieces: string[] = [];
  private readonly hasCurlyQuotes: boolean;
  private readonly isPretty: boolean = false;
  private remarks = 0;
  private depth = 0;
  private quote = 0;
  private isEscaped = false;

  constructor(line: Line, piece: string) {
    this.hasCurlyQuotes = /^\{\s*[ub]?[“‘]/.test(piece);
    this.add(line, piece);
    this.isPretty = piece.trim() === "{";
  }

  get isOpen(): boolean {
    return this.depth > 0 && this.depth <= MAX_DEPTH;
  }

  /** Whether a dictionary at the start of the next line would be a member of this one. */
  get expectsValue(): boolean {
    return this.quote === 0 && /[:,[(]\s{0,8}$/.test(this.pieces.at(-1)?.slice(-9) ?? "");
  }

  add(line: Line, written: string): void {
    const straight = this.hasCurlyQuotes || /^\s*[“‘]/.test(written) ? straightenQuotes(written) : written;
    const piece = this.isPretty && this.quote === 0 ? this.withoutRemark(straight) : straight;
    this.lines.push(line);
    this.pieces.push(piece);
    this.size += piece.length + 1;
    for (let at = 0; at < piece.length; at++) {
      const char = piece.charCodeAt(at);
      if (this.isEscaped) this.isEscaped = false;
      else if (this.quote !== 0) {
        this.isEscaped = char === 92;
        if (char === this.quote) this.quote = 0;
      } else if (char === 34 || char === 39) this.quote = char;
      else if (char === 123 || char === 91) this.depth++;
      else if (char === 125 || char === 93) this.depth--;
      if (!this.isOpen) return;
    }
  }

  /** People point at a line of a pretty-printed event, or put a few words in place of those that they cut. */
  private withoutRemark(piece: string): string {
    const start = piece.slice(0, 200);
    const isRemark = !/^\s*[ub]?["']|["']:/.test(start) && /[A-Za-z\d]{2} +[A-Za-z]{2}|^\s*(?:#|\/\/)/.test(start);
    this.remarks = isRemark ? this.remarks + 1 : 0;
    if (isRemark) return this.remarks <= MOST_REMARK_LINES ? " ... " : piece;
    return piece.length < 1000 && /[<#]|\/\//.test(piece) ? piece.replace(TRAILING_REMARK, "$1") : piece;
  }

  /** Reads it, and says how many of its lines belong to it: one that was cut short may have swallowed others. */
  close(): Literal & { lineCount: number; text: string } {
    const text = this.pieces.join("");
    const literal = parse(text);
    let [lineCount, length] = [0, 0];
    while (length < literal.end && lineCount < this.pieces.length) length += this.pieces[lineCount++]?.length ?? 0;
    if (!literal.fault || lineCount === this.pieces.length) return { ...literal, lineCount, text };
    return { ...parse(text.slice(0, length)), lineCount, text };
  }
}
