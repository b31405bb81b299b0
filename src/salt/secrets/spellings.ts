import { bisect, detach } from "../values.js";
import { MASK } from "./names.js";

/** A shorter secret would blot out ordinary words. */
export const SHORTEST = 6;
const CUT = "…";

/** Each character moves five bits up, so the hash is that of the last six. */
const roll = (hash: number, code: number): number => ((hash << 5) ^ code) & 0x3fffffff;

function hashOfStart(text: string): number {
  let hash = 0;
  for (let at = 0; at < SHORTEST; at++) hash = roll(hash, text.charCodeAt(at));
  return hash;
}

/** A secret that is a plain word or number does not count inside a longer one. */
function isInsideWord(text: string, from: number, to: number): boolean {
  const kind = [/^[A-Za-z]+$/, /^\d+$/].find((each) => each.test(text.slice(from, to)));
  return kind !== undefined && (kind.test(text.charAt(from - 1)) || kind.test(text.charAt(to)));
}

/** Finds many texts at once, in a time that hardly depends on how many they are. */
export class Spellings {
  private readonly all = new Set<string>();
  private readonly starts = new Set<number>();
  private sorted: string[] = [];
  private isSorted = true;

  /** Past `most`, the older half is forgotten. */
  constructor(private readonly most: number) {}

  get size(): number {
    return this.all.size;
  }

  values(): Iterable<string> {
    return this.all;
  }

  /** Says whether it was new. */
  add(text: string): boolean {
    if (text.length < SHORTEST || this.all.has(text)) return false;
    if (this.all.size >= this.most) this.forgetHalf();
    const kept = detach(text);
    this.all.add(kept);
    this.starts.add(hashOfStart(kept));
    this.sorted.push(kept);
    this.isSorted = false;
    return true;
  }

  /** Masks each of them, also where the text was shortened in the middle of one. `spares` may keep a stretch. */
  mask(text: string, spares?: (from: number, to: number) => boolean): string {
    if (this.all.size === 0) return text;
    let masked = "";
    let done = 0;
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const from = at + 1 - SHORTEST;
      if (from < 0 || !this.starts.has(hash)) continue;
      const to = from + this.lengthAt(text.slice(from));
      if (to <= Math.max(from, done) || isInsideWord(text, from, to) || spares?.(from, to)) continue;
      // Two secrets that overlap become one mask.
      if (from >= done) masked += text.slice(done, from) + MASK;
      done = to;
    }
    return masked + text.slice(done);
  }

  /** The length of the longest one with which the text begins, or 0. */
  private lengthAt(text: string): number {
    const { sorted } = this;
    if (!this.isSorted) sorted.sort();
    this.isSorted = true;
    for (let rest = text, isWhole = true; rest.length >= SHORTEST; isWhole = false) {
      const after = bisect(sorted.length, (index) => (sorted[index] as string) > rest);
      // Its two neighbours in the order share the longest starts with it.
      const [lower = "", upper = ""] = [sorted[after - 1], sorted[after]];
      const [withLower, withUpper] = [commonLength(lower, rest), commonLength(upper, rest)];
      const longest = Math.max(withLower, withUpper);
      if (isWhole && longest >= SHORTEST && text[longest] === CUT) return longest;
      if (withLower === lower.length) return withLower;
      rest = rest.slice(0, withLower);
    }
    return 0;
  }

  private forgetHalf(): void {
    const newer = [...this.all].slice(this.most / 2);
    this.all.clear();
    this.starts.clear();
    this.sorted = [];
    for (const text of newer) this.add(text);
  }
}

function commonLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
