import { OMITTED_STATES, slsListOf, WHOLE_SLS_LIST } from "../../salt/states.js";
import { type Data, intern, isData, setField } from "../../salt/values.js";
import { needsCleaning } from "../text/clean.js";
import { BODY_END, BODY_START, DATA_END, DATA_START, FIELDS, OMITTED, SIZE, SLS_HASH } from "./layout.js";
import type { ScannedEvent } from "./scanned-event.js";
import type { Words } from "./scans.js";

const MOST_KNOWN_LISTS = 64;
const MOST_SLS_LISTS = 10_000;
/** By `MINIONS_KEY` and the like. */
const LIST_KEYS = ["minions", "tgt", "present"];

interface KnownList {
  words: Words;
  numbers: Int32Array;
  ids: string[];
}

function areSame(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Parses a scanned event, but for the two things that are nearly all of a bus's bytes. */
export class Abridger {
  /** The one used last comes first. */
  private known: KnownList[] = [];
  private cleans = false;
  private readonly slsLists = new Map<number, string>();

  /** Nothing if the plain parser `cleans` such an event's lines first, and would find something to clean. */
  parse(event: ScannedEvent, cleans: boolean): Data | undefined {
    this.cleans = cleans;
    return event.get(OMITTED) > 0 ? this.withoutQuietStates(event) : this.withKnownLists(event);
  }

  /** A fleet has few different lists, and only the first run with each is parsed. */
  slsListOf(event: ScannedEvent): string {
    const { slsLists } = this;
    const known = slsLists.get(event.get(SLS_HASH));
    if (known !== undefined) return known;
    const run: Data = JSON.parse(event.text(BODY_START, BODY_END));
    const list = intern(slsListOf(Object.fromEntries(Object.entries(run).filter(([, state]) => isData(state)))));
    if (slsLists.size >= MOST_SLS_LISTS) slsLists.clear();
    slsLists.set(event.get(SLS_HASH), list);
    return list;
  }

  private withoutQuietStates(event: ScannedEvent): Data | undefined {
    const members: string[] = [];
    for (let field = FIELDS; field < event.get(SIZE); field += 2) members.push(event.text(field, field + 1));
    const data = this.parsed(
      `${event.text(DATA_START, BODY_START)}{${members.join()}}${event.text(BODY_END, DATA_END)}`,
    );
    if (isData(data?.return))
      Object.assign(data.return, { [OMITTED_STATES]: event.get(OMITTED), [WHOLE_SLS_LIST]: this.slsListOf(event) });
    return data;
  }

  private withKnownLists(event: ScannedEvent): Data | undefined {
    const lists: [key: string, ids: string[]][] = [];
    let text = "";
    let copied = DATA_START;
    for (let field = FIELDS; field < event.get(SIZE); field += 4 + event.get(field + 3)) {
      const first = event.row + field + 4;
      const ids = this.listOf(event.rows.subarray(first, first + event.get(field + 3)), event.words);
      if (!ids) continue;
      lists.push([LIST_KEYS[event.get(field)] as string, ids]);
      text += `${event.text(copied, field + 1)}null`;
      copied = field + 2;
    }
    const data = this.parsed(text + event.text(copied, DATA_END));
    for (const [key, ids] of lists) if (data?.[key] === null) setField(data, key, ids);
    return data;
  }

  private parsed(text: string): Data | undefined {
    return this.cleans && needsCleaning(text) ? undefined : (JSON.parse(text) as Data);
  }

  /** Salt sends a list up to three times in a row, and again for the next job on that target. It is then the same array. */
  private listOf(numbers: Int32Array, words: Words): string[] | undefined {
    let list = this.known.find((each) => each.words === words && areSame(each.numbers, numbers));
    if (!list) {
      const ids: string[] = [];
      for (let at = 0; at < numbers.length; at++) {
        if (!words.isName[numbers[at] as number]) return undefined;
        ids.push(words.texts[numbers[at] as number] as string);
      }
      list = { words, numbers: numbers.slice(), ids };
    }
    this.known = [list, ...this.known.filter((other) => other !== list)].slice(0, MOST_KNOWN_LISTS);
    return list.ids;
  }
}
