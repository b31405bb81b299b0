import { LANDMARKS, STATE_KEY } from "./landmarks.js";
import type { Line } from "./line.js";

const { compile, exit, frame, jid, log, refusal, result, rule, silence, summary } = LANDMARKS;
/** A minion's answer is indented, which tells a prefix before it from the id that `--out=txt` repeats. */
const OUTPUT_AFTER_PREFIX = new RegExp(
  String.raw`^(\s{0,12}\S.{0,300}?)(?:(?:\s+|(?<=[:|>+]|\d-))(?:ID: \S|Name: .{1,300} - Function: |${rule}$|${[LANDMARKS.function, result, summary, compile, exit, jid, frame].join("|")})|(?:\s{2,}|\t)(?:${silence}|${refusal}|${STATE_KEY}))`,
);
const LOG_AFTER_PREFIX = new RegExp(String.raw`^(\s{0,12}[^\s{][^{]{0,300}?)(?<!\d\d,\d{3} |\])${log}`);
const OWN_LOG = new RegExp(String.raw`^\s*(?:[\d:, -]{8,28})?(?:\[salt|${log})`);
const HINT =
  /(?:ID|Function|Result|compile|Succeeded|Failed|run|ERROR|jid):|did not|File "|(?: |CRITICAL)\]|-----|' |caused|_\|-/;
const MOST_SHAPES = 3;
/** A prefix is forgotten after this many lines without one. */
const MOST_MISSES = 10;

/** A prefix's counters and times differ from line to line. */
function shapeOf(prefix: string): RegExp {
  const escaped = prefix.trim().replace(/[^\w\s]/g, "\\$&");
  const pattern = escaped.replace(/\s*\d+|\s+/g, (part) => (/\d/.test(part) ? "\\s{0,40}\\d{1,20}" : "\\s{1,40}"));
  return new RegExp(`^\\s{0,12}${pattern}${/\w$/.test(escaped) ? "(?:\\s|$)" : "\\s?"}`);
}

/** Takes off a prefix that nobody foresaw: a provisioner's, a wrapper's log format, or line numbers. */
export class PrefixLearner {
  private shapes: RegExp[] = [];
  private previous = "";
  private misses = 0;

  /** Gives the prefix that this line shows for the first time. The lines just before it may have it too. */
  learn({ text }: Line): RegExp | undefined {
    const { previous } = this;
    const start = text.slice(0, 700).trimEnd();
    if (start === "") return undefined;
    this.previous = start;
    this.misses = this.shapeOn(start) ? 0 : this.misses + 1;
    if (this.misses === MOST_MISSES) this.shapes = [];
    if (this.misses === 0 || OWN_LOG.test(start) || !HINT.test(start)) return undefined;
    const logged = LOG_AFTER_PREFIX.exec(start)?.[1];
    // Anything long before a log's level is a sentence, or other lines that lost their breaks.
    const isLogPrefix = logged !== undefined && logged.split(/\s+/).length < 9 && !/[#$] .*salt|jid: /.test(logged);
    const prefix = logged ?? OUTPUT_AFTER_PREFIX.exec(start)?.[1];
    const shape = prefix === undefined || /^\s*(?:-|Name:.*)$|["'`]$/.test(prefix) ? undefined : shapeOf(prefix);
    if (!shape || !(isLogPrefix || shape.test(previous))) return undefined;
    this.shapes = [shape, ...this.shapes].slice(0, MOST_SHAPES);
    this.misses = 0;
    return shape;
  }

  strip(line: Line): Line {
    const prefix = this.shapeOn(line.written)?.exec(line.written)?.[0];
    return prefix ? line.with(line.written.slice(prefix.length), line.damage, line.prefix + prefix) : line;
  }

  private shapeOn(text: string): RegExp | undefined {
    const shape = this.shapes.find((each) => each.test(text));
    return shape && !OWN_LOG.test(text) ? shape : undefined;
  }
}
