import { parseStamp } from "../../salt/time.js";

/** The length of `2025-02-11T19:44:48.480580`. */
export const STAMP_LENGTH = 26;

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
      this.minute = parseStamp(`${String.fromCharCode(...bytes.subarray(at, at + 16))}:00`) ?? Number.NaN;
    }
    if (bytes[at + 16] !== 58 || bytes[at + 19] !== 46) return Number.NaN;
    let micros = 0;
    for (let i = 17; i < STAMP_LENGTH; i++) {
      const digit = (bytes[at + i] as number) - 48;
      if (digit >= 0 && digit <= 9) micros = micros * 10 + digit;
      else if (i !== 19) return Number.NaN;
    }
    return micros < 60_000_000 ? this.minute + micros : Number.NaN;
  }
}
