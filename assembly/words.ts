// Numbers short spellings, so that the caller makes a string of each id once. It is a cache: when full, it starts anew.
import { INPUT, MOST_WORDS, SLOTS, SPELLINGS, WORDS } from "../src/input/fast/layout";
import { get, put } from "./record";

const LONGEST = 255;
/** A spelling follows its word's number and its length. */
const HEAD = 8;
/** Spellings made to collide then cost a plain parse, and not a search of the whole table. */
const MOST_PROBES = 64;

/** Word 0 stands for none. */
export let wordCount = 1;
/** It grows whenever the words are forgotten. */
export let generation = 0;
let spelled = SPELLINGS;
/** The table grows with the fleet, since it is quick only while it fits the processor's cache. */
let slotCount = 1024;

function isFull(more: i32): bool {
  return wordCount + more > MOST_WORDS || spelled + more * (HEAD + LONGEST + 4) > INPUT;
}

/** Whether the words of one more event will fit, but for its lists. */
export function hasRoom(): bool {
  return !isFull(8);
}

/** It voids the words given so far. */
export function forgetWords(): void {
  memory.fill(SLOTS, 0, 4 * slotCount);
  wordCount = 1;
  spelled = SPELLINGS;
  generation++;
}

function isSpelt(spelling: i32, start: i32, length: i32): bool {
  if (load<i32>(spelling - 4) !== length) return false;
  for (let at = 0; at < length; at += 16) {
    const same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(spelling + at), v128.load(start + at))));
    if (same < 16) return at + same >= length;
  }
  return true;
}

function hashOf(start: i32, length: i32): i32 {
  const factor: u64 = 0x9e3779b97f4a7c15;
  if (length < 8) return <i32>((((load<u64>(start) << (64 - 8 * length)) >> (64 - 8 * length)) * factor) >> 40);
  let hash: u64 = 0;
  for (let at = 0; at + 8 < length; at += 8) hash = rotl((hash ^ load<u64>(start + at)) * factor, 29);
  hash = (hash ^ load<u64>(start + length - 8)) * factor;
  return <i32>(((hash ^ (hash >> 32)) * factor) >> 40);
}

/** The slot that holds this spelling, or else an empty one for it, or else -1. */
function slotOf(start: i32, length: i32): i32 {
  const first = inline.always(hashOf(start, length));
  for (let probe = 0; probe < MOST_PROBES; probe++) {
    const slot = 4 * ((first + probe) & (slotCount - 1));
    const spelling = load<i32>(slot, SLOTS);
    if (spelling === 0 || inline.always(isSpelt(spelling, start, length))) return slot;
  }
  return -1;
}

function grow(): void {
  slotCount *= 2;
  memory.fill(SLOTS, 0, 4 * slotCount);
  for (let word = 1; word < wordCount; word++) {
    const spelling = load<i32>(4 * word, WORDS);
    const slot = slotOf(spelling, load<i32>(spelling - 4));
    if (slot >= 0) store<i32>(slot, spelling, SLOTS);
  }
}

function add(slot: i32, start: i32, length: i32): i32 {
  if (isFull(1)) return 0;
  const spelling = spelled + HEAD;
  store<i32>(spelling - HEAD, wordCount);
  store<i32>(spelling - 4, length);
  memory.copy(spelling, start, length);
  store<i32>(4 * wordCount, spelling, WORDS);
  store<i32>(slot, spelling, SLOTS);
  spelled = (spelling + length + 3) & ~3;
  if (2 * ++wordCount > slotCount) grow();
  return wordCount - 1;
}

/** The number of the spelling from `start` to `end`, or 0. */
export function wordAt(start: i32, end: i32): i32 {
  const length = end - start;
  const slot = length < 1 || length > LONGEST ? -1 : inline.always(slotOf(start, length));
  if (slot < 0) return 0;
  const spelling = load<i32>(slot, SLOTS);
  return spelling === 0 ? add(slot, start, length) : load<i32>(spelling - HEAD);
}

/** Gives `likely` if it is that word, which spares the search. */
export function wordLike(likely: i32, start: i32, end: i32): i32 {
  const isIt =
    likely > 0 && likely < wordCount && inline.always(isSpelt(load<i32>(4 * likely, WORDS), start, end - start));
  return isIt ? likely : wordAt(start, end);
}

/** Puts a word into a field that mostly keeps its value from one event to the next. Says whether there was one. */
export function putWord(field: i32, start: i32, end: i32): bool {
  put(field, wordLike(get(field), start, end));
  return get(field) !== 0;
}
