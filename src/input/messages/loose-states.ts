import type { Failure } from "../../salt/errors/parsed-error.js";
import { isFollower, stateFailures } from "../../salt/states.js";
import type { Data } from "../../salt/values.js";
import { entriesOf } from "../text/indentation.js";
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

/** The key with which a line begins a state, and the comment of one that is listed on that line alone. */
function headOf({ text }: Line): [key?: string, comment?: string] {
  const found = text.includes("_|-") && ((text.includes("(retcode=") && LISTED.exec(text)) || KEY.exec(text));
  return found ? [found[1], found[2]] : [];
}

export const beginsLooseState = (line: Line): boolean => headOf(line).length > 0;

export const isLooseField = ({ text }: Line): boolean => FIELD.test(text);

const unquoted = (lines: string[] = []): string =>
  lines
    .join("\n")
    .replace(/^(?:u?["']|[|>]-?\n)|["'],?\s*$/g, "")
    .replaceAll("\\n", "\n")
    .trim();

/** A state's own part of YAML, JSON or nested output, cut out of the whole. */
function failedState([head, below]: [Line, Line[]]): LooseState | [] {
  const [key = "", listed] = headOf(head);
  if (listed !== undefined) return { key, data: { result: false, comment: listed }, lines: [head] };
  const fields = new Map<string, string[]>();
  const lines = [head];
  let field: string[] = [];
  for (const line of below.slice(0, LONGEST_BLOCK)) {
    if (line.text === "" && fields.has("result")) break;
    const [, name, value = ""] = FIELD.exec(line.text) ?? [];
    if (name && !fields.has(name)) {
      field = [value];
      fields.set(name, field);
    } else field.push(line.words);
    lines.push(line);
  }
  const [comment, result] = [unquoted(fields.get("comment")), fields.get("result")?.join("").trim()];
  // The result is the last field, and may have been left out of the paste.
  if (!(result === undefined ? /^(?:Failed|Unable) to /.test(comment) : /^false/i.test(result))) return [];
  // A wrapped key has its function on the next line.
  const whole = /_\|-\w+$/.test(key) ? key : key + (below[0]?.words ?? "");
  return { key: whole, data: { result: false, comment, changes: { stderr: unquoted(fields.get("stderr")) } }, lines };
}

/** Finds the failed states among lines that are no whole output, and the lines that they account for. */
export function looseFailures(lines: Line[]): { failures: [Line, Failure][]; used: Set<Line> } {
  const states = entriesOf(lines, beginsLooseState).flatMap(failedState);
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
