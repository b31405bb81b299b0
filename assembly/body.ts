// Looks through what a return returned, for the members that are more than a state's plain success.
import {
  BODY,
  DOUBTFUL,
  EMPTY,
  FAILURES,
  MEMBERS,
  MOST_MEMBERS,
  OMITTED,
  QUIET_STATES,
  RECORD,
  SIMPLE,
  SLS_HASH,
  TEXT,
  TEXT_HEAD,
  TIMES,
} from "../src/input/fast/layout";
import {
  afterKey,
  byte,
  CLOSE,
  closed,
  escapeAt,
  find,
  isDigit,
  keyOf,
  NULL,
  nextKey,
  OPEN,
  QUOTE,
  spaces,
  spell,
  startsWith,
  TRUE,
  text,
  trimmedAt,
  value,
} from "./json";
import { firstGap, Key, keyIn, nextGap, overGap } from "./keys";
import { put } from "./record";

const RESULT = spell("result");
const RETCODE = spell("retcode");
const STATE_SHAPE = 0;
const MODULE_STATE = spell("module_");
const SALT_STATE = spell("salt_");
const SEPARATOR = spell("_|-");
const BAR: i8 = 0x7c;
const NO_CHANGES = 0x7d7b; // `{}`
const MUST_PARSE: f64 = -1;
/** With no more digits than this, one division gives the same number as `JSON.parse`. */
const MOST_DIGITS = 15;

let detail = FAILURES;
let mostQuiet = 1;
let memberCount = 0;
let slsHash: u64 = 0;
/** Of the state that was scanned last, or `MUST_PARSE`. */
let duration = MUST_PARSE;

export function setDetail(level: i32, slowestKept: i32): void {
  detail = level;
  mostQuiet = level === TIMES ? slowestKept : 1;
}

function decimal(start: i32, end: i32): f64 {
  if (end - start > MOST_DIGITS) return MUST_PARSE;
  let whole: i64 = 0;
  let scale: i64 = 0;
  for (let at = start; at < end; at++) {
    const char = byte(at);
    if (char === 0x2e) scale = 1;
    else if (!isDigit(char)) return MUST_PARSE;
    else {
      whole = 10 * whole + (char - 0x30);
      scale *= 10;
    }
  }
  return <f64>whole / <f64>max(scale, 1);
}

function hashSls(start: i32, end: i32): void {
  for (let at = start; at < end; at += 8) {
    const bytes = load<u64>(at) << (64 - 8 * min(8, end - at));
    slsHash = rotl<u64>(slsHash ^ bytes, 29) * 0x9e3779b97f4a7c15;
  }
}

function state(start: i32): i32 {
  let isQuiet = false;
  let isPlain = true;
  let millis = detail === TIMES ? MUST_PARSE : 0;
  let at = start;
  for (let gap = firstGap(STATE_SHAPE); ; gap = inline.always(nextGap(gap))) {
    const from = inline.always(overGap(gap, at));
    const key = keyIn(gap);
    at = from;
    if (key === Key.None) break;
    at = inline.always(value(from, 0));
    if (key === Key.Result) isQuiet = load<u32>(from) === TRUE || (detail === FAILURES && load<u32>(from) === NULL);
    else if (key === Key.Sls) hashSls(from, at);
    else if (key === Key.Escaped) isPlain = false;
    else if (key === Key.Changes && detail !== FAILURES && load<u16>(from) !== NO_CHANGES) isPlain = false;
    else if (key === Key.Duration && detail === TIMES) millis = decimal(from, at);
  }
  duration = isQuiet && isPlain && trimmedAt < start ? millis : MUST_PARSE;
  return at;
}

function members(start: i32): i32 {
  let count = 0;
  let quiet = 0;
  let isRecord = true;
  slsHash = 0;
  let at = spaces(start + 1);
  if (byte(at) === CLOSE) {
    put(BODY, EMPTY);
    return at + 1;
  }
  while (byte(at) === QUOTE) {
    const keyEnd = inline.always(text(at));
    const bar = find(BAR, at, keyEnd);
    const hasBar = bar < keyEnd;
    const key = keyOf(at, keyEnd);
    const isEscaped = escapeAt > at;
    const from = inline.always(afterKey(keyEnd));
    duration = MUST_PARSE;
    const to = hasBar && startsWith(bar - 1, SEPARATOR, 3) && byte(from) === OPEN ? state(from) : value(from, 0);
    // These states only call a function, whose value may tell of a failure under `result: true`.
    if (startsWith(at + 1, MODULE_STATE, 7) || startsWith(at + 1, SALT_STATE, 5)) duration = MUST_PARSE;
    const isFailing = key === RESULT || (key === RETCODE && (byte(from) !== 0x30 || to !== from + 1));
    if (hasBar || isEscaped || isFailing || byte(at + 1) === 0x5f) isRecord = false;
    if (count < MOST_MEMBERS) {
      store<i32>(16 * count, at, MEMBERS);
      store<i32>(16 * count, to, MEMBERS + 4);
      store<f64>(16 * count, duration, MEMBERS + 8);
    }
    count++;
    quiet += i32(duration !== MUST_PARSE);
    at = inline.always(nextKey(to));
  }
  put(BODY, quiet === count ? QUIET_STATES : isRecord ? RECORD : DOUBTFUL);
  memberCount = count;
  put(SLS_HASH, <i32>(slsHash ^ (slsHash >> 32)));
  put(OMITTED, count <= MOST_MEMBERS ? max(0, quiet - mostQuiet) : 0);
  return closed(at);
}

export function body(start: i32): i32 {
  put(OMITTED, 0);
  if (byte(start) === OPEN) return members(start);
  put(BODY, byte(start) === QUOTE ? TEXT : SIMPLE);
  put(TEXT_HEAD, load<i32>(start + 1));
  return value(start, 0);
}

function keepSlowest(): void {
  let slowest = 0;
  let longest = MUST_PARSE;
  for (let member = 0; member < memberCount; member++) {
    const millis = load<f64>(16 * member, MEMBERS + 8);
    if (millis <= longest) continue;
    slowest = member;
    longest = millis;
  }
  store<f64>(16 * slowest, MUST_PARSE, MEMBERS + 8);
}

/** One quiet state stays, to show that the body is a state run, or else the slowest where a view lists them. */
export function writeMembers(start: i32): i32 {
  for (let kept = 0; kept < mostQuiet; kept++) keepSlowest();
  let at = start;
  for (let member = 0; member < memberCount; member++) {
    if (load<f64>(16 * member, MEMBERS + 8) !== MUST_PARSE) continue;
    store<u64>(at, load<u64>(16 * member, MEMBERS));
    at += 8;
  }
  return at;
}
