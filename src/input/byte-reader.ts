import { concatBytes } from "../intake/chunks.js";
import { Utf8Converter } from "./encoding.js";
import type { FastPath } from "./fast/fast-path.js";
import { MAX_EVENT_SIZE, TOO_LARGE } from "./limits.js";
import type { Source } from "./source.js";
import { LineReader } from "./text/line-reader.js";

const NEWLINE = 10;
/** Of a line past the limit, enough is kept to tell whose return it was. */
const KEPT_OF_HUGE_LINE = 4096;

/** Cuts one source's bytes into lines. It keeps no chunk, so the caller may fill the same buffer again. */
export class ByteReader {
  private readonly converter = new Utf8Converter();
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private readonly lines: LineReader;
  private partial: Uint8Array[] = [];
  private partialSize = 0;

  constructor(
    readonly source: Source,
    private readonly fastPath: FastPath | undefined,
    private readonly adopt: (bytes: Uint8Array) => Uint8Array = (bytes) => bytes,
  ) {
    this.lines = new LineReader(source);
  }

  write(chunk: Uint8Array): void {
    this.split(this.adopt(this.converter.convert(chunk)));
  }

  end(): void {
    this.split(this.converter.end());
    if (this.partialSize > 0) this.split(Uint8Array.of(NEWLINE));
    this.lines.end();
  }

  private split(bytes: Uint8Array): void {
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    let start = 0;
    if (end > 0 && this.partialSize > 0) {
      start = bytes.indexOf(NEWLINE) + 1;
      this.hold(bytes.subarray(0, start));
      this.readHeld();
    }
    if (start < end) this.readLines(bytes, start, end);
    if (end < bytes.length) this.hold(bytes.subarray(end));
  }

  private hold(bytes: Uint8Array): void {
    if (this.partialSize <= MAX_EVENT_SIZE) this.partial.push(new Uint8Array(bytes));
    this.partialSize += bytes.length;
    if (this.partialSize > MAX_EVENT_SIZE && this.partial.length > 1)
      this.partial = [concatBytes(this.partial, KEPT_OF_HUGE_LINE)];
  }

  private readHeld(): void {
    const [parts, size] = [this.partial, this.partialSize];
    [this.partial, this.partialSize] = [[], 0];
    if (size > MAX_EVENT_SIZE) this.readHugeLine(concatBytes(parts, KEPT_OF_HUGE_LINE));
    else this.readLines(this.adopt(concatBytes(parts, size)), 0, size);
  }

  private readHugeLine(start: Uint8Array): void {
    this.source.complain(this.source.lines + 1, TOO_LARGE);
    this.lines.push(this.decoder.decode(start.subarray(0, KEPT_OF_HUGE_LINE)));
  }

  private readLines(bytes: Uint8Array, start: number, end: number): void {
    const { fastPath, lines } = this;
    fastPath?.use(bytes, end);
    for (let at = start; at < end; ) {
      if (fastPath && lines.isBetweenRecords) at = fastPath.readFrom(at);
      if (at >= end) break;
      const lineEnd = bytes.indexOf(NEWLINE, at);
      if (lineEnd - at >= MAX_EVENT_SIZE) this.readHugeLine(bytes.subarray(at));
      else if (lines.push(this.decoder.decode(bytes.subarray(at, lineEnd)))) fastPath?.learn(at, lineEnd);
      at = lineEnd + 1;
    }
  }
}
