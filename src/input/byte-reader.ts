import { concatBytes } from "../intake/chunks.js";
import { Utf8Converter } from "./encoding.js";
import type { FastPath } from "./fast/fast-path.js";
import { MAX_EVENT_SIZE, TOO_LARGE } from "./limits.js";
import type { SecretLines } from "./secret-finder.js";
import type { Source } from "./source.js";
import { LineReader } from "./text/line-reader.js";

const NEWLINE = 10;
/** Of a line past the limit, enough is kept to tell whose return it was. */
const KEPT_OF_HUGE_LINE = 4096;

const ENDS_IN_NULS = "it ends in NUL bytes, as after a crash, so its last lines are lost";

const HELD_CHUNKS = 8;
/** A log is decoded this much at a time, since most of its lines need no string of their own. */
const LOG_PIECE = 1 << 16;

/** Cuts one source's bytes into lines. It keeps no chunk, so the caller may fill the same buffer again. */
export class ByteReader {
  private readonly converter = new Utf8Converter();
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  private readonly lines: LineReader;
  /** The first lines of an event that the scanner will take once it is whole, and then the start of a line. */
  private begun: Uint8Array | undefined;
  private partial: Uint8Array[] = [];
  private partialSize = 0;
  private endsInNuls = false;

  constructor(
    readonly source: Source,
    private readonly secrets: SecretLines,
    private readonly fastPath: FastPath | undefined,
    private readonly adopt: (bytes: Uint8Array) => Uint8Array = (bytes) => bytes,
  ) {
    this.lines = new LineReader(source);
  }

  write(chunk: Uint8Array): void {
    const bytes = this.adopt(this.converter.convert(chunk));
    this.noteEnd(bytes);
    this.split(bytes);
  }

  end(): void {
    this.split(this.converter.end());
    if (this.begun) this.readLines(this.begun, 0, this.begun.length, 0);
    this.begun = undefined;
    if (this.partialSize > 0) this.split(Uint8Array.of(NEWLINE));
    this.lines.end();
    const { source } = this;
    if (this.endsInNuls && source.forms.size > 0) source.host.giveUp(source.name, ENDS_IN_NULS, true);
  }

  /** A pipe's framing puts a line break after the last byte, so one is looked past. */
  private noteEnd(bytes: Uint8Array): void {
    const end = bytes.length - Number(bytes.at(-1) === NEWLINE);
    if (end > 0) this.endsInNuls = bytes[end - 1] === 0 && !bytes[end - 2];
  }

  private split(bytes: Uint8Array): void {
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    // An event is scanned again with each chunk, so one that is far longer than those goes to the plain parser.
    const mayHold = HELD_CHUNKS * bytes.length;
    let start = 0;
    if (end > 0 && (this.partialSize > 0 || this.begun)) {
      start = this.begun ? end : bytes.indexOf(NEWLINE) + 1;
      this.hold(bytes.subarray(0, start));
      this.readHeld(mayHold);
    }
    if (start < end && this.begun) this.split(bytes.subarray(start, end));
    else if (start < end) this.readOrKeep(bytes, start, end, mayHold);
    if (end < bytes.length) this.hold(bytes.subarray(end));
  }

  private readOrKeep(bytes: Uint8Array, start: number, end: number, mayHold: number): void {
    const stop = this.readLines(bytes, start, end, mayHold);
    if (stop < end) this.begun = this.adopt(new Uint8Array(bytes.subarray(stop, end)));
  }

  private hold(bytes: Uint8Array): void {
    if (this.partialSize <= MAX_EVENT_SIZE) this.partial.push(new Uint8Array(bytes));
    this.partialSize += bytes.length;
    if (this.partialSize > MAX_EVENT_SIZE && this.partial.length > 1)
      this.partial = [concatBytes(this.partial, KEPT_OF_HUGE_LINE)];
  }

  private readHeld(mayHold: number): void {
    const { begun = new Uint8Array(), partial, partialSize } = this;
    [this.begun, this.partial, this.partialSize] = [undefined, [], 0];
    const isHuge = partialSize > MAX_EVENT_SIZE;
    const bytes = isHuge ? begun : this.adopt(concatBytes([begun, ...partial]));
    this.readOrKeep(bytes, 0, bytes.length, isHuge ? 0 : mayHold);
    if (isHuge) this.readHugeLine(concatBytes(partial, KEPT_OF_HUGE_LINE));
  }

  private readHugeLine(start: Uint8Array): void {
    this.source.complain(this.source.lines + 1, TOO_LARGE);
    this.lines.push(this.decoder.decode(start.subarray(0, KEPT_OF_HUGE_LINE)));
  }

  /** Gives where it stopped: at `end`, or before an event of up to `mayHold` bytes whose last lines are still to come. */
  private readLines(bytes: Uint8Array, start: number, end: number, mayHold: number): number {
    const { fastPath, lines } = this;
    fastPath?.reset();
    for (let at = start; at < end; ) {
      if (fastPath && lines.isAmongEvents) {
        at = fastPath.readFrom(bytes, at, end);
        if (fastPath.isUnfinished && end - at <= mayHold) return at;
      }
      if (at >= end) break;
      const pieceEnd =
        fastPath && lines.isInQuietLog && !lines.isAmongEvents
          ? bytes.lastIndexOf(NEWLINE, Math.min(end - 1, at + LOG_PIECE)) + 1
          : 0;
      if (pieceEnd > at) {
        const piece = this.decoder.decode(bytes.subarray(at, pieceEnd));
        this.secrets.readLog(piece);
        lines.pushLog(piece);
        at = pieceEnd;
        continue;
      }
      const lineEnd = bytes.indexOf(NEWLINE, at);
      if (lineEnd - at >= MAX_EVENT_SIZE) this.readHugeLine(bytes.subarray(at));
      else {
        const line = this.decoder.decode(bytes.subarray(at, lineEnd));
        this.secrets.read(line);
        lines.push(line);
      }
      at = lineEnd + 1;
    }
    return end;
  }
}
