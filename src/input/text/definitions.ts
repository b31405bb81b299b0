import { indentOf, namesOf } from "../../salt/values.js";
import type { Source } from "../source.js";
import type { Line } from "./line.js";
import { parseLiteral } from "./literal.js";

const ENTRY = /^(?:'([^']{1,500})'|"([^"]{1,500})"|([\w.-]{1,100})):(?: +(.*))?$/;
const unquote = (text: string): string => text.replace(/^(['"])(.*)\1(?: +#.*)?$/, "$2");

/** Salt takes a list of plain ids for an `L@` list, and any other list for the words of a compound. */
export function expressionOf(value: string | string[]): string {
  if (!Array.isArray(value)) return value;
  if (value.some((word) => /@|^(and|or|not)$|\s/.test(word))) return value.join(" ");
  return value.every((word) => /^[\w.-]+$/.test(word)) ? `L@${value.join(",")}` : value.join(" or ");
}

/** Reads the nodegroups and the entries of a top file among the lines of a file, which may have lost their indentation. */
export function readDefinitions(all: Line[], source: Source): void {
  const lines = all.filter(({ text }) => text.length < 2000 && !/^\s*(?:#|$)/.test(text));
  let section: { indent: number; isFlat?: boolean } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, single, double, bare, value = ""] = ENTRY.exec(line.text.trim()) ?? [];
    const name = single ?? double ?? bare;
    if (name === undefined) continue;
    const items: string[] = [];
    for (let next = at + 1; !value && lines[next]?.text.trim().startsWith("- "); next++)
      items.push(unquote(lines[next]?.text.trim().slice(2).trim() ?? ""));
    const isInside = section !== undefined && indentOf(line.text) > section.indent;
    if (section) section.isFlat ??= !isInside;
    // With the indentation lost, only a value that looks like a target tells a nodegroup from the next setting.
    if (isInside || (section?.isFlat && /^['"]|@/.test(value))) {
      const listed = value.startsWith("[") ? namesOf(parseLiteral(value).value) : undefined;
      const expression = expressionOf(value ? (listed ?? unquote(value)) : items);
      if (value || items.length > 0)
        source.emit("context", {
          kind: "context",
          about: "nodegroup",
          name,
          expression,
          provenance: source.cite(line),
        });
      source.usedLines += 1 + items.length;
      continue;
    }
    section = name === "nodegroups" && !value ? { indent: indentOf(line.text) } : undefined;
    // A top file's entry is a quoted target followed by a list, whose first item may name the matcher.
    const [item, matcher = "compound"] = (!bare && /^[\w./-]+$|^match: (\w+)$/.exec(items[0] ?? "")) || [];
    if (item)
      source.emit("context", {
        kind: "context",
        about: "top-entry",
        expression: name,
        matcher,
        provenance: source.cite(line),
      });
    if (item || section) source.usedLines++;
  }
}
