import { concatBytes } from "../intake/chunks.js";

const SNIFFED_BYTES = 4;
const [LF, CR] = [10, 13];

/** UTF-16 shows itself by its byte order mark, or by the zero that goes with each ASCII character. */
function utf16Of([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return "utf-16le";
  return (a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d) ? "utf-16be" : undefined;
}

/** Until a text has shown a line feed, a carriage return ends a line. After that it is a terminal's, and ends none. */
class LineEnds {
  private hasLineFeed = false;
  /** Carriage returns that a line feed may yet follow. */
  private pending = 0;

  convert(bytes: Uint8Array): Uint8Array {
    if (this.hasLineFeed) return bytes;
    const feed = bytes.indexOf(LF);
    this.hasLineFeed = feed >= 0;
    const before = feed < 0 ? bytes : bytes.subarray(0, feed);
    if (this.pending === 0 && !before.includes(CR)) return bytes;
    const end = before.findLastIndex((byte) => byte !== CR) + 1;
    const ended = new Uint8Array(end > 0 ? this.pending : 0).fill(LF);
    this.pending += before.length - end - ended.length;
    const lines = before.subarray(0, end).map((byte) => (byte === CR ? LF : byte));
    return concatBytes([ended, lines, bytes.subarray(before.length)]);
  }
}

/** Passes UTF-8 through. Converts UTF-16, as PowerShell and Notepad save it, and bare CR line ends. */
export class Utf8Converter {
  private head: Uint8Array | undefined = new Uint8Array();
  private decoder: TextDecoder | undefined;
  private readonly lineEnds = new LineEnds();

  convert(chunk: Uint8Array): Uint8Array {
    let bytes = chunk;
    if (this.head) {
      if (this.head.length > 0) bytes = concatBytes([this.head, chunk]);
      if (bytes.length < SNIFFED_BYTES) {
        this.head = Uint8Array.from(bytes);
        return new Uint8Array();
      }
      this.head = undefined;
      const encoding = utf16Of(bytes);
      if (encoding) this.decoder = new TextDecoder(encoding);
    }
    return this.lineEnds.convert(
      this.decoder ? new TextEncoder().encode(this.decoder.decode(bytes, { stream: true })) : bytes,
    );
  }

  end(): Uint8Array {
    return this.head ?? new Uint8Array();
  }
}
