import { type Data, isData } from "../../salt/values.js";
import { parseJson } from "../text/open-literal.js";
import { patternOf, sameBytes, skipValue } from "./bytes.js";
import type { NameTable } from "./names.js";

const LIST_KEYS = ["minions", "tgt"].map((key) => ({ key, opening: patternOf(`"${key}": ["`) }));
const QUOTE = 34;
const COMMA = 44;

/**
 * Parses a publish, whose lists of minions are nearly all of its bytes. Salt sends the same list up to three times
 * in a row, and it then comes back as the same array.
 */
export class ListParser {
  private readonly decoder = new TextDecoder();
  private last: { ids: string[]; view: DataView; start: number; length: number } | undefined;

  constructor(private readonly names: NameTable) {}

  /** The bytes of an earlier chunk may have been overwritten. */
  forget(): void {
    this.last = undefined;
  }

  /** The object from `open` to `end`; nothing if it is not laid out as Python writes it. */
  parse(bytes: Uint8Array, view: DataView, open: number, end: number): Data | undefined {
    const lists: [string, string[]][] = [];
    let rest = "";
    let copied = open;
    for (let at = open + 1; bytes[at] === QUOTE; ) {
      const list = LIST_KEYS.find(({ opening }) => opening.standsAt(view, at, end));
      const keyEnd = skipValue(bytes, at, end);
      if (keyEnd < 0 || bytes[keyEnd + 1] !== 32) return undefined;
      const ids = list && this.readIds(view, keyEnd + 2, end);
      if (list && !ids) return undefined;
      at = ids ? keyEnd + 2 + (this.last?.length ?? 0) : skipValue(bytes, keyEnd + 2, end);
      if (at < 0) return undefined;
      if (list && ids) {
        lists.push([list.key, ids]);
        rest += `${this.decoder.decode(bytes.subarray(copied, keyEnd + 2))}null`;
        copied = at;
      }
      if (bytes[at] !== COMMA) break;
      at += 2;
    }
    const data = lists.length > 0 ? parseJson(rest + this.decoder.decode(bytes.subarray(copied, end))) : undefined;
    if (!isData(data)) return undefined;
    for (const [key, ids] of lists) data[key] = ids;
    return data;
  }

  private readIds(view: DataView, start: number, end: number): string[] | undefined {
    const { last, names } = this;
    if (last && start + last.length <= end && sameBytes(view, start, last.view, last.start, last.length))
      return last.ids;
    const ids: string[] = [];
    for (let at = start + 2; ; at += 4) {
      const id = names.read(view, at, end);
      at += names.length;
      if (id === undefined || at + 4 > end) return undefined;
      ids.push(id);
      if (view.getUint32(at) === 0x222c2022 /* ", " */) continue;
      if (view.getUint16(at) !== 0x225d /* "] */) return undefined;
      this.last = { ids, view, start, length: at + 2 - start };
      return ids;
    }
  }
}
