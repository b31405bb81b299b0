import { OMITTED_STATES, SLOWEST_KEPT } from "../../salt/states.js";
import { type Data, isData, setField } from "../../salt/values.js";
import { needsCleaning } from "../text/clean.js";
import {
  BODY_END,
  BODY_START,
  DATA_END,
  DATA_START,
  LIST_COUNT,
  LISTS,
  MEMBER_COUNT,
  MEMBERS,
  QUIET_COUNT,
  RETURN,
  TIMES,
  TOPIC,
} from "./layout.js";
import type { Scanner } from "./scanner.js";

const MOST_KNOWN_LISTS = 64;
const LIST_KEYS = ['"minions"', '"tgt"', '"present"'];

interface KnownList {
  generation: number;
  numbers: Int32Array;
  ids: string[];
}

function areSame(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Parses the event that was scanned last, but for the two things that are nearly all of a bus's bytes. */
export class Abridger {
  /** The one used last comes first. */
  private known: KnownList[] = [];
  private cleans = false;

  constructor(
    private readonly scanner: Scanner,
    private readonly detail: number,
  ) {}

  /** Nothing if the plain parser `cleans` such an event's lines first, and would find something to clean. */
  parse(cleans: boolean): Data | undefined {
    this.cleans = cleans;
    const { record } = this.scanner;
    const isRun = record[TOPIC] === RETURN && (record[QUIET_COUNT] as number) > 1;
    return isRun ? this.withoutQuietStates() : this.withKnownLists();
  }

  /** One quiet state stays, to show that the body is a state run, or else the slowest where a view lists them. */
  private withoutQuietStates(): Data | undefined {
    const { scanner } = this;
    const { record, ints, doubles } = scanner;
    const durationOf = (member: number): number => doubles[MEMBERS / 8 + 2 * member + 1] as number;
    const mostQuiet = this.detail === TIMES ? SLOWEST_KEPT : 1;
    const [kept, quiet]: [number[], number[]] = [[], []];
    for (let member = 0; member < (record[MEMBER_COUNT] as number); member++) {
      const duration = durationOf(member);
      if (duration < 0) kept.push(member);
      else if (quiet.length < mostQuiet || duration > durationOf(quiet[mostQuiet - 1] as number)) {
        const faster = quiet.findIndex((other) => durationOf(other) < duration);
        quiet.splice(faster < 0 ? quiet.length : faster, 0, member);
        quiet.length = Math.min(quiet.length, mostQuiet);
      }
    }
    const members = [...kept, ...quiet]
      .sort((a, b) => a - b)
      .map((member) =>
        scanner.text(ints[MEMBERS / 4 + 4 * member] as number, ints[MEMBERS / 4 + 4 * member + 1] as number),
      );
    const before = scanner.text(record[DATA_START] as number, record[BODY_START] as number);
    const data = this.parsed(
      `${before}{${members.join()}}${scanner.text(record[BODY_END] as number, record[DATA_END] as number)}`,
    );
    if (isData(data?.return))
      Object.assign(data.return, { [OMITTED_STATES]: (record[QUIET_COUNT] as number) - quiet.length });
    return data;
  }

  private withKnownLists(): Data | undefined {
    const { scanner } = this;
    const { record, ints } = scanner;
    const lists: [key: string, ids: string[]][] = [];
    let [text, copied] = ["", record[DATA_START] as number];
    for (let list = 0; list < (record[LIST_COUNT] as number); list++) {
      const [keyStart = 0, keyEnd = 0, start = 0, end = 0] = ints.subarray(
        LISTS / 4 + 4 * list,
        LISTS / 4 + 4 * list + 4,
      );
      const key = scanner.text(keyStart, keyEnd);
      const ids = LIST_KEYS.includes(key) ? this.listAt(start) : undefined;
      if (!ids) continue;
      lists.push([key.slice(1, -1), ids]);
      text += `${scanner.text(copied, start)}null`;
      copied = end;
    }
    const data = this.parsed(text + scanner.text(copied, record[DATA_END] as number));
    for (const [key, ids] of lists) if (data?.[key] === null) setField(data, key, ids);
    return data;
  }

  private parsed(text: string): Data | undefined {
    return this.cleans && needsCleaning(text) ? undefined : (JSON.parse(text) as Data);
  }

  /** Salt sends a list up to three times in a row, and again for the next job on that target. It is then the same array. */
  private listAt(start: number): string[] | undefined {
    const { scanner } = this;
    const numbers = scanner.namesAt(start);
    const { generation, texts, isName } = scanner;
    let list = this.known.find((each) => each.generation === generation && areSame(each.numbers, numbers));
    if (!list) {
      const ids: string[] = [];
      for (let at = 0; at < numbers.length; at++) {
        if (!isName[numbers[at] as number]) return undefined;
        ids.push(texts[numbers[at] as number] as string);
      }
      if (ids.length === 0) return undefined;
      list = { generation, numbers: numbers.slice(), ids };
    }
    this.known = [list, ...this.known.filter((other) => other !== list)].slice(0, MOST_KNOWN_LISTS);
    return list.ids;
  }
}
