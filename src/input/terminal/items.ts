import { COMPILE_HEADING, compileError, functionError } from "../../salt/errors.js";
import { isStateRun } from "../../salt/states.js";
import { isData } from "../../salt/values.js";
import { UNNAMED_MINION } from "../observation.js";
import { indentOf, type Line } from "../text/clean.js";
import { OpenLiteral } from "../text/open-literal.js";
import { RULE } from "./nested.js";
import { type Notice, parseNotice } from "./notices.js";
import { beginsStates } from "./state-output.js";
import { beginsYamlStates, parsePrinted } from "./values.js";

/** What was printed under one id. */
export interface Entry {
  kind: "entry";
  id: string;
  value: unknown;
  /** The line that best stands for it, and how many it has. */
  line: Line;
  size: number;
  /** Only Salt prints this, so it counts even with no command before it. */
  isUnmistakable: boolean;
}

export type Item = Entry | Notice | { kind: "prose" };

export interface Expectation {
  /** A command comes first, so even a bare `id: value` is its output. */
  followsCommand: boolean;
  isYaml: boolean;
  /** Whether an id is known to be a minion's, or known not to be. */
  isMinion(id: string): boolean | undefined;
}

const HEADER = /^([^\s:'"]{1,255}|'[^\s']{1,255}'):(?: +(\S.*))?$/;
const NOT_AN_ID = /^(?:Changes|Comment|Warnings|Name|Result|stdout|stderr|ret|ERROR|Usage|WARNING)$/;
const SUMMARY_END = /^Total(?: states run| run time)?:/;
export const NO_RETURN = /^['"]?Minion did not return\b/;

function isUnmistakableValue(value: unknown): boolean {
  if (typeof value === "string") return NO_RETURN.test(value) || functionError(value, true) !== undefined;
  return (
    isStateRun(value) ||
    (Array.isArray(value) &&
      typeof value[0] === "string" &&
      (compileError(value[0]) !== undefined || value[0].startsWith("Pillar failed")))
  );
}

/** Splits printed output into each minion's part, Salt's notices, and whatever else. Indentation may be lost. */
export class ItemScanner {
  private at = 0;
  private readonly items: Item[] = [];

  constructor(
    private readonly lines: Line[],
    private readonly expectation: Expectation,
  ) {}

  scan(): Item[] {
    while (this.at < this.lines.length) {
      const line = this.lines[this.at] as Line;
      const text = this.text(this.at);
      if (
        this.readJson(line, text) ||
        this.readNotice(line, text) ||
        this.readEntry(line, text) ||
        this.readScrap(line, text)
      )
        continue;
      if (/\w/.test(text) && this.items.at(-1)?.kind !== "prose") this.items.push({ kind: "prose" });
      this.at++;
    }
    return this.items;
  }

  private text(at: number): string {
    return this.lines[at]?.text.trim() ?? "";
  }

  private indent(at: number): number {
    return indentOf(this.lines[at]?.text ?? "");
  }

  /** The next line with text. Mail clients double line breaks, but not by many. */
  private next(at: number): number {
    let next = at + 1;
    while (next < at + 4 && next < this.lines.length && this.text(next) === "") next++;
    return next;
  }

  /** Whether Salt's output was the last thing seen, so that a line which only might be more of it is. */
  private get isInOutput(): boolean {
    const last = this.items.at(-1);
    return last ? last.kind !== "prose" : this.expectation.followsCommand;
  }

  private layoutAfter(at: number): "compile" | "states" | "message" | undefined {
    const next = this.next(at);
    const first = this.text(next);
    if (first === COMPILE_HEADING) return "compile";
    if (beginsStates(first, this.text(this.next(next)))) return "states";
    return beginsYamlStates(first) ||
      isUnmistakableValue(first) ||
      (first.startsWith("- ") && isUnmistakableValue([first.replace(/^- ['"]?/, "").replaceAll("''", "'")]))
      ? "message"
      : undefined;
  }

  private isUnmistakableHeader(at: number): boolean {
    const [, id, inline] = HEADER.exec(this.text(at)) ?? [];
    return (
      id !== undefined && !NOT_AN_ID.test(id) && (inline ? NO_RETURN.test(inline) : this.layoutAfter(at) !== undefined)
    );
  }

  private readNotice(line: Line, text: string): boolean {
    const notice = parseNotice(line, text);
    if (notice) this.items.push(notice);
    if (notice) this.at++;
    return notice !== undefined;
  }

  private readJson(line: Line, text: string): boolean {
    if (!/^\{(?:$|u?["'}])/.test(text)) return false;
    const literal = new OpenLiteral(line, text);
    let end = this.at + 1;
    for (; literal.isOpen && end < this.lines.length; end++)
      literal.add(this.lines[end] as Line, this.lines[end]?.text ?? "");
    const { value } = literal.close();
    const entries = isData(value) ? Object.entries(value) : [];
    const isPing = entries.every(([, answer]) => answer === true);
    let cursor = this.at;
    for (const [id, item] of entries) {
      while (cursor < end - 1 && !this.text(cursor).includes(id)) cursor++;
      const size = id === entries[0]?.[0] ? end - this.at : 0;
      this.items.push({
        kind: "entry",
        id,
        value: item,
        line: this.lines[cursor] ?? line,
        size,
        isUnmistakable: isPing || isUnmistakableValue(item),
      });
    }
    this.at = end;
    return true;
  }

  private readEntry(line: Line, text: string): boolean {
    const [, quotedId, inline] = HEADER.exec(text) ?? [];
    if (quotedId === undefined || (NOT_AN_ID.test(quotedId) && text !== "Result:")) return false;
    const id = quotedId.replace(/^'|'$/g, "");
    const start = this.at;
    const next = this.next(start);
    const isIndented = this.indent(next) > this.indent(start) && this.text(next) !== "";
    const isUnmistakable = this.isUnmistakableHeader(start);
    const isExpected = this.isInOutput && this.expectation.isMinion(id) !== false;
    if (!isUnmistakable) {
      const isPlausible =
        inline === undefined
          ? isIndented
            ? !this.isUnmistakableHeader(next)
            : isExpected
          : isExpected || (/^(true|True)$/.test(inline) && this.items.length === 0);
      if (!isPlausible) return false;
    }
    const layout = inline === undefined ? this.layoutAfter(start) : undefined;
    const end =
      layout === "compile"
        ? this.endOfErrors()
        : layout === "states"
          ? this.endOfStates()
          : this.endOfValue(isIndented || inline !== undefined);
    const body = this.lines
      .slice(start + 1, end)
      .map((each) => each.text.slice(Math.min(this.indent(start), indentOf(each.text))));
    const value = parsePrinted(inline, body, this.expectation.isYaml);
    const isPing = value === true && isIndented;
    const quoted =
      inline === undefined && (isPing || (isUnmistakable && layout !== "states" && !beginsYamlStates(this.text(next))))
        ? { ...line, text: `${text} ${this.text(next)}` }
        : line;
    this.items.push({
      kind: "entry",
      id,
      value,
      line: quoted,
      size: end - start,
      isUnmistakable: isUnmistakable || isPing,
    });
    this.at = end;
    return true;
  }

  /** A state run's output that has lost the id above it. Its summary may still name the minion. */
  private readScrap(line: Line, text: string): boolean {
    const isStates = text.startsWith("ID: ") && this.text(this.next(this.at)).startsWith("Function: ");
    if (!isStates && text !== COMPILE_HEADING) return false;
    const start = this.at;
    const end = isStates ? this.endOfStates() : this.endOfErrors();
    const body = this.lines.slice(start, end).map((each) => each.text);
    const id = body.map((each) => /^\s*Summary for (\S+)$/.exec(each)?.[1]).findLast(Boolean) ?? UNNAMED_MINION;
    const value = parsePrinted(undefined, isStates ? [RULE, ...body] : body, false);
    this.items.push({ kind: "entry", id, value, line, size: end - start, isUnmistakable: true });
    this.at = end;
    return true;
  }

  private endsEntry(at: number): boolean {
    if (this.indent(at) > this.indent(this.at)) return false;
    return this.isUnmistakableHeader(at) || parseNotice(this.lines[at] as Line, this.text(at)) !== undefined;
  }

  /** Error messages run to the left margin, and a template's excerpt between `---` lines may hold anything. */
  private endOfErrors(): number {
    let isInExcerpt = false;
    for (let at = this.at + 1; at < this.lines.length; at++) {
      const text = this.text(at);
      if (text === "---") isInExcerpt = !isInExcerpt;
      if (this.endsEntry(at)) return at;
      const isPause = !isInExcerpt && (text === "" || text === "---");
      if (
        isPause &&
        this.indent(this.next(at)) <= this.indent(this.at) &&
        !/^(?:---|; line|Traceback)/.test(this.text(this.next(at)))
      )
        return at + 1;
    }
    return this.lines.length;
  }

  private endOfStates(): number {
    for (let at = this.at + 1; at < this.lines.length; at++) {
      if (this.endsEntry(at)) return at;
      const isOwn = this.indent(at) <= this.indent(this.at);
      if (isOwn && SUMMARY_END.test(this.text(at)) && !SUMMARY_END.test(this.text(this.next(at)))) return at + 1;
    }
    return this.lines.length;
  }

  private endOfValue(isIndented: boolean): number {
    const first = this.next(this.at);
    const isDictionary = this.text(first) === RULE;
    let end = this.at + 1;
    for (let at = end; at < this.lines.length; at++) {
      const text = this.text(at);
      if (text === "") continue;
      if (isIndented) {
        if (this.indent(at) <= this.indent(this.at)) break;
        if (
          !this.expectation.followsCommand &&
          NO_RETURN.test(this.text(this.next(at))) &&
          this.isUnmistakableHeader(at)
        )
          break;
      } else {
        const [, id, inline] = HEADER.exec(text) ?? [];
        const isNextMinion =
          id !== undefined && inline === undefined && (this.expectation.isMinion(id) ?? !isDictionary);
        const isAfterPause = at > end && at > first && !text.includes("jobs.lookup_jid");
        if (isNextMinion || isAfterPause || this.endsEntry(at)) break;
      }
      end = at + 1;
    }
    return end;
  }
}
