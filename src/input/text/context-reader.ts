import { namesOf } from "../../salt/values.js";
import type { KeyState, Provenance } from "../observation.js";
import { quoteOf, type Source } from "../source.js";
import { indentOf, type Line } from "./clean.js";
import { parseLiteral } from "./literal.js";

const KEY_HEADINGS = new Map<string, KeyState>([
  ["Accepted Keys:", "accepted"],
  ["Denied Keys:", "denied"],
  ["Unaccepted Keys:", "pending"],
  ["Rejected Keys:", "rejected"],
]);
const VERSION = /^(?:Salt: |salt(?:-master|-run|-key)? )(\d{4}(?:\.\d+){0,3}|0\.\d+\.\d+)(?:[\s+~-]\S{0,30})?$/;
const ENTRY = /^(?:'([^']{1,500})'|"([^"]{1,500})"|([\w.-]{1,100})):(?: +(.*))?$/;
const unquote = (text: string): string => text.replace(/^(['"])(.*)\1(?: +#.*)?$/, "$2");

/** Reads what a ticket says about the fleet: the version, `salt-key -L`, nodegroups and top files. */
export class ContextReader {
  private keyState: KeyState | undefined;
  private hasAcceptedHeading = false;
  private isAboutMinion = false;
  private nodegroups: { indent: number; isFlat?: boolean } | undefined;
  private listed: { name: string; words: string[]; line: Line } | undefined;
  private topEntry: { expression: string; line: Line } | undefined;

  constructor(private readonly source: Source) {}

  /** Returns whether the line was understood. */
  read(line: Line): boolean {
    const text = line.text.length < 2000 ? line.text.trim() : "…";
    if (text === "") return false;
    return (
      this.readKeys(line, text) ||
      this.readVersion(line, text) ||
      this.readNodegroups(line, text) ||
      this.readTop(line, text)
    );
  }

  end(): void {
    const { listed } = this;
    this.listed = undefined;
    if (listed && listed.words.length > 0) this.emitNodegroup(listed.line, listed.name, listed.words);
  }

  private provenance(line: Line): Provenance {
    return { at: line.after, timing: "guess", place: this.source.firstPlace + line.number, quote: quoteOf(line.text) };
  }

  private readKeys(line: Line, text: string): boolean {
    const state = KEY_HEADINGS.get(text);
    if (state) {
      if (this.keyState === "accepted" && this.hasAcceptedHeading)
        this.source.emit("context", { kind: "context", about: "all-keys", provenance: this.provenance(line) });
      this.hasAcceptedHeading = state === "accepted";
    } else if (this.keyState && /^[\w.@-]+$/.test(text) && /\w/.test(text)) {
      this.source.emit("context", {
        kind: "context",
        about: "key",
        minion: text,
        state: this.keyState,
        provenance: this.provenance(line),
      });
      return true;
    } else if (/^\W*\.\.\./.test(text) && this.keyState) {
      this.hasAcceptedHeading = false;
      return true;
    }
    this.keyState = state;
    return state !== undefined;
  }

  private readVersion(line: Line, text: string): boolean {
    const asked = /\b(salt[a-z-]*) .{0,100}?(?:-V\b|--version|versions?_report|test\.versions)/.exec(text);
    if (asked) this.isAboutMinion = asked[1] === "salt-call" || asked[1] === "salt-minion" || text.includes("test.");
    const version = VERSION.exec(text)?.[1] ?? /^Salt master version: (\d[\d.]*)$/i.exec(text)?.[1];
    if (version && !this.isAboutMinion)
      this.source.emit("context", { kind: "context", about: "version", version, provenance: this.provenance(line) });
    return version !== undefined;
  }

  private readNodegroups(line: Line, text: string): boolean {
    if (this.listed && text.startsWith("- ")) return this.listed.words.push(unquote(text.slice(2).trim())) > 0;
    this.end();
    if (text === "nodegroups:") this.nodegroups = { indent: indentOf(line.text) };
    const section = this.nodegroups;
    if (!section || text === "nodegroups:" || text.startsWith("#")) return section !== undefined;
    const entry = ENTRY.exec(text);
    const isInside = indentOf(line.text) > section.indent;
    section.isFlat ??= !isInside;
    const [name, value = ""] = [entry?.[1] ?? entry?.[2] ?? entry?.[3], entry?.[4]];
    // With the indentation lost, only a value that looks like a target tells a nodegroup from the next setting.
    if (!name || !(isInside || (section.isFlat && /^['"]|@/.test(value)))) this.nodegroups = undefined;
    else if (value === "") this.listed = { name, words: [], line };
    else
      this.emitNodegroup(line, name, (value.startsWith("[") && namesOf(parseLiteral(value).value)) || unquote(value));
    return this.nodegroups !== undefined;
  }

  /** Salt takes a list of plain ids for an `L@` list, and any other list for the words of a compound. */
  private emitNodegroup(line: Line, name: string, value: string | string[]): void {
    const isIds = Array.isArray(value) && value.every((word) => /^[\w.-]+$/.test(word) && !/^(and|or|not)$/.test(word));
    const words = [value].flat();
    const isPatterns = Array.isArray(value) && !words.some((word) => /@|^(and|or|not)$|\s/.test(word));
    const expression = isIds ? `L@${words.join(",")}` : words.join(isPatterns ? " or " : " ");
    this.source.emit("context", {
      kind: "context",
      about: "nodegroup",
      name,
      expression,
      provenance: this.provenance(line),
    });
  }

  /** A top file's entry is a quoted target followed by a list, whose first item may name the matcher. */
  private readTop(line: Line, text: string): boolean {
    const entry = this.topEntry;
    const [, single, double, , value] = ENTRY.exec(text) ?? [];
    const expression = value === undefined ? (single ?? double) : undefined;
    this.topEntry = expression === undefined ? undefined : { expression, line };
    if (!entry || !/^- [\w./-]+$|^- match: \w+$/.test(text)) return false;
    const matcher = /^- match: (\w+)/.exec(text)?.[1] ?? "compound";
    this.source.emit("context", {
      kind: "context",
      about: "top-entry",
      expression: entry.expression,
      matcher,
      provenance: this.provenance(entry.line),
    });
    return true;
  }
}
