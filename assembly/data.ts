// Finds the top-level fields of an event's data, in whatever order they stand.
import {
  ARGUMENTS,
  BODY,
  BODY_END,
  BODY_START,
  DOUBTFUL,
  FUNCTION,
  HAS_CMD,
  HAS_RETCODE_0,
  HAS_SUCCESS,
  HAS_TARGET,
  HAS_USER,
  IS_SCHEDULED,
  OMITTED,
  STAMP_MICROS,
  STAMP_MINUTE,
  TRAITS,
} from "../src/input/fast/layout";
import { body } from "./body";
import { byte, isDigit, OPEN_LIST, QUOTE, spell, startsWith, TRUE, value } from "./json";
import { firstGap, Key, keyIn, nextGap, overGap } from "./keys";
import { forgetLists, noteList } from "./lists";
import { put } from "./record";
import { putWord } from "./words";

/** 3008 writes its stamps with a zone. */
const ZONED_END = spell('+00:00"');
/** The length of `"2025-02-11T19:44:48.480580"`. */
const STAMP_LENGTH = 28;
/** A shorter list is cheaper to parse. */
const LONG_LIST = 512;

/** The data has a stamp as Salt writes it, and no key that could change how it is read. */
export let isUsual = false;

function readStamp(from: i32, to: i32): bool {
  const isZoned = to - from === STAMP_LENGTH + 6 && startsWith(from + STAMP_LENGTH - 1, ZONED_END, 7);
  if ((to - from !== STAMP_LENGTH && !isZoned) || byte(from) !== QUOTE) return false;
  if (byte(from + 17) !== 0x3a || byte(from + 20) !== 0x2e) return false;
  let micros = 0;
  for (let at = from + 18; at < from + STAMP_LENGTH - 1; at++) {
    if (at === from + 20) continue;
    if (!isDigit(byte(at))) return false;
    micros = 10 * micros + byte(at) - 0x30;
  }
  put(STAMP_MICROS, micros);
  return micros < 60_000_000 && putWord(STAMP_MINUTE, from + 1, from + 17);
}

function withTrait(traits: i32, trait: i32, holds: bool): i32 {
  return holds ? traits | trait : traits & ~trait;
}

export function data(start: i32, shape: i32): i32 {
  let traits = 0;
  let hasStamp = false;
  let hasFunction = false;
  let isOdd = false;
  let argumentsStart = 0;
  let argumentsEnd = 0;
  put(BODY, DOUBTFUL);
  put(OMITTED, 0);
  forgetLists();
  let at = start;
  for (let gap = firstGap(shape); ; gap = inline.always(nextGap(gap))) {
    const from = inline.always(overGap(gap, at));
    const key = keyIn(gap);
    at = from;
    if (key === Key.None) break;
    const to = key === Key.Return ? body(from) : inline.always(value(from, 0));
    at = to;
    if (key === Key.Other) continue;
    // `redact` marks damage with keys that begin with an underscore.
    if (key === Key.Escaped || key === Key.Underscored || key === Key.Sls) isOdd = true;
    else if (key === Key.Return) {
      put(BODY_START, from);
      put(BODY_END, to);
    } else if (key === Key.Stamp) hasStamp = readStamp(from, to);
    else if (key === Key.Fun) hasFunction = byte(from) === QUOTE && putWord(FUNCTION, from + 1, to - 1);
    else if (key === Key.Cmd) traits |= HAS_CMD;
    else if (key === Key.Retcode) traits = withTrait(traits, HAS_RETCODE_0, to === from + 1 && byte(from) === 0x30);
    else if (key === Key.Success) traits = withTrait(traits, HAS_SUCCESS, load<u32>(from) === TRUE);
    else if (key === Key.User) traits |= HAS_USER;
    else if (key === Key.Tgt) traits |= HAS_TARGET;
    else if (key === Key.Schedule) traits |= IS_SCHEDULED;
    else if (key === Key.FunArgs) {
      argumentsStart = from;
      argumentsEnd = to;
    }
    if (to - from >= LONG_LIST && byte(from) === OPEN_LIST) noteList(key, from, to);
  }
  if (!hasFunction) put(FUNCTION, 0);
  if ((traits & IS_SCHEDULED) !== 0) putWord(ARGUMENTS, argumentsStart, argumentsEnd);
  if (isOdd) {
    put(OMITTED, 0);
    forgetLists();
  }
  put(TRAITS, traits);
  isUsual = hasStamp && !isOdd;
  return at;
}
