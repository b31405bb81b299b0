import { COMPILE_HEADING } from "../../salt/errors/returned.js";
import { isData } from "../../salt/values.js";
import { UNNAMED_MINION } from "../observation.js";
import { indentOf } from "../text/clean.js";
import { OpenLiteral } from "../text/open-literal.js";
import { type Item, isUnmistakableValue, NO_RETURN } from "./entry.js";
import { RULE } from "./nested.js";
import { parseNotice } from "./notices.js";
import { beginsStates, isTerse, parseStateOutput, STATE_LAYOUT } from "./state-output.js";
import type { PrintedLine as Line } from "./unwrap.js";
import { beginsYamlStates, parsePrinted } from "./values.js";
import { unwrapResults } from "./wrapped-results.js";

export interface Expectation {
  /** A command comes first, so even a bare `id: value` is its output. */
  followsCommand: boolean;
  isYaml: boolean;
  /** Whether an id is known to be a minion's, or known not to be. */
  isMinion(id: string): boolean | undefined;
}

const HEADER = /^([^\s:'"]{1,255}|'[^\s']{1,255}'):(?: +(\S.*))?$/;
const NOT_AN_ID =
  /^(?:Changes|Comment|Warnings|Name|Function|ID|Result|Reason|Started|Duration|Succeeded|Failed|stdout|stderr|ret|errors?|ERROR|[Uu]sage|WARNING|Note|[\w.]*(?:Error|Exception|Warning))$/;
/** Bare, these are parts of a job's record. */
const RECORD_FIELDS = ["Function:", "Result:"];
const SUMMARY_END = /^Total(?: states run| run time)?:/;

const hasSummary = (body: string[]): boolean => body.some((text) => /^\s*Failed: +\d/.test(text));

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
      if (/\w/.test(text) && text !== "Summary" && this.items.at(-1)?.kind !== "prose")
        this.items.push({ kind: "prose" });
      this.at++;
    }
    const hasOutputter = this.items.some((item) => item.kind === "entry" && item.id === "outputter");
    return this.items.flatMap((item): Item[] => (item.kind === "entry" ? unwrapResults(item, hasOutputter) : [item]));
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

  /** No outputter prints `id: value` after a state run's blocks. */
  private get followsStates(): boolean {
    const last = this.items.at(-1);
    return (
      last?.kind === "entry" &&
      !this.expectation.isYaml &&
      last.lines.some(({ text }) => /^\s*Total states run:/.test(text))
    );
  }

  private layoutAfter(at: number): "compile" | "states" | "message" | undefined {
    const next = this.next(at);
    const first = this.text(next);
    if (first === COMPILE_HEADING) return "compile";
    if (beginsStates(first, this.text(this.next(next)))) return "states";
    return beginsYamlStates(first) ||
      (first === RULE && /^_errors?:$|_\|-/.test(this.text(this.next(next)))) ||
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
    const lines = this.lines.slice(this.at, end);
    let cursor = this.at;
    for (const [id, item] of entries) {
      while (cursor < end - 1 && !this.text(cursor).includes(id)) cursor++;
      this.items.push({
        kind: "entry",
        id,
        value: item,
        line: this.lines[cursor] ?? line,
        lines,
        isUnmistakable: isPing || isUnmistakableValue(item),
      });
    }
    this.at = end;
    return true;
  }

  private readEntry(line: Line, text: string): boolean {
    const [, quotedId, inline] = HEADER.exec(text) ?? [];
    if (quotedId === undefined || (NOT_AN_ID.test(quotedId) && !RECORD_FIELDS.includes(text))) return false;
    if (/^salt(?:-\w+)?$/.test(quotedId) && inline?.startsWith("error:")) return false;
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
            : isExpected || (id === "return" && this.text(next).startsWith("- "))
          : (isExpected && (!this.followsStates || this.expectation.isMinion(id))) ||
            (/^(true|True)$/.test(inline) && this.items.length === 0);
      if (!isPlausible) return false;
    }
    if (inline !== undefined && this.text(start + 1).startsWith(`${id}:`)) return this.readTxt(line, id);
    const layout = inline === undefined ? this.layoutAfter(start) : undefined;
    const end =
      layout === "compile"
        ? this.endOfErrors()
        : layout === "states"
          ? this.endOfStates()
          : id === "return" && !isIndented && inline === undefined
            ? this.endOfList()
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
      lines: this.lines.slice(start, end),
      isUnmistakable: isUnmistakable || isPing,
      isCut: layout === "states" && !hasSummary(body),
    });
    this.at = end;
    return true;
  }

  /** `--out=txt` repeats the id on each line of a result. */
  private readTxt(line: Line, id: string): boolean {
    const start = this.at;
    while (this.text(this.at).startsWith(`${id}:`)) this.at++;
    const lines = this.lines.slice(start, this.at);
    const value = lines.map(({ text }) => text.trim().slice(id.length + 2)).join("\n");
    this.items.push({ kind: "entry", id, value, line, lines, isUnmistakable: isUnmistakableValue(value) });
    return true;
  }

  /** A state run's output that has lost the id above it. Its summary may still name the minion. */
  private readScrap(line: Line, text: string): boolean {
    const next = this.text(this.next(this.at));
    const isBlock = (text.startsWith("ID: ") && next.startsWith("Function: ")) || /^Function: \w+\.\w+$/.test(text);
    const isSummary =
      (text.startsWith("Summary for ") && next.startsWith(RULE)) ||
      (text.startsWith("Succeeded: ") && next.startsWith("Failed: "));
    const isStates = isBlock || isSummary || isTerse(text);
    if (!isStates && text !== COMPILE_HEADING) return false;
    const start = this.at;
    // Where the rules between the states would stand, though the whole may be indented.
    const margin = Math.max(0, isBlock ? line.text.indexOf(":") - 12 : this.indent(start) - (isSummary ? 0 : 2));
    const end = isStates ? this.endOfStates(margin) : this.endOfErrors();
    const lines = this.lines.slice(start, end);
    const body = lines.map((each) => each.text.slice(isStates ? Math.min(margin, indentOf(each.text)) : 0));
    const id = body.map((each) => /^\s*Summary for (\S+)$/.exec(each)?.[1]).findLast(Boolean) ?? UNNAMED_MINION;
    const opening = isSummary ? ["Summary"] : text.startsWith("Function: ") ? [`${" ".repeat(10)}ID: (not shown)`] : [];
    const value = isStates ? parseStateOutput([RULE, ...opening, ...body]) : parsePrinted(undefined, body, false);
    this.items.push({
      kind: "entry",
      id,
      value,
      line,
      lines,
      isUnmistakable: true,
      isCut: isStates && !hasSummary(body),
    });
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

  private endOfStates(margin = this.indent(this.at)): number {
    let isIndented = false;
    for (let at = this.at + 1; at < this.lines.length; at++) {
      const text = this.text(at);
      if (this.indent(at) > margin + 1) isIndented = true;
      else if (this.endsEntry(at)) return at;
      else if (SUMMARY_END.test(text) && !SUMMARY_END.test(this.text(this.next(at)))) return at + 1;
      // Where the indentation has survived, what stands at the margin after an empty line is somebody's prose.
      else if (isIndented && /\w/.test(text) && this.text(at - 1) === "" && !STATE_LAYOUT.test(text)) return at;
    }
    return this.lines.length;
  }

  /** YAML does not indent a list under its key. */
  private endOfList(): number {
    let end = this.at + 1;
    while (this.text(end) !== "" && (this.text(end).startsWith("- ") || this.indent(end) > this.indent(this.at))) end++;
    return end;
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
