import { type Data, setField } from "../../salt/values.js";
import { MAX_DEPTH } from "../limits.js";

export interface Literal {
  /** What survives. A member that is masked or cut off is left out, never guessed. */
  value: unknown;
  /** Where the literal ends or, if it is not closed, where its last whole member does. */
  end: number;
  fault?: "cut" | "syntax" | "depth";
  /** Something inside it was elided or masked. */
  hasHoles: boolean;
}

const WORDS = new Map<string, unknown>([
  ["true", true],
  ["True", true],
  ["false", false],
  ["False", false],
  ["null", null],
  ["None", null],
  ["NaN", Number.NaN],
  ["nan", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["inf", Number.POSITIVE_INFINITY],
  ["-Infinity", Number.NEGATIVE_INFINITY],
  ["-inf", Number.NEGATIVE_INFINITY],
]);
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", a: "\x07", v: "\v" };
const HEX_DIGITS: Record<string, number> = { x: 2, u: 4, U: 8 };
const CLOSERS: Record<string, string> = { "{": "}", "[": "]", "(": ")" };
const SPACE = /(?:\s|(?<!\*)\*\*(?!\*))*/y;
const STRING_START = /(?:[ubr]|br)?["']/y;
const DOUBLE_QUOTED = /[^"\\]*/y;
const SINGLE_QUOTED = /[^'\\]*/y;
const WORD = /<[^<>]{0,200}>|[^\s,:{}[\]()"']+/y;
const NUMBER = /^-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?L?$/;
const ELISION = /(?:\.{2,}|…|[[(<](?:\.{3}|…|snip\w*|truncated|redacted)[\])>])\s*/iy;

class Parser {
  at: number;
  wholeUntil: number;
  fault: Literal["fault"];
  hasHoles = false;

  constructor(
    private readonly text: string,
    start: number,
  ) {
    this.at = start;
    this.wholeUntil = start + 1;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const taken = this.text.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return taken;
  }

  private peek(): string {
    while (this.text.charCodeAt(this.at) <= 32) this.at++;
    if (this.text[this.at] === "*") this.take(SPACE);
    return this.text.charAt(this.at);
  }

  private fail(): undefined {
    this.fault ??= this.at >= this.text.length ? "cut" : "syntax";
  }

  private hole(): undefined {
    this.hasHoles = true;
  }

  value(depth: number): unknown {
    const char = this.peek();
    if (char !== '"' && char !== "'" && this.take(ELISION)) return this.hole();
    const closer = CLOSERS[char];
    if (closer) return this.container(closer, depth + 1);
    const opening = this.take(STRING_START);
    if (opening) return this.strings(opening);
    const word = this.take(WORD)?.replace(/(?<!\*)\*\*$/, "");
    // A number at the very end may have lost digits.
    if (word === undefined || this.at >= this.text.length) return this.fail();
    if (WORDS.has(word)) return WORDS.get(word);
    if (NUMBER.test(word)) return Number.parseFloat(word);
    return this.text[this.at] === "(" ? this.call(word, depth) : this.hole();
  }

  /** Python writes some values as calls: `OrderedDict([('a', 1)])`, `set(['a'])`, `datetime.date(2020, 1, 1)`. */
  private call(name: string, depth: number): unknown {
    const args = this.container(")", depth + 1);
    if (!/Dict$/.test(name) || !Array.isArray(args)) return args;
    const data: Data = {};
    for (const pair of args) if (Array.isArray(pair)) setField(data, String(pair[0]), pair[1]);
    return data;
  }

  /** `pprint` writes a long string as several, one after another. */
  private strings(first: string): string {
    let joined = "";
    for (let opening: string | undefined = first; opening && !this.fault; opening = this.take(STRING_START)) {
      joined += this.string(opening);
      const end = this.at;
      if (opening === '"' && this.peek() === '"' && this.at === end) break;
      this.peek();
    }
    return joined;
  }

  private string(opening: string): string {
    const plain = opening.endsWith('"') ? DOUBLE_QUOTED : SINGLE_QUOTED;
    let text = "";
    let hasByteEscapes = false;
    for (;;) {
      text += this.take(plain) ?? "";
      if (this.at >= this.text.length) return this.fail() ?? text;
      if (this.text[this.at++] !== "\\") break;
      const letter = this.text.charAt(this.at++);
      const digits = this.text.slice(this.at, this.at + (HEX_DIGITS[letter] ?? 0));
      const code = /^[0-9a-f]+$/i.test(digits) ? Number.parseInt(digits, 16) : Number.NaN;
      if (code <= 0x10ffff) this.at += digits.length;
      hasByteEscapes ||= letter === "x" && code > 127;
      text += code <= 0x10ffff ? String.fromCodePoint(code) : (ESCAPES[letter] ?? letter);
    }
    return hasByteEscapes && !opening.startsWith("u") ? asUtf8(text) : text;
  }

  private container(closer: string, depth: number): unknown {
    if (depth > MAX_DEPTH) {
      this.fault = "depth";
      return undefined;
    }
    this.at++;
    const data: Data = {};
    const items: unknown[] = [];
    let commas = 0;
    while (!this.fault && this.peek() !== closer) {
      if (this.text[this.at] === ",") {
        this.at++;
        commas++;
        continue;
      }
      const wasElision = this.text[this.at] !== '"' && this.take(ELISION) !== undefined;
      if (wasElision) {
        this.hole();
        continue;
      }
      this.member(closer === "}" ? data : undefined, items, depth);
      const next = this.peek();
      if (!this.fault && next !== "," && next !== closer && this.take(ELISION) === undefined) this.fail();
      else if (!this.fault) this.wholeUntil = this.at;
      if (next !== "," && next !== closer) this.hole();
    }
    if (!this.fault) this.wholeUntil = ++this.at;
    if (closer === "}") return items.length > 0 && !this.fault && Object.keys(data).length === 0 ? items : data;
    return closer === ")" && items.length === 1 && commas === 0 ? items[0] : items;
  }

  private member(data: Data | undefined, items: unknown[], depth: number): void {
    const first = this.value(depth);
    const isKey = data !== undefined && !this.fault && this.peek() === ":";
    if (isKey) this.at++;
    const value = isKey ? this.value(depth) : first;
    // Half an id is another id. Half a long message is still worth reading.
    if (value === undefined || (this.fault && typeof value === "string" && value.length < 60)) return;
    if (!isKey) items.push(value);
    else if (first !== undefined) setField(data, String(first), value);
  }
}

/** Python 2 and `b''` spell text as its UTF-8 bytes. */
function asUtf8(bytes: string): string {
  if (/[^\0-\xff]/.test(bytes)) return bytes;
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (char) => char.charCodeAt(0)));
  return text.includes("\ufffd") ? bytes : text;
}

/** Reads JSON or a Python repr from `start`, as far as it makes sense. Never throws. */
export function parseLiteral(text: string, start = 0): Literal {
  const parser = new Parser(text, start);
  const value = parser.value(0);
  return { value, end: parser.fault ? parser.wholeUntil : parser.at, fault: parser.fault, hasHoles: parser.hasHoles };
}
