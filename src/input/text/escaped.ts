import { indentOf, isData } from "../../salt/values.js";
import { ANY_LANDMARK, LANDMARKS, STATE_KEY } from "./landmarks.js";
import type { Line } from "./line.js";
import { parseLiteral } from "./literal.js";
import { parseYaml } from "./yaml.js";

/** An id with an answer under it, or a line that no single answer holds. */
const LAYOUT = new RegExp(
  String.raw`^ {0,8}[^\s:]{1,255}:\r?\n\s{0,20}(?:${ANY_LANDMARK}|ID: )|^ {0,16}(?:${LANDMARKS.exit}|${LANDMARKS.log}|${LANDMARKS.function}|${STATE_KEY}|${LANDMARKS.compile}\r?\n)`,
  "m",
);
const SPELT_BREAK = /(?:\\+r)?\\+n|(?:#015)?#012|<br ?\/?>|<\/(?:div|p)><(?:div|p)>|%0A|&#(?:10|xA);/i;
const OPENING = /(?<=^|[\s=:(,])(?:[ub]?["']|[[{](?=\s?[ub]?["'{]))/g;
const MOST_OPENINGS = 30;
const MOST_FOLDED_LINES = 100_000;

const linesOf = (text: string): string[] => text.trimEnd().split(/\r?\n/);

function textsIn(value: unknown, depth: number): string[] {
  if (depth > 8) return [];
  if (typeof value === "string") {
    if (LAYOUT.test(value)) return value.includes("\n") ? [value.trimEnd()] : [];
    return /^\s*[[{"]/.test(value) && value.includes("\\n") ? textsIn(parseLiteral(value).value, depth + 1) : [];
  }
  const items = isData(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  const isLines = Array.isArray(value) && items.every((item) => typeof item === "string" && !item.includes("\n"));
  return isLines ? textsIn(items.join("\n"), depth + 1) : items.flatMap((item) => textsIn(item, depth + 1));
}

/** The lines of Salt's output in another program's strings and lists of lines. Ansible gives the same in both ways. */
export function outputIn(value: unknown): string[] | undefined {
  const texts = new Set(textsIn(value, 0));
  return texts.size > 0 ? [...texts].flatMap(linesOf) : undefined;
}

/** The lines of output that one line holds with its line breaks spelt out; nothing if it holds none. */
export function unescapeLine(text: string): string[] | undefined {
  if (text.length < 40 || !(SPELT_BREAK.test(text) || /["'], u?["']/.test(text))) return undefined;
  let [from, tries] = [0, 0];
  for (const { index } of text.matchAll(OPENING)) {
    if (index < from) continue;
    if (++tries > MOST_OPENINGS || SPELT_BREAK.test(text.slice(from, index))) break;
    const { value, end, fault } = parseLiteral(text, index);
    // A quote that the writer did not escape ends the string too soon.
    const lines = LAYOUT.test(
      text
        .slice(fault ? text.length : end)
        .split(SPELT_BREAK)
        .slice(1)
        .join("\n"),
    )
      ? undefined
      : outputIn(value);
    if (lines) return [text.slice(0, index), ...lines];
    from = end;
  }
  const [first = "", ...rest] = text.split(SPELT_BREAK).map((line) => line.replace(/\\+(["'])/g, "$1"));
  // The minion's id ends the other program's own words.
  const lines = [...first.split(/[\s"'=](?=[\w.@-]+:$)/), ...rest];
  return rest.length > 1 && LAYOUT.test(lines.join("\n")) ? lines : undefined;
}

/** Holds back a quoted YAML string that is folded over several lines, in case Salt's output is inside it. */
export class FoldedString {
  private held: Line[] = [];

  constructor(private readonly release: (held: Line[], output: string[] | undefined) => void) {}

  get isIdle(): boolean {
    return this.held.length === 0;
  }

  takes(line: Line): boolean {
    const [first] = this.held;
    const isInside = first && (line.text.trim() === "" || indentOf(line.text) > indentOf(first.text));
    if (!isInside || this.held.length > MOST_FOLDED_LINES) this.end();
    // Salt's own YAML has such strings too, but further in.
    const opens = this.isIdle && /^ {0,4}(?:- )?\w{1,40}: (["'])(?!.*\1\s*$)/.test(line.text);
    if (opens || !this.isIdle) this.held.push(line);
    return !this.isIdle;
  }

  end(): void {
    const { held } = this;
    if (held.length === 0) return;
    this.held = [];
    const isPlain = held.length === 1 || held[0]?.text.includes("Minion did not return");
    this.release(held, isPlain ? undefined : outputIn(parseYaml(held.map(({ written }) => written))));
  }
}
