import { parseStamp } from "../../salt/time.js";
import { asciiOf } from "./bytes.js";

/** The length of `2025-02-11T19:44:48.480580`. */
export const STAMP_LENGTH = 26;

/** A digit's upper half is 3, and stays so when 6 is added. */
const areDigits = (word: number): boolean =>
  (word & 0xf0f0f0f0) === 0x30303030 && ((word + 0x06060606) & 0xf0f0f0f0) === 0x30303030;

const numberOfDigits = (word: number): number =>
  ((word >> 24) & 15) * 1000 + ((word >> 16) & 15) * 100 + ((word >> 8) & 15) * 10 + (word & 15);

/** Reads stamps from bytes. Most share their minute with the one before, so only the seconds are read anew. */
export class StampReader {
  private date = 0;
  private time = 0;
  private minute = Number.NaN;

  /** NaN if there is no full stamp at `at`. */
  read(bytes: Uint8Array, view: DataView, at: number): number {
    if (view.getFloat64(at, true) !== this.date || view.getFloat64(at + 8, true) !== this.time) {
      this.date = view.getFloat64(at, true);
      this.time = view.getFloat64(at + 8, true);
      this.minute = parseStamp(`${asciiOf(bytes, at, at + 16)}:00`) ?? Number.NaN;
    }
    // The rest is `:ss.ffffff`. Its eight digits are checked and added up four at a time.
    const high = (view.getUint16(at + 17) << 16) | view.getUint16(at + 20);
    const low = view.getInt32(at + 22);
    if (bytes[at + 16] !== 58 || bytes[at + 19] !== 46 || !areDigits(high) || !areDigits(low)) return Number.NaN;
    const micros = numberOfDigits(high) * 10_000 + numberOfDigits(low);
    return micros < 60_000_000 ? this.minute + micros : Number.NaN;
  }
}
