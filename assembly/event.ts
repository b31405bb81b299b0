// Takes one event in any of four framings, checks that it is whole, and describes it in the record.
import {
  BEACON,
  BLANK_LINES,
  DATA_END,
  DATA_START,
  FRAMING,
  HAS_LONGER_TAG,
  HAS_TARGET,
  IS_SCHEDULED,
  JID_END,
  JID_START,
  LINES,
  LINES_BEFORE,
  MINION,
  OTHER,
  PLAIN,
  PRETTY,
  REFRESH,
  RETURN,
  STREAMED,
  SUBJECT,
  TAG_END,
  TAG_START,
  TOPIC,
  TRAITS,
  WRAPPED,
} from "../src/input/fast/layout";
import { data, isUsual } from "./data";
import {
  afterKey,
  beginEvent,
  between,
  byte,
  CARRIAGE_RETURN,
  closed,
  find,
  keyOf,
  lineBreaks,
  lineStart,
  NEWLINE,
  nextKey,
  OPEN,
  QUOTE,
  spaces,
  spell,
  startsWith,
  text,
} from "./json";
import { get, put } from "./record";
import { putWord, wordAt } from "./words";

/** What `event` gives in place of the event's end. */
export const DECLINED = 0;
export const UNFINISHED = 1;

const TAG = spell("tag");
const DATA = spell("data");
const TAG_LINE = spell("tag: ");
const DATA_LINE = spell("data: {");
const TAB_AND_BRACE = spell("\t{");
const JOB_TAG = spell("salt/job");
const RETURN_PART = spell("/ret/");
const BEACON_TAG = spell("salt/bea");
const BEACON_TAG_END = spell("con/");
const REFRESH_TAG = spell("minion/r");
const REFRESH_TAG_END = spell("efresh/");
const SLASH = 0x2f;
const JID_LENGTH = 20;
const LONGEST_TAG = 900;

/** Steps over letters, digits and `-./:@_`, which read the same in every form. */
function tagEnd(start: i32): i32 {
  for (let at = start; at < start + LONGEST_TAG; at += 16) {
    const bytes = v128.load(at);
    const isLetter = v128.or(inline.always(between(bytes, 0x40, 0x5a)), inline.always(between(bytes, 0x61, 0x7a)));
    const isOther = v128.or(inline.always(between(bytes, 0x2d, 0x3a)), i8x16.eq(bytes, i8x16.splat(0x5f)));
    const length = ctz(~i8x16.bitmask(v128.or(isLetter, isOther)));
    if (length < 16) return at + length;
  }
  return 0;
}

function topicOf(start: i32, end: i32): i32 {
  if (load<u64>(start) === JOB_TAG && byte(start + 8) === SLASH) {
    const jidEnd = find(<i8>SLASH, start + 9, end);
    if (jidEnd - start - 9 < JID_LENGTH || !startsWith(jidEnd, RETURN_PART, 5)) return OTHER;
    put(MINION, wordAt(jidEnd + 5, end));
    put(JID_START, start + 9);
    put(JID_END, jidEnd);
    // The jid of a run that the minion began itself will not come again.
    if ((get(TRAITS) & (HAS_TARGET | IS_SCHEDULED)) !== 0) return RETURN;
    return putWord(SUBJECT, start + 9, jidEnd) ? RETURN : OTHER;
  }
  if (load<u64>(start) === REFRESH_TAG && startsWith(start + 8, REFRESH_TAG_END, 7))
    return putWord(MINION, start + 15, end) ? REFRESH : OTHER;
  if (load<u64>(start) !== BEACON_TAG || !startsWith(start + 8, BEACON_TAG_END, 4)) return OTHER;
  const idEnd = find(<i8>SLASH, start + 12, end);
  const nameEnd = min(end, find(<i8>SLASH, idEnd + 1, end) + 1);
  if (nameEnd < end) put(TRAITS, get(TRAITS) | HAS_LONGER_TAG);
  put(MINION, wordAt(start + 12, idEnd));
  return putWord(SUBJECT, idEnd, nameEnd) ? BEACON : OTHER;
}

