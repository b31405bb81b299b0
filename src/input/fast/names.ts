import { hashText, intern } from "../../salt/values.js";
import { asciiOf, sameBytes } from "./bytes.js";

/** An id that reads the same in a tag and in JSON. */
const PLAIN_ID = /^[\w.@-]{1,255}$/;
const MOST_NAMES = 500_000;
const HASH = 0;
const START = 1;
const LENGTH = 2;
const NUMBER = 3;
const STRIDE = 4;

/** Whether one of four bytes is a quote, a space or a control character. Any of those ends an id. */
const holdsEnd = (word: number): boolean => (((word - 0x23232323) | 0) & ~word & 0x80808080) !== 0;

/** Turns minion ids in bytes into strings, making each string once. Flat arrays keep it within the processor's cache. */
export class NameTable {
  /** Of the name that was read last: its number in this table, its length in bytes, and its `hashText`. */
  number = 0;
  length = 0;
  hash = 0;
  private slots = new Int32Array(1024 * STRIDE);
  private spellings = new DataView(new ArrayBuffer(1 << 14));
  private spelled = 0;
  private readonly texts: string[] = [];
  private readonly hashes: number[] = [];

  /** The id from `start` up to the next quote or tab, or up to `end`. */
  read(view: DataView, start: number, end: number): string | undefined {
    let hash = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      if (holdsEnd(word)) break;
      hash = Math.imul(hash ^ word, 0x9e3779b1) ^ (hash >>> 15);
    }
    for (; at < end && view.getUint8(at) > 0x22; at++)
      hash = Math.imul(hash ^ view.getUint8(at), 0x9e3779b1) ^ (hash >>> 15);
    const length = at - start;
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = ((hash >>> 8) * STRIDE) & mask;
    for (; slots[slot + LENGTH] !== 0; slot = (slot + STRIDE) & mask) {
      if (
        slots[slot + HASH] !== hash ||
        slots[slot + LENGTH] !== length ||
        !sameBytes(view, start, this.spellings, slots[slot + START] as number, length)
      )
        continue;
      this.length = length;
      this.number = slots[slot + NUMBER] as number;
      this.hash = this.hashes[this.number] as number;
      return this.texts[this.number];
    }
    return this.add(new Uint8Array(view.buffer, view.byteOffset + start, Math.min(length, 256)), hash, slot);
  }

  private add(bytes: Uint8Array, hash: number, slot: number): string | undefined {
    const text = asciiOf(bytes, 0, bytes.length);
    if (!PLAIN_ID.test(text) || this.texts.length >= MOST_NAMES) return undefined;
    if (this.spelled + bytes.length > this.spellings.byteLength) {
      const larger = new Uint8Array(2 * this.spellings.byteLength);
      larger.set(new Uint8Array(this.spellings.buffer));
      this.spellings = new DataView(larger.buffer);
    }
    new Uint8Array(this.spellings.buffer).set(bytes, this.spelled);
    this.slots.set([hash, this.spelled, bytes.length, this.texts.length], slot);
    this.spelled += bytes.length;
    [this.number, this.length, this.hash] = [this.texts.length, bytes.length, hashText(text)];
    this.hashes.push(this.hash);
    this.texts.push(intern(text));
    if (2 * STRIDE * this.texts.length > this.slots.length) this.grow();
    return this.texts.at(-1);
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    const mask = this.slots.length - 1;
    for (let from = 0; from < old.length; from += STRIDE) {
      let slot = (((old[from + HASH] as number) >>> 8) * STRIDE) & mask;
      while (old[from + LENGTH] !== 0 && this.slots[slot + LENGTH] !== 0) slot = (slot + STRIDE) & mask;
      if (old[from + LENGTH] !== 0) this.slots.set(old.subarray(from, from + STRIDE), slot);
    }
  }
}
