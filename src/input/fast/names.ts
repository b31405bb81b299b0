import { hashText } from "../../salt/values.js";
import { Pattern } from "./bytes.js";

export interface Name {
  text: string;
  hash: number;
  pattern: Pattern;
}

/** The bytes of an id that reads the same in a tag and in JSON. */
const IS_PLAIN = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.@-]/.test(String.fromCharCode(byte))));
const MOST_NAMES = 500_000;

/** Turns minion ids in bytes into strings, making each string once. */
export class NameTable {
  private readonly byHash = new Map<number, Name>();

  /** The id that starts at `start` and runs up to the first byte that no plain id holds. */
  read(bytes: Uint8Array, view: DataView, start: number, end: number): Name | undefined {
    let hash = 0;
    let at = start;
    for (let byte = bytes[at] as number; IS_PLAIN[byte] === 1; byte = bytes[++at] as number) hash = (Math.imul(hash, 16777619) + byte) | 0;
    // Thirty bits stay a small integer on every engine, which a Map looks up fastest.
    const known = this.byHash.get(hash & 0x3fffffff);
    if (known) return known.pattern.length === at - start && known.pattern.standsAt(view, start, end) ? known : undefined;
    if (at === start || at - start > 255 || this.byHash.size >= MOST_NAMES) return undefined;
    const text = String.fromCharCode(...bytes.subarray(start, at));
    const name = { text, hash: hashText(text), pattern: new Pattern(bytes.subarray(start, at)) };
    this.byHash.set(hash & 0x3fffffff, name);
    return name;
  }
}
