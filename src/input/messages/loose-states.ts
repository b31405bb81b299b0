import type { Failure } from "../../salt/errors/parsed-error.js";
import { isFollower, stateFailures } from "../../salt/states.js";
import type { Data } from "../../salt/values.js";
import type { Line } from "../text/line.js";

/** How Uyuni and SUSE Manager list a failed state. */
const LISTED = /(\w{1,60}_\|-.{1,1000}?_\|-\w{1,60})\(retcode=[1-9]\d*\): (.*)/;
const KEY = /^[\s?"'u]{0,60}(\w{1,60}_\|-.{1,1000}?_\|-.{0,1000}?)["']?(?:: ?\{?)?$/;
const FIELD =
  /^[\s:]{0,60}u?["']?(comment|result|changes|duration|name|start_time|warnings|stderr|stdout|retcode|pid|__\w{2,12}__)["']?:\s*(.*)/;
const LONGEST_BLOCK = 200;

interface LooseState {
  key: string;
  data: Data;
  lines: Line[];
}

export const beginsLooseState = (text: string): boolean =>
  text.includes("_|-") && (KEY.test(text) || (text.includes("(retcode=") && LISTED.test(text)));

export const isLooseField = (text: string): boolean => FIELD.test(text);

const unquoted = (lines: string[] = []): string =>
  lines
    .join("\n")
    .replace(/^(?:u?["']|[|>]-?\n)|["'],?\s*$/g, "")
    .replaceAll("\\n", "\n")
    .trim();

/** A state's own part of YAML, JSON or nested output, cut out of the whole. */
function blockAt(lines: Line[], start: number, key: string): LooseState | undefined {
  const fields = new Map<string, string[]>();
  let field: string[] = [];
  let end = start + 1;
  for (; end < Math.min(lines.length, start + LONGEST_BLOCK); end++) {
    const { text } = lines[end] as Line;
    if ((text === "" && fields.has("result")) || (text.includes("_|-") && KEY.test(text))) break;
    const [, name, value = ""] = FIELD.exec(text) ?? [];
    if (name && !fields.has(name)) {
      field = [value];
      fields.set(name, field);
    } else field.push(text.trim());
  }
  const comment = unquoted(fields.get("comment"));
  const result = fields.get("result")?.join("").trim();
  // The result is the last field, and may have been left out of the paste.
  if (!(result === undefined ? /^(?:Failed|Unable) to /.test(comment) : /^false/i.test(result))) return undefined;
  const changes = { stderr: unquoted(fields.get("stderr")) };
  // A wrapped key has its function on the next line.
  const whole = /_\|-\w+$/.test(key) ? key : key + (lines[start + 1]?.text.trim() ?? "");
  return { key: whole, data: { result: false, comment, changes }, lines: lines.slice(start, end) };
}

/** Finds the failed states among lines that are no whole output, and the lines that they account for. */
export function looseFailures(lines: Line[]): { failures: [Line, Failure][]; used: Set<Line> } {
  const states = lines.flatMap((line, at): LooseState | LooseState[] => {
    if (!line.text.includes("_|-")) return [];
    const [, listed, comment] = (line.text.includes("(retcode=") && LISTED.exec(line.text)) || [];
    if (listed) return { key: listed, data: { result: false, comment }, lines: [line] };
    const key = KEY.exec(line.text)?.[1];
    return (key === undefined ? undefined : blockAt(lines, at, key)) ?? [];
  });
  // Keys are sorted by name, and a paste is in any order. What failed by itself ran before its followers.
  const depth = (state: LooseState, left = 20): number => {
    if (!isFollower(state.data) || left === 0) return 0;
    const awaited = states.find(({ key }) => String(state.data.comment).endsWith(`.${key.split("_|-")[1]}`));
    return 1 + (awaited && awaited !== state ? depth(awaited, left - 1) : 0);
  };
  const ordered = states
    .slice(0, LONGEST_BLOCK)
    .map((state) => [state.key, { ...state.data, __run_num__: depth(state) }]);
  const failures = stateFailures(Object.fromEntries(ordered)).map((failure): [Line, Failure] => {
    const own = states.find(({ key }) => key.includes(`_|-${failure.stateId}_|-`)) ?? (states[0] as LooseState);
    return [own.lines[0] as Line, failure];
  });
  return { failures, used: new Set(states.flatMap((state) => state.lines)) };
}
