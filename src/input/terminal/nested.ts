import { indentOf } from "../../salt/values.js";
import { MAX_DEPTH } from "../limits.js";
import { dedent, entriesOf } from "../text/indentation.js";
import { RULE } from "../text/line.js";

const SCALARS = new Map(Object.entries({ True: true, False: false, None: null }));

function scalarOf(text: string): unknown {
  if (SCALARS.has(text)) return SCALARS.get(text);
  return /^-?\d{1,15}$/.test(text) ? Number(text) : text;
}

/** Reads Salt's default output: dictionaries under a rule of dashes, lists of `- ` and `|_`, and text. */
export function parseNested(indented: string[], depth = 0): unknown {
  const lines = dedent(indented);
  const first = lines.find((line) => line !== "") ?? "";
  if (depth > MAX_DEPTH / 20) return first;
  // A web page may have eaten the rule.
  if (first === RULE || /^(?:pid|retcode|_errors?):$/.test(first)) {
    const entries = entriesOf(lines, (line) => indentOf(line) === 0 && line.endsWith(":"));
    return Object.fromEntries(entries.map(([key, body]) => [key.slice(0, -1), parseNested(body, depth + 1)]));
  }
  const isItem = (line: string): boolean => line.startsWith("- ") || line === "|_";
  if (!isItem(first)) return scalarOf(lines.join("\n").trim());
  return entriesOf(lines, isItem).map(([head, body]) =>
    head === "|_" ? parseNested(body, depth + 1) : scalarOf([head.slice(2), ...dedent(body)].join("\n").trim()),
  );
}
