import type { Line } from "./clean.js";

/** Lines of Salt's output that nothing else prints, after some other program's prefix. */
const OUTPUT_AFTER_PREFIX =
  /^(\s{0,8}\S.{0,300}?)\s+(?:ID: \S|Function: \w+\.\w+$|Result: {1,8}(?:True|False|None)$|Data failed to compile:$|Minion did not return\. \[|(?:Succeeded|Failed): +\d+(?: \(.{1,40}\))?$|Total states run: |Name: .{1,300} - Function: |File "[^"]{1,300}", line \d)/;
/** Salt pads its levels to eight letters, which tells its lines from those of other programs. */
const LOG_AFTER_PREFIX =
  /^(\s{0,4}[^\s{][^{]{0,300}?)(?<!\d\d,\d{3} |\])(?:\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} )?(?:\[salt[^[\]]{0,120}\])?\[(?:(?:TRACE|DEBUG|INFO|WARNING|ERROR) {1,4}|CRITICAL)\]/;
const HINT = /(?:ID|Function|Result|compile|Succeeded|Failed|run):|did not return|File "|(?: |CRITICAL)\]/;

/** A prefix's counters and times differ from line to line. */
function shapeOf(prefix: string): RegExp {
  const escaped = prefix.trim().replace(/[^\w ]/g, "\\$&");
  return new RegExp(`^\\s{0,8}${escaped.replace(/\d+/g, "\\d{1,20}").replace(/ +/g, " {1,40}")}(?: |$|(?=\\[))`);
}

export function withoutPrefix<T extends Line>(line: T, shape: RegExp): T {
  const prefix = shape.exec(line.text)?.[0];
  return prefix ? { ...line, text: line.text.slice(prefix.length), prefix: line.prefix + prefix } : line;
}

/** Takes off a prefix that nobody foresaw, as Fabric, Packer, Terraform and Vagrant put before each line. */
export class PrefixLearner {
  private shape: RegExp | undefined;
  private previous = "";

  /** `onLearnt` is told of a new prefix, which the lines just before this one have too. */
  constructor(private readonly onLearnt: (shape: RegExp) => void) {}

  strip(line: Line, isLog: boolean): Line {
    const { previous } = this;
    const start = line.text.slice(0, 700).trimEnd();
    this.previous = start;
    if (isLog) return line;
    if (!this.shape?.test(start) && HINT.test(start)) this.learn(start, previous);
    return this.shape ? withoutPrefix(line, this.shape) : line;
  }

  private learn(text: string, previous: string): void {
    const logged = LOG_AFTER_PREFIX.exec(text)?.[1];
    const prefix = logged ?? OUTPUT_AFTER_PREFIX.exec(text)?.[1];
    const shape = prefix === undefined ? undefined : shapeOf(prefix);
    // `--out=txt` repeats the minion's id, which is no prefix to lose.
    const isId = text.includes("Minion did not return") && /^[^\s:]+: Minion/.test(text);
    if (!shape || isId || (logged === undefined && !shape.test(previous))) return;
    this.shape = shape;
    this.onLearnt(shape);
  }
}

const FLAT_STATES =
  /(?:\s|\\n|#012)ID: .{1,500}?(?:\s|\\n|#012)Function: \w+\.\w+|Data failed to compile:(?:\s|\\n|#012)+-{10}/;
const FLAT_BREAK =
  /\s+(?=-{10,}(?:\s|$)|(?:ID|Function|Name|Result|Comment|Reason|Started|Duration|Changes|Succeeded|Failed|Total states run|Total run time|retcode|stderr|stdout|pid):(?:\s|$)|Summary for |Data failed to compile:|Rendering SLS |\[(?:ERROR|CRITICAL|WARNING) *\]|\S+: +(?:-{10} +ID:|Data failed to compile:))/;
const FIELD = /^(ID|Function|Name|Result|Comment|Started|Duration|Changes):/;

/** Lays the pieces of a state run out as Salt had: fields aligned at their colons, and changes under them. */
function laidOut(pieces: string[]): string[] {
  let isInChanges = false;
  return pieces.flatMap((piece, at) => {
    const field = FIELD.exec(piece)?.[1];
    const isRule = /^-{10,}/.test(piece);
    const endsChanges = isRule && /^(?:ID: |Succeeded|Total)/.test(pieces[at + 1] ?? "");
    isInChanges = field === "Changes" || (isInChanges && !field && !endsChanges && !/^Summary for |^\[/.test(piece));
    if (field) return " ".repeat(12 - field.length) + piece;
    const [, key, value] = (isInChanges && /^(retcode|stderr|stdout|pid): ?(.*)/.exec(piece)) || [];
    if (key) return [`${" ".repeat(14)}${key}:`, `${" ".repeat(18)}${value}`];
    if (isInChanges && isRule) return `${" ".repeat(14)}----------`;
    if (piece.startsWith("Reason:")) return " ".repeat(14) + piece;
    return /^(?:Data failed|Rendering SLS)/.test(piece) ? `    ${piece}` : isRule ? piece.split(/(?<=^-+) +/) : piece;
  });
}

/** The lines of state output whose line breaks were lost or spelt out; nothing if the text is not that. */
export function unflatten(text: string): string[] | undefined {
  if (text.length < 50 || !(text.includes("Function: ") || text.includes("Data failed")) || !FLAT_STATES.test(text))
    return undefined;
  const spelt = text.split(/(?:\\r)?\\n|#012/);
  if (spelt.length < 4) return laidOut(text.split(FLAT_BREAK));
  // The minion's id ends the other program's own words.
  const [first = "", ...rest] = spelt.map((line) => line.replaceAll('\\"', '"'));
  return [...first.split(/[\s"'=](?=[^\s"'=:]+:$)/), ...rest];
}
