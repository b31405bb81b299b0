const QUOTE = 34;
const BACKSLASH = 92;
const COMMA = 44;

/** Bytes that are compared eight at a time. No eight bytes of UTF-8 text make a NaN or a negative zero. */
export class Pattern {
  readonly length: number;
  /** For a pattern of less than eight bytes, the bytes themselves. */
  private readonly words: number[] = [];

  constructor(view: DataView, start: number, end: number) {
    this.length = end - start;
    if (this.length < 8) for (let at = start; at < end; at++) this.words.push(view.getUint8(at));
    else {
      for (let at = start; at + 8 < end; at += 8) this.words.push(view.getFloat64(at, true));
      // The last word overlaps the one before it.
      this.words.push(view.getFloat64(end - 8, true));
    }
  }

  standsAt(view: DataView, at: number, end: number): boolean {
    const { words, length } = this;
    if (at + length > end) return false;
    if (length < 8) {
      for (let i = 0; i < length; i++) if (view.getUint8(at + i) !== words[i]) return false;
      return true;
    }
    const last = words.length - 1;
    for (let i = 0; i < last; i++) if (view.getFloat64(at + 8 * i, true) !== words[i]) return false;
    return view.getFloat64(at + length - 8, true) === words[last];
  }
}

/** Short ASCII text. Spreading the bytes into the call would go through an iterator, and take ten times as long. */
export const asciiOf = (bytes: Uint8Array, start: number, end: number): string =>
  Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, end));

export function patternOf(text: string): Pattern {
  const bytes = new TextEncoder().encode(text);
  return new Pattern(new DataView(bytes.buffer, bytes.byteOffset), 0, bytes.length);
}

/** The end of the JSON value at `start`, or -1 if it does not end before `limit` or holds a control character. */
export function skipValue(bytes: Uint8Array, start: number, limit: number): number {
  let depth = 0;
  for (let at = start; at < limit; at++) {
    let byte = bytes[at] as number;
    if (byte === QUOTE) {
      for (byte = bytes[++at] as number; byte !== QUOTE; byte = bytes[++at] as number) {
        if (byte < 32 || at >= limit) return -1;
        if (byte === BACKSLASH) at++;
      }
      if (depth === 0) return at + 1;
    } else if (byte === 123 || byte === 91) depth++;
    else if (byte === 125 || byte === 93) {
      if (depth === 0) return at;
      if (--depth === 0) return at + 1;
    } else if (byte === COMMA && depth === 0) return at;
    else if (byte < 32) return -1;
  }
  return -1;
}

/** Where the value of each top-level key stands, in an object that Python's `json.dumps` wrote. */
export function valueSpans(
  bytes: Uint8Array,
  open: number,
  end: number,
): Map<string, [start: number, end: number]> | undefined {
  const spans = new Map<string, [number, number]>();
  for (let at = open + 1; bytes[at] === QUOTE; ) {
    const keyEnd = skipValue(bytes, at, end);
    const valueEnd =
      keyEnd < 0 || keyEnd - at > 100 || bytes[keyEnd + 1] !== 32 ? -1 : skipValue(bytes, keyEnd + 2, end);
    if (valueEnd < 0) return undefined;
    spans.set(asciiOf(bytes, at + 1, keyEnd - 1), [keyEnd + 2, valueEnd]);
    if (bytes[valueEnd] !== COMMA) return spans;
    at = valueEnd + 2;
  }
  return undefined;
}

export function sameBytes(a: DataView, fromA: number, b: DataView, fromB: number, length: number): boolean {
  if (length < 8) {
    for (let i = 0; i < length; i++) if (a.getUint8(fromA + i) !== b.getUint8(fromB + i)) return false;
    return true;
  }
  for (let i = 0; i + 8 < length; i += 8)
    if (a.getFloat64(fromA + i, true) !== b.getFloat64(fromB + i, true)) return false;
  return a.getFloat64(fromA + length - 8, true) === b.getFloat64(fromB + length - 8, true);
}
