// Turns the long lists of ids in an event into lists of words.
import { LISTS, MINIONS_KEY, MOST_LISTS, MOST_NAMES, NAMES, PRESENT_KEY, TARGET_KEY } from "../src/input/fast/layout";
import { byte, OPEN_LIST, QUOTE, spaces, text } from "./json";
import { Key } from "./keys";
import { wordLike } from "./words";

let listCount = 0;

export function forgetLists(): void {
  listCount = 0;
}

export function noteList(key: Key, from: i32, to: i32): void {
  if (listCount === MOST_LISTS || (key !== Key.Minions && key !== Key.Tgt && key !== Key.Present)) return;
  store<i32>(12 * listCount, key === Key.Minions ? MINIONS_KEY : key === Key.Tgt ? TARGET_KEY : PRESENT_KEY, LISTS);
  store<i32>(12 * listCount, from, LISTS + 4);
  store<i32>(12 * listCount++, to, LISTS + 8);
}

/** Puts the words of a list that has been scanned at `NAMES`, and gives their count; 0 unless all are short text. */
function readNames(start: i32): i32 {
  let count = 0;
  for (let at = spaces(start + 1); byte(at) === QUOTE && count < MOST_NAMES; at = inline.always(spaces(at + 1))) {
    const end = inline.always(text(at));
    // A list is often the last one again.
    const word = inline.always(wordLike(load<i32>(4 * count, NAMES), at + 1, end - 1));
    if (word === 0) return 0;
    store<i32>(4 * count++, word, NAMES);
    at = inline.always(spaces(end));
    if (byte(at) === OPEN_LIST + 2) return count;
  }
  return 0;
}

export function writeLists(start: i32): i32 {
  let at = start;
  for (let list = 0; list < listCount; list++) {
    const count = readNames(load<i32>(12 * list, LISTS + 4));
    if (count === 0) continue;
    memory.copy(at, LISTS + 12 * list, 12);
    store<i32>(at, count, 12);
    memory.copy(at + 16, NAMES, 4 * count);
    at += 16 + 4 * count;
  }
  return at;
}
