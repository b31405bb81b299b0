import type { Form } from "../forms.js";
import { END, FRAMING, INPUT, SIZE, START } from "./layout.js";
import type { Scan, Words } from "./scans.js";

const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });
/** By the scanner's `FRAMING`. */
const FORMS: Form[] = ["events", "pretty-events", "event-stream", "json-lines"];

/** One event of a scan at a time, with its bytes. */
export class ScannedEvent {
  readonly rows: Int32Array;
  readonly words: Words;
  /** Where the scan ends. */
  readonly limit: number;
  /** Where the event's row begins. */
  row = 0;
  /** Turns an address in a row into a position in the bytes. */
  private readonly shift: number;

  constructor(
    private readonly bytes: Uint8Array,
    { start, end, rows, words }: Scan,
  ) {
    this.rows = rows;
    this.words = words;
    this.limit = end;
    this.shift = start - INPUT;
  }

  /** Goes forward to the event that begins there, and says whether there is one. */
  seek(position: number): boolean {
    while (this.row < this.rows.length && this.position(START) < position) this.row += this.get(SIZE);
    return this.row < this.rows.length && this.position(START) === position;
  }

  get end(): number {
    return this.position(END);
  }

  get form(): Form {
    return FORMS[this.get(FRAMING)] as Form;
  }

  get(field: number): number {
    return this.rows[this.row + field] as number;
  }

  private position(field: number): number {
    return this.get(field) + this.shift;
  }

  word(field: number): string {
    return this.words.texts[this.get(field)] as string;
  }

  /** What stands between the addresses in two fields. */
  text(from: number, to: number): string {
    return DECODER.decode(this.bytes.subarray(this.position(from), this.position(to)));
  }
}
