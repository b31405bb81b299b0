// The scanner: it writes a row for each whole event among some lines, and passes over the other lines.
import { END, FIELDS, LAST_ROW, OMITTED, RECORD_AT, RETURN, ROWS, SIZE, START, TOPIC } from "../src/input/fast/layout";
import { writeMembers } from "./body";
import { DECLINED, event, UNFINISHED } from "./event";
import { find, NEWLINE } from "./json";
import { writeLists } from "./lists";
import { get, put } from "./record";
import { forgetWords, hasRoom } from "./words";

export { setDetail } from "./body";
export { generation, wordCount } from "./words";

export let rowsEnd = ROWS;

function addRow(start: i32, end: i32): void {
  const row = rowsEnd;
  if (get(TOPIC) !== RETURN) put(OMITTED, 0);
  // `memory.copy` would call out of the module.
  for (let at = 0; at < 4 * FIELDS; at += 16) v128.store(row + at, v128.load(at, RECORD_AT));
  rowsEnd = get(OMITTED) > 0 ? writeMembers(row + 4 * FIELDS) : writeLists(row + 4 * FIELDS);
  store<i32>(row, start, 4 * START);
  store<i32>(row, end, 4 * END);
  store<i32>(row, (rowsEnd - row) >> 2, 4 * SIZE);
}

/** Gives where it stopped, which is `start` only if an event goes on past `end`. A newline must precede `end`, and zeros follow it. */
export function scan(start: i32, end: i32): i32 {
  if (!hasRoom()) forgetWords();
  rowsEnd = ROWS;
  let at = start;
  while (at < end && rowsEnd <= LAST_ROW && hasRoom()) {
    const next = event(at, end);
    if (next === UNFINISHED) break;
    if (next !== DECLINED) addRow(at, next);
    at = next === DECLINED ? find(<i8>NEWLINE, at, end) + 1 : next;
  }
  return at;
}
