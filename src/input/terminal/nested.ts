import { type Data, setField } from "../../salt/values.js";
import { MAX_DEPTH } from "../limits.js";
import { indentOf } from "../text/clean.js";

export const RULE = "----------";
const SCALARS = new Map<string, unknown>([
  ["True", true],
  ["False", false],
  ["None", null],
]);

export function dedent(lines: string[]): string[] {
  const indent = indentOf(lines.find((line) => line.trim() !== "") ?? "");
  return lines.map((line) => line.slice(Math.min(indent, indentOf(line))));
}

function scalarOf(text: string): unknown {
  if (SCALARS.has(text)) return SCALARS.get(text);
  return /^-?\d{1,15}$/.test(text) ? Number(text) : text;
}

/** Splits lines at each one that begins an entry. */
function entriesOf(lines: string[], begins: (line: string) => boolean): [string, string[]][] {
  const entries: [string, string[]][] = [];
  for (const line of lines) {
    if (begins(line)) entries.push([line, []]);
    else entries.at(-1)?.[1].push(line);
  }
  return entries;
}

/** Reads Salt's default output: dictionaries under a rule of dashes, lists of `- ` and `|_`, and text. */
export function parseNested(indented: string[], depth = 0): unknown {
  const lines = dedent(indented);
  const first = lines.find((line) => line !== "") ?? "";
  if (depth > MAX_DEPTH / 20) return first;
  if (first === RULE) {
    const data: Data = {};
    for (const [key, body] of entriesOf(lines, (line) => /^\S/.test(line) && line.endsWith(":"))) {
      setField(data, key.slice(0, -1), parseNested(body, depth + 1));
    }
    return data;
  }
  const isItem = (line: string): boolean => line.startsWith("- ") || line === "|_";
  if (!isItem(first)) return scalarOf(lines.join("\n").trim());
  return entriesOf(lines, isItem).map(([head, body]) =>
    head === "|_" ? parseNested(body, depth + 1) : scalarOf([head.slice(2), ...dedent(body)].join("\n").trim()),
  );
}
