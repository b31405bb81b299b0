// Steps from one value of an object to the next. Salt writes the same keys in the same order again and again, so what
// stood between two values is remembered, and the next time it is only compared.
import { SHAPE_SIZE, SHAPES, SHAPES_PER_FORM } from "../src/input/fast/layout";
import {
  addLineBreaks,
  afterKey,
  allowsLines,
  byte,
  CLOSE,
  escapeAt,
  keyOf,
  lineBreaks,
  nextKey,
  QUOTE,
  SPACE,
  spaces,
  spell,
  text,
} from "./json";

export enum Key {
  Other,
  /** The object is closed, or broken. */
  None,
  /** An escape could spell any key. */
  Escaped,
  Underscored,
  Sls,
  Stamp,
  Return,
  Fun,
  FunArgs,
  Cmd,
  Retcode,
  Success,
  User,
  Tgt,
  Schedule,
  Minions,
  Present,
  Result,
  Changes,
  Duration,
}

/** A shape is a row of gaps. A gap begins with the bytes between two values, and these follow. */
const LONGEST = 32;
const LENGTH = 32;
/** A bit for each of those bytes that lies past the length. */
const IGNORED = 36;
const KEY = 40;
const LINE_BREAKS = 44;
/** The byte after the gap must be above this, or the gap would go on. */
const FLOOR = 46;
const GAP_SIZE = 48;
const NEVER = 0xff;

const STAMP = spell("_stamp");
const SLS = spell("__sls__");
const RETURN = spell("return");
const FUN = spell("fun");
const FUN_ARGS = spell("fun_args");
const CMD = spell("cmd");
const RETCODE = spell("retcode");
const SUCCESS = spell("success");
const USER = spell("user");
const TGT = spell("tgt");
const SCHEDULE = spell("schedule");
const MINIONS = spell("minions");
const PRESENT = spell("present");
const RESULT = spell("result");
const CHANGES = spell("changes");
const DURATION = spell("duration");

function keyAt(start: i32, end: i32): Key {
  const key = keyOf(start, end);
  if (escapeAt > start) return Key.Escaped;
  if (byte(start + 1) === 0x5f) return key === STAMP ? Key.Stamp : key === SLS ? Key.Sls : Key.Underscored;
  if (key === RETURN) return Key.Return;
  if (key === FUN) return Key.Fun;
  if (key === FUN_ARGS) return Key.FunArgs;
  if (key === CMD) return Key.Cmd;
  if (key === RETCODE) return Key.Retcode;
  if (key === SUCCESS) return Key.Success;
  if (key === USER) return Key.User;
  if (key === TGT) return Key.Tgt;
  if (key === SCHEDULE) return Key.Schedule;
  if (key === MINIONS) return Key.Minions;
  if (key === PRESENT) return Key.Present;
  if (key === RESULT) return Key.Result;
  if (key === CHANGES) return Key.Changes;
  return key === DURATION ? Key.Duration : Key.Other;
}

function learn(gap: i32, start: i32): i32 {
  const breaksBefore = lineBreaks;
  const at = gap % SHAPE_SIZE === 0 ? spaces(start + 1) : nextKey(start);
  const keyEnd = byte(at) === QUOTE ? text(at) : 0;
  const end = byte(at) === CLOSE ? at + 1 : afterKey(keyEnd);
  const isClosed = keyEnd === 0 || end === 0;
  const length = end - start;
  v128.store(gap, v128.load(start));
  v128.store(gap, v128.load(start, 16), 16);
  const isKept = end !== 0 && length <= LONGEST;
  store<i32>(gap, isKept ? length : 0, LENGTH);
  store<i32>(gap, <i32>((<i64>-1) << length), IGNORED);
  store<i32>(gap, isClosed ? Key.None : keyAt(at, keyEnd), KEY);
  store<i16>(gap, lineBreaks - breaksBefore, LINE_BREAKS);
  store<i16>(gap, isKept ? (isClosed ? -1 : SPACE) : NEVER, FLOOR);
  return end;
}

/** The first gap of a shape. A gap that holds line breaks must not be accepted in a form that has none. */
export function firstGap(shape: i32): i32 {
  return SHAPES + SHAPE_SIZE * (shape + (allowsLines ? SHAPES_PER_FORM : 0));
}

/** The members of a long object share its last gap. */
export function nextGap(gap: i32): i32 {
  return (gap & (SHAPE_SIZE - 1)) < SHAPE_SIZE - 2 * GAP_SIZE ? gap + GAP_SIZE : gap;
}

/** From an opening brace or the end of a value to the next value, or past the closing brace. */
export function overGap(gap: i32, start: i32): i32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(start), v128.load(gap)));
  const high = i8x16.bitmask(i8x16.eq(v128.load(start, 16), v128.load(gap, 16)));
  const end = start + load<i32>(gap, LENGTH);
  if ((low | (high << 16) | load<i32>(gap, IGNORED)) !== -1 || inline.always(byte(end)) <= load<i16>(gap, FLOOR))
    return learn(gap, start);
  inline.always(addLineBreaks(load<i16>(gap, LINE_BREAKS)));
  return end;
}

/** The key in the gap that was just passed. */
export function keyIn(gap: i32): Key {
  return load<i32>(gap, KEY);
}
