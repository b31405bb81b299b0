// Steps over JSON, and accepts nothing that `JSON.parse` would refuse. Each step gives the position after it, or 0.

export const QUOTE = 0x22;
export const OPEN = 0x7b;
export const CLOSE = 0x7d;
export const OPEN_LIST = 0x5b;
export const SPACE = 0x20;
export const NEWLINE = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const TRUE = 0x65757274; // `true`
export const NULL = 0x6c6c756e; // `null`
const ALSE = 0x65736c61; // `alse`
const COMMA = 0x2c;
const COLON = 0x3a;
const CLOSE_LIST = 0x5d;
const BACKSLASH = 0x5c;
/** Deeper values are left to the plain parser, which has the real limit. */
const DEEPEST = 100;

/** Only a pretty-printed event may go on over several lines. */
export let allowsLines = false;
export let lineBreaks = 0;
/** The position after the latest line break, and that of the latest backslash and the latest trimmed value. */
export let lineStart = 0;
export let escapeAt = 0;
export let trimmedAt = 0;

export function beginEvent(isPretty: bool): void {
  allowsLines = isPretty;
  lineBreaks = lineStart = escapeAt = trimmedAt = 0;
}

export function addLineBreaks(count: i32): void {
  lineBreaks += count;
}

export function byte(at: i32): i32 {
  return load<u8>(at);
}

export function isDigit(char: i32): bool {
  return <u32>(char - 0x30) < 10;
}

/** Where the character first stands before `end`, or else `end`. */
export function find(char: i8, start: i32, end: i32): i32 {
  for (let at = start; at < end; at += 16) {
    const found = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(char)));
    if (found !== 0) return min(end, at + ctz(found));
  }
  return end;
}

/** Up to eight ASCII characters as one number, to compare with eight bytes of the input at once. */
export function spell(text: string): u64 {
  let word: u64 = 0;
  for (let at = text.length - 1; at >= 0; at--) word = (word << 8) | <u64>text.charCodeAt(at);
  return word;
}

export function startsWith(at: i32, word: u64, length: i32): bool {
  return (load<u64>(at) ^ word) << (64 - 8 * length) === 0;
}

/** The key between two quotes, as `spell` gives it; 0 if it is longer. */
export function keyOf(start: i32, end: i32): u64 {
  const length = end - start - 2;
  return <u32>(length - 1) < 8 ? load<u64>(start + 1) & (<u64>-1 >> (64 - 8 * length)) : 0;
}

function manySpaces(from: i32): i32 {
  let at = from;
  while (true) {
    const char = byte(at);
    if (char === SPACE) at += ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(0x20))));
    else if (!allowsLines) return at;
    else if (char === CARRIAGE_RETURN && byte(at + 1) === NEWLINE) at++;
    else if (char !== NEWLINE) return at;
    else {
      lineBreaks++;
      lineStart = ++at;
    }
  }
}

export function spaces(at: i32): i32 {
  if (byte(at) > SPACE) return at;
  return byte(at) === SPACE && byte(at + 1) > SPACE ? at + 1 : manySpaces(at);
}

function isHex(char: i32): bool {
  return isDigit(char) || <u32>((char | 0x20) - 0x61) < 6;
}

function escaped(at: i32): i32 {
  const char = byte(at + 1);
  escapeAt = at;
  if (char === 0x75)
    return isHex(byte(at + 2)) && isHex(byte(at + 3)) && isHex(byte(at + 4)) && isHex(byte(at + 5)) ? at + 6 : 0;
  const isLetter = char === 0x6e || char === 0x74 || char === 0x72 || char === 0x62 || char === 0x66;
  return isLetter || char === QUOTE || char === BACKSLASH || char === 0x2f ? at + 2 : 0;
}

/** A bit for each of sixteen bytes that is a quote, a backslash or a control character. */
function stopsAt(at: i32): i32 {
  const bytes = v128.load(at);
  // Flipping one bit puts the quote next to the control characters, and the space beyond it.
  const isLow = i8x16.le_u(v128.xor(bytes, i8x16.splat(2)), i8x16.splat(0x20));
  return i8x16.bitmask(v128.or(isLow, i8x16.eq(bytes, i8x16.splat(0x5c))));
}

/** `start` is the opening quote. Most texts are short, and end without a loop or a call. */
export function text(start: i32): i32 {
  const stop = start + 1 + ctz(inline.always(stopsAt(start + 1)) | (inline.always(stopsAt(start + 17)) << 16));
  return byte(stop) === QUOTE ? stop + 1 : restOfText(stop);
}

