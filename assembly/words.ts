// Numbers short spellings, so that the caller makes a string of each id once. It is a cache: when full, it starts anew.
import { GENERATION, INPUT, MOST_WORDS, SLOTS, SPELLINGS, WORDS } from "../src/input/fast/layout";
import { get, put } from "./record";

const LONGEST = 255;
const SLOT_COUNT = 2 * MOST_WORDS;
/** Spellings made to collide then cost a plain parse, and not a search of the whole table. */
const MOST_PROBES = 64;

/** Word 0 stands for none. */
let count = 1;
let spelled = SPELLINGS;

function isFull(more: i32): bool {
  return count + more > MOST_WORDS || spelled + more * LONGEST > INPUT;
}

/** Call between events, since it voids the words given so far. */
export function makeRoom(): void {
  if (!isFull(8)) return;
  memory.fill(SLOTS, 0, 4 * SLOT_COUNT);
  count = 1;
  spelled = SPELLINGS;
  put(GENERATION, get(GENERATION) + 1);
}

function isSpelt(word: i32, start: i32, length: i32): bool {
  if (load<i32>(8 * word, WORDS + 4) !== length) return false;
  const spelling = load<i32>(8 * word, WORDS);
  for (let at = 0; at < length; at += 16) {
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(spelling + at), v128.load(start + at))));
    if (same < 16) return at + same >= length;
  }
  return true;
}

function slotOf(start: i32, length: i32): i32 {
  const factor: u64 = 0x9e3779b97f4a7c15;
  if (length < 8) return <i32>((((load<u64>(start) << (64 - 8 * length)) >> 8) * factor) >> 46);
  let hash: u64 = 0;
  for (let at = 0; at + 8 < length; at += 8) hash = rotl((hash ^ load<u64>(start + at)) * factor, 29);
  return <i32>(((hash ^ load<u64>(start + length - 8)) * factor) >> 46);
}

/** The number of the spelling from `start` to `end`, or 0. */
export function wordAt(start: i32, end: i32): i32 {
  const length = end - start;
  if (length < 1 || length > LONGEST) return 0;
  const first = slotOf(start, length);
  for (let probe = 0; probe < MOST_PROBES; probe++) {
    const slot = 4 * ((first + probe) & (SLOT_COUNT - 1));
    const word = load<i32>(slot, SLOTS);
    if (word !== 0) {
      if (inline.always(isSpelt(word, start, length))) return word;
      continue;
    }
    if (isFull(1)) return 0;
    memory.copy(spelled, start, length);
    store<i32>(8 * count, spelled, WORDS);
    store<i32>(8 * count, length, WORDS + 4);
    store<i32>(slot, count, SLOTS);
    spelled += length;
    return count++;
  }
  return 0;
}

/** Puts a word into a field that mostly keeps its value from one event to the next. Says whether there was one. */
export function putWord(field: i32, start: i32, end: i32): bool {
  const last = get(field);
  if (last === 0 || last >= count || !inline.always(isSpelt(last, start, end - start))) put(field, wordAt(start, end));
  return get(field) !== 0;
}
