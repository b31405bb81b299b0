import { COMPILE_HEADING } from "../../salt/errors/returned.js";
import { parseLiteral } from "../text/literal.js";
import { parseYaml } from "../text/yaml.js";
import { parseNested } from "./nested.js";
import { beginsStates, parseCompileOutput, parseStateOutput } from "./state-output.js";

/** Whether the first line under a minion's id is a state's key as `--out=yaml` writes it. */
export const beginsYamlStates = (first: string): boolean =>
  first.includes("_|-") && (first.endsWith(":") || first.startsWith("? "));

/** Reads what was printed under a minion's id, or after it on the same line. */
export function parsePrinted(inline: string | undefined, body: string[], isYaml: boolean): unknown {
  const [first = "", second = ""] = body
    .filter((line) => line.trim() !== "")
    .slice(0, 2)
    .map((line) => line.trim());
  if (inline !== undefined) {
    const text = [inline, ...body].join("\n").trim();
    if (/^[[{]/.test(text) && !isYaml) return parseLiteral(text).value;
    const isQuoted = /^['"|]/.test(text) || /^(true|false)$/.test(text);
    return (isYaml || isQuoted ? parseYaml(text.split("\n")) : undefined) ?? parseNested([text]);
  }
  if (first === COMPILE_HEADING) return parseCompileOutput(body);
  if (beginsStates(first, second)) return parseStateOutput(body);
  const isFlushList = first.startsWith("- ") && !/^\s/.test(body[0] ?? "");
  return (isYaml || isFlushList || beginsYamlStates(first) ? parseYaml(body) : undefined) ?? parseNested(body);
}