function restOfText(from: i32): i32 {
  let at = from;
  while (true) {
    const stops = inline.always(stopsAt(at));
    if (stops === 0) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    if (byte(at) === QUOTE) return at + 1;
    at = byte(at) === BACKSLASH ? escaped(at) : 0;
    if (at === 0) return 0;
  }
}

export function between(bytes: v128, low: i8, high: i8): v128 {
  return i8x16.le_u(i8x16.sub(bytes, i8x16.splat(low)), i8x16.splat(high - low));
}

function digits(start: i32): i32 {
  let at = start;
  while (isDigit(byte(at))) at++;
  return at > start ? at : 0;
}

function numeral(start: i32): i32 {
  let at = start + i32(byte(start) === 0x2d);
  at = byte(at) === 0x30 ? at + 1 : digits(at);
  if (byte(at) === 0x2e) at = digits(at + 1);
  if ((byte(at) | 0x20) === 0x65) at = digits(at + 1 + i32(byte(at + 1) === 0x2b || byte(at + 1) === 0x2d));
  return at;
}

/** Takes a short number with no sign or exponent, without a branch that depends on its digits. */
function shortNumeral(start: i32): i32 {
  const others = ~i8x16.bitmask(inline.always(between(v128.load(start), 0x30, 0x39)));
  const whole = ctz(others);
  const hasPoint = byte(start + whole) === 0x2e;
  const length = select(ctz(others & (others - 1)), whole, hasPoint);
  const isPadded = i32(byte(start) === 0x30) & i32(whole > 1);
  const isOdd = i32(whole === 0) | isPadded | i32(length === whole + 1) | i32(length >= 16);
  return (isOdd | i32((byte(start + length) | 0x20) === 0x65)) !== 0 ? numeral(start) : start + length;
}

/** From the end of a key to the start of its value. */
export function afterKey(keyEnd: i32): i32 {
  if (load<u16>(keyEnd) === 0x203a && byte(keyEnd + 2) > SPACE) return keyEnd + 2;
  const colon = manySpaces(keyEnd);
  return byte(colon) === COLON ? manySpaces(colon + 1) : 0;
}

/** From the end of a member to the next key, or to the closing brace. */
export function nextKey(valueEnd: i32): i32 {
  if ((load<u32>(valueEnd) & 0xffffff) === 0x22202c) return valueEnd + 2;
  const at = byte(valueEnd) > SPACE ? valueEnd : manySpaces(valueEnd);
  if (byte(at) !== COMMA) return byte(at) === CLOSE ? at : 0;
  const key = manySpaces(at + 1);
  return byte(key) === QUOTE ? key : 0;
}

export function closed(at: i32): i32 {
  return byte(at) === CLOSE ? at + 1 : 0;
}

function object(start: i32, depth: i32): i32 {
  let at = spaces(start + 1);
  while (byte(at) === QUOTE) {
    const from = inline.always(afterKey(inline.always(text(at))));
    const to = value(from, depth);
    at = inline.always(nextKey(to));
  }
  return closed(at);
}

function list(start: i32, depth: i32): i32 {
  let at = spaces(start + 1);
  if (byte(at) === CLOSE_LIST) return at + 1;
  while (true) {
    const to = byte(at) === QUOTE ? inline.always(quoted(at)) : value(at, depth);
    at = inline.always(spaces(to));
    if (byte(at) !== COMMA) return byte(at) === CLOSE_LIST ? at + 1 : 0;
    at = inline.always(spaces(at + 1));
  }
}

function nested(start: i32, depth: i32): i32 {
  if (depth > DEEPEST) return 0;
  return byte(start) === OPEN ? object(start, depth + 1) : list(start, depth + 1);
}

function quoted(start: i32): i32 {
  // `"VALUE_T`, which begins what Salt puts in place of a value that is too large.
  if (load<u64>(start) === 0x545f45554c415622) trimmedAt = start;
  return inline.always(text(start));
}

export function value(start: i32, depth: i32): i32 {
  const first = byte(start);
  if (first === QUOTE) return inline.always(quoted(start));
  // An opening bracket differs from its closing one by 2.
  if ((first | 0x20) === OPEN) return byte(start + 1) === first + 2 ? start + 2 : nested(start, depth);
  if (first < 0x40) return inline.always(shortNumeral(start));
  const word = load<u32>(start);
  return word === TRUE || word === NULL ? start + 4 : first === 0x66 && load<u32>(start + 1) === ALSE ? start + 5 : 0;
}
