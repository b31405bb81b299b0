import { type Data, isData } from "../../salt/values.js";
import { parseJson } from "../text/open-literal.js";
import { patternOf, sameBytes, skipValue } from "./bytes.js";
import type { NameTable } from "./names.js";

const LIST_KEYS = ["minions", "tgt"].map((key) => ({ key, opening: patternOf(`"${key}": ["`) }));
const QUOTE = 34;
const COMMA = 44;
const MOST_KNOWN_LISTS = 64;

interface KnownList {
  ids: string[];
  spelling: DataView;
}

/**
 * Parses a publish, whose lists of minions are nearly all of its bytes. Salt sends a list up to three times in a row,
 * and again for the next job on that target. A list that it has lately read comes back as the same array.
 */
export class ListParser {
  private readonly decoder = new TextDecoder();
  /** The one used last comes first. */
  private known: KnownList[] = [];

  constructor(private readonly names: NameTable) {}

  /** The object from `open` to `end`; nothing if it is not laid out as Python writes it. */
  parse(bytes: Uint8Array, view: DataView, open: number, end: number): Data | undefined {
    const lists: [string, string[]][] = [];
    let rest = "";
    let copied = open;
    for (let at = open + 1; bytes[at] === QUOTE; at += 2) {
      const key = LIST_KEYS.find(({ opening }) => opening.standsAt(view, at, end))?.key;
      const value = skipValue(bytes, at, end) + 2;
      if (value < at || bytes[value - 1] !== 32) return undefined;
      const list = key === undefined ? undefined : this.listAt(view, value, end);
      at = key === undefined ? skipValue(bytes, value, end) : list ? value + list.spelling.byteLength : -1;
      if (at < 0) return undefined;
      if (key && list) {
        lists.push([key, list.ids]);
        rest += `${this.decoder.decode(bytes.subarray(copied, value))}null`;
        copied = at;
      }
      if (bytes[at] !== COMMA) break;
    }
    const data = lists.length > 0 ? parseJson(rest + this.decoder.decode(bytes.subarray(copied, end))) : undefined;
    if (!isData(data)) return undefined;
    for (const [key, ids] of lists) data[key] = ids;
    return data;
  }

  private listAt(view: DataView, start: number, end: number): KnownList | undefined {
    const standsHere = ({ spelling }: KnownList): boolean =>
      start + spelling.byteLength <= end && sameBytes(view, start, spelling, 0, spelling.byteLength);
    const list = this.known.find(standsHere) ?? this.readList(view, start, end);
    if (list) this.known = [list, ...this.known.filter((other) => other !== list)].slice(0, MOST_KNOWN_LISTS);
    return list;
  }

  private readList(view: DataView, start: number, end: number): KnownList | undefined {
    const { names } = this;
    const ids: string[] = [];
    for (let at = start + 2; ; at += 4) {
      const id = names.read(view, at, end);
      at += names.length;
      if (id === undefined || at + 4 > end) return undefined;
      ids.push(id);
      if (view.getUint32(at) === 0x222c2022 /* ", " */) continue;
      if (view.getUint16(at) !== 0x225d /* "] */) return undefined;
      return { ids, spelling: new DataView(view.buffer.slice(view.byteOffset + start, view.byteOffset + at + 2)) };
    }
  }
}
