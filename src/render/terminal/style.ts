import { DateTime } from "luxon";
import picocolors from "picocolors";
import { count } from "../../diagnose/phrases.js";
import type { Severity, Status, Time } from "../../report/types.js";

type Paint = (text: string) => string;

export interface StyleOptions {
  /** Infinite where nothing should be wrapped, as in a pipe. */
  width: number;
  hasColor: boolean;
  zone: string;
  /** Lifts the bounds that keep a large fleet's report short. */
  showsAll: boolean;
  /** The columns that text takes, for text whose length does not tell. */
  measureWide(text: string): number;
}

const COLOR_CODE = /\x1b\[[\d;]*m/g;
/** Latin, Greek and Cyrillic letters, punctuation and the box and block characters are all one column wide. */
const MAYBE_WIDE = /[^\0-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2193\u2500-\u259f]/;

/** Width, colour and zone, settled once for all the views. */
export class Style {
  readonly color: ReturnType<typeof picocolors.createColors>;
  readonly width: number;

  constructor(private readonly options: StyleOptions) {
    this.color = picocolors.createColors(options.hasColor);
    this.width = Math.max(options.width, 30);
  }

  get zoneName(): string {
    return this.options.zone;
  }

  get showsAll(): boolean {
    return this.options.showsAll;
  }

  /** How many items to show. */
  most(count: number): number {
    return this.options.showsAll ? Number.POSITIVE_INFINITY : count;
  }

  status(status: Status | null): Paint {
    const { red, magenta, cyan, dim, green } = this.color;
    return { failed: red, silent: magenta, running: cyan, pending: dim, returned: green, succeeded: green }[
      status ?? "pending"
    ];
  }

  severity(severity: Severity): Paint {
    const { red, yellow, blue, bold } = this.color;
    return (text) => bold({ error: red, warning: yellow, info: blue }[severity](text));
  }

  /** `2025-02-11 19:44:48` in the chosen zone. */
  dateTime(time: Time | null): string {
    if (time === null) return "";
    const local =
      this.options.zone === "UTC" ? time : (DateTime.fromISO(time, { zone: this.options.zone }).toISO() ?? time);
    return `${local.slice(0, 10)} ${local.slice(11, 19)}`;
  }

  /** `2025-02-11 19:44 to 21:03`, with the second date only where it differs. */
  span(from: Time, to: Time): string {
    const [first = "", last = ""] = [from, to].map((time) => this.dateTime(time).slice(0, 16));
    return first === last ? first : `${first} to ${first.slice(0, 10) === last.slice(0, 10) ? last.slice(11) : last}`;
  }

  /** Writes times without their date if they all share one. */
  clockFor(times: (Time | null)[]): (time: Time | null) => string {
    const sorted = times.filter((time) => time !== null).sort();
    const isOneDay =
      this.dateTime(sorted[0] ?? null).slice(0, 10) === this.dateTime(sorted.at(-1) ?? null).slice(0, 10);
    return (time) => this.dateTime(time).slice(isOneDay ? 11 : 5);
  }

  uncolored(text: string): string {
    return text.includes("\x1b") ? text.replace(COLOR_CODE, "") : text;
  }

  measure(text: string): number {
    const plain = this.uncolored(text);
    return MAYBE_WIDE.test(plain) ? this.options.measureWide(plain) : plain.length;
  }

  pad(text: string, width: number): string {
    return text + " ".repeat(Math.max(0, width - this.measure(text)));
  }

  /** The longest start of uncoloured text that fits. */
  private head(text: string, width: number): string {
    let head = "";
    let used = 0;
    for (const char of text) {
      used += this.measure(char);
      if (used > width && head !== "") break;
      head += char;
    }
    return head;
  }

  /** Shortens text to a width. Text that has to be shortened loses its colours. */
  cut(text: string, width: number): string {
    return this.measure(text) <= width ? text : `${this.head(this.uncolored(text), width - 1)}…`;
  }

  /** Breaks uncoloured text at spaces, and a word only if it is wider than a line. */
  wrap(text: string, width: number): string[] {
    if (this.measure(text) <= width) return [text];
    const lines: string[] = [];
    let line = "";
    for (let word of text.split(" ")) {
      if (line !== "" && this.measure(`${line} ${word}`) <= width) {
        line += ` ${word}`;
        continue;
      }
      if (line !== "") lines.push(line);
      while (this.measure(word) > width) {
        lines.push(this.head(word, width));
        word = word.slice(lines.at(-1)?.length);
      }
      line = word;
    }
    return [...lines, line];
  }

  /** Wraps text behind a label, with the later lines indented as far as the label is wide, or by `indent`. */
  hang(label: string, text: string, paint: Paint = (line) => line, indent = this.measure(label)): string[] {
    const labelWidth = this.measure(label);
    if (this.width - labelWidth < 20) return [this.cut(label.trimEnd(), this.width), ...this.hang("    ", text, paint)];
    const [first = "", ...others] = this.wrap(text, this.width - labelWidth);
    const rest =
      indent === labelWidth || others.length === 0
        ? others
        : this.wrap(text.slice(first.length).trimStart(), this.width - indent);
    return [label + paint(first), ...rest.map((line) => " ".repeat(indent) + paint(line))];
  }

  /** A dim line, as for a hint or a count of what is not shown. */
  aside(text: string, indent = ""): string[] {
    return this.hang(indent, text, this.color.dim);
  }

  /** Counts what a list leaves out, if anything. */
  more(hidden: number, noun: string, indent = ""): string[] {
    return hidden > 0 ? this.aside(`${count(hidden, `more ${noun}`)}; --all shows them.`, indent) : [];
  }
}

/** Joins the sections that have something to say, with a blank line between them. */
export function sections(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index === 0 ? part : ["", ...part]));
}