function lineEnd(at: i32): i32 {
  if (byte(at) === NEWLINE) return at + 1;
  return byte(at) === CARRIAGE_RETURN && byte(at + 1) === NEWLINE ? at + 2 : 0;
}

/** Events whose tags begin alike mostly have the same keys. The top four bits of a product choose among the shapes. */
function shapeOfTag(): i32 {
  return 1 + ((load<i32>(get(TAG_START) + 5) * 0x9e3779b1) >>> 28);
}

function dataAt(start: i32): i32 {
  const end = byte(start) === OPEN ? data(start, shapeOfTag()) : 0;
  put(DATA_START, start);
  put(DATA_END, end);
  return end;
}

/** `{"tag": …, "data": …}` in either order, and nothing else. */
function wrapper(start: i32): i32 {
  let seen = 0;
  let at = spaces(start + 1);
  while (byte(at) === QUOTE) {
    const keyEnd = text(at);
    const key = keyOf(at, keyEnd);
    const from = afterKey(keyEnd);
    if (key === DATA) at = dataAt(from);
    else if (key !== TAG || byte(from) !== QUOTE) return 0;
    else {
      put(TAG_START, from + 1);
      put(TAG_END, tagEnd(from + 1));
      at = byte(get(TAG_END)) === QUOTE ? get(TAG_END) + 1 : 0;
    }
    seen |= key === DATA ? 1 : 2;
    at = nextKey(at);
  }
  return seen === 3 ? closed(at) : 0;
}

function streamed(start: i32, end: i32): i32 {
  const isAnnounced = startsWith(start, TAG_LINE, 5);
  const line = isAnnounced ? lineEnd(tagEnd(start + 5)) : start;
  if (isAnnounced && line - start < 8) return DECLINED;
  if (line === end) return UNFINISHED;
  const next = startsWith(line, DATA_LINE, 7) ? lineEnd(wrapper(line + 6)) : 0;
  const afterBlank = lineEnd(next);
  put(FRAMING, STREAMED);
  put(LINES_BEFORE, i32(isAnnounced));
  put(BLANK_LINES, i32(afterBlank !== 0));
  return afterBlank !== 0 ? afterBlank : next;
}

function tagged(start: i32, end: i32): i32 {
  const tab = tagEnd(start);
  if (!startsWith(tab, TAB_AND_BRACE, 2)) return DECLINED;
  const isPretty = lineEnd(tab + 2) !== 0;
  beginEvent(isPretty);
  put(FRAMING, isPretty ? PRETTY : PLAIN);
  put(TAG_START, start);
  put(TAG_END, tab);
  const next = lineEnd(dataAt(tab + 1));
  return next === 0 && lineStart === end ? UNFINISHED : next;
}

/** Scans the event whose first line begins at `start`, and gives its end. Zeros must follow `end`. */
export function event(start: i32, end: i32): i32 {
  beginEvent(false);
  put(FRAMING, WRAPPED);
  put(TAG_START, 0);
  put(LINES_BEFORE, 0);
  put(BLANK_LINES, 0);
  const isStreamed = startsWith(start, TAG_LINE, 5) || startsWith(start, DATA_LINE, 7);
  const next = byte(start) === OPEN ? lineEnd(wrapper(start)) : isStreamed ? streamed(start, end) : tagged(start, end);
  if (next <= UNFINISHED) return next;
  if (get(TAG_END) === get(TAG_START)) return DECLINED;
  put(LINES, get(LINES_BEFORE) + 1 + lineBreaks + get(BLANK_LINES));
  put(TOPIC, isUsual ? topicOf(get(TAG_START), get(TAG_END)) : OTHER);
  return next;
}
