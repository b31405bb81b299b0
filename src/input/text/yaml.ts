import { parse } from "yaml";
import { type Data, setField } from "../../salt/values.js";
import { dedent, entriesOf } from "./indentation.js";

/** The library needs a second and 80 MB for each megabyte, so it gets only the entries that are not plain. */
const LARGEST_ENTRY = 2_000_000;
const DEEPEST = 20;
const ENTRY = /^([\w/](?:[^:#]|:(?=\S)|(?<=\S)#)*):(?: (.*))?$/;
const PLAIN = /^(?:'([^']*)'|(?!(?:yes|no|on|off|true|false|null)$)([a-z/_](?:[^:#]|:(?=\S))*))$/i;
const AS_IN_JSON = /^(?:true|false|null|\{\}|\[\]|-?(?:0|[1-9]\d{0,14})(?:\.\d+)?)$/;

function parseInFull(lines: string[]): unknown {
  const text = lines.join("\n");
  try {
    return text.length > LARGEST_ENTRY
      ? undefined
      : parse(text, { version: "1.1", logLevel: "silent", uniqueKeys: false });
  } catch {
    return undefined;
  }
}

function scalarOf(text: string): unknown {
  const [, quoted, plain] = (text.length < 10_000 && PLAIN.exec(text)) || [];
  return quoted ?? plain ?? (AS_IN_JSON.test(text) ? JSON.parse(text) : undefined);
}

/** Reads YAML as a dumper writes it. An entry that is broken costs only itself. Nothing if none can be read. */
export function parseYaml(indented: string[], depth = 0): unknown {
  const lines = dedent(indented);
  const first = lines.find((line) => line !== "") ?? "";
  if (depth > DEEPEST || !(first.startsWith("? ") || ENTRY.test(first.slice(0, 2000)))) return parseInFull(lines);
  const data: Data = {};
  for (const [head, body] of entriesOf(lines, (line) => /^(?![-:](?: |$))\S/.test(line))) {
    const [, key, inline] = (head.length < 10_000 && ENTRY.exec(head)) || [];
    const isFolded = inline !== undefined && body.length > 0;
    const words = isFolded && body.includes("") ? "" : [inline, ...body.map((line) => line.trim())].join(" ");
    const value = key === undefined ? undefined : inline === undefined ? parseYaml(body, depth + 1) : scalarOf(words);
    if (key !== undefined && (value !== undefined || inline === undefined)) setField(data, key, value ?? null);
    else for (const [name, item] of Object.entries(parseInFull([head, ...body]) ?? {})) setField(data, name, item);
  }
  return Object.keys(data).length > 0 ? data : undefined;
}
