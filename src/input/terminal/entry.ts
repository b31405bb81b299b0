import { compileError, functionError } from "../../salt/errors/returned.js";
import { isStateRun } from "../../salt/states.js";
import { type Data, isData } from "../../salt/values.js";
import type { ReportedResult } from "../observation.js";
import type { Line } from "../text/line.js";

/** What was printed under one id. */
export interface Entry {
  id: string;
  value?: unknown;
  /** The line that best stands for it, and all of its lines. */
  line: Line;
  lines: Line[];
  /** Only Salt prints this, so it counts even with no command before it. */
  isUnmistakable: boolean;
  /** It is a state run that lacks its summary, so more states may have followed. */
  isCut?: boolean;
  silence?: ReportedResult["silence"];
}

/** What a command printed, or one block of that: the minions' entries, and the notices about the job as a whole. */
export interface Printout {
  entries?: Entry[];
  jid?: string;
  waves?: string[][];
  /** `--summary` names the minions whose retcode was not 0. */
  failed?: string[];
  errorExit?: Line;
  matchedNobody?: boolean;
}

/** An entry that one line of Salt's own words makes. */
export function statedEntry(id: string, line: Line, fields: Pick<Entry, "value" | "silence">): Entry {
  return { id, line, lines: [], isUnmistakable: true, ...fields };
}

export const NO_RETURN = /^['"]?Minion did not return\b/;

/** What `cmd.run_all` returns. */
export const isCommandResult = (value: unknown): value is Data =>
  isData(value) && "pid" in value && "retcode" in value && "stderr" in value;

export function isUnmistakableValue(value: unknown): boolean {
  if (typeof value === "string") return NO_RETURN.test(value) || functionError(value, true) !== undefined;
  if (isData(value)) return "_error" in value || "_errors" in value || [value, value.ret].some(isStateRun);
  return (
    Array.isArray(value) &&
    typeof value[0] === "string" &&
    (compileError(value[0]) !== undefined || value[0].startsWith("Pillar failed"))
  );
}

/** The entries of data that is keyed by minion. They share its lines, and each is cited by the first that has its id. */
export function entriesIn(lines: Line[], byMinion: unknown): Entry[] {
  const all = Object.entries(isData(byMinion) ? byMinion : {});
  const isPing = all.every(([, value]) => value === true);
  let at = 0;
  return all.map(([id, value]) => {
    while (at < lines.length - 1 && !lines[at]?.text.includes(id)) at++;
    const isFull = isData(value) && "retcode" in value && isUnmistakableValue(value.return ?? value.ret);
    const isUnmistakable = isPing || isFull || isUnmistakableValue(value);
    return { id, value, line: lines[at] as Line, lines, isUnmistakable };
  });
}

/** salt-api puts the minions' results in a list under `return`, and older runners put them under `data`. */
export function unwrapResults(entry: Entry, hasOutputter: boolean): Entry[] {
  const { id, value, lines } = entry;
  if (id === "data" && isData(value) && (hasOutputter || Object.values(value).some(isUnmistakableValue)))
    return entriesIn(lines, value);
  if (id !== "return" || !Array.isArray(value) || !value.every(isData)) return [entry];
  // A login's answer and an asynchronous job's receipt hold no results.
  return value.flatMap((item) =>
    "token" in item || "jid" in item ? [] : entriesIn(lines, "outputter" in item ? item.data : item),
  );
}

/** Whether data is what Salt returned, as opposed to another program's record of what Salt printed. */
export const holdsResults = (value: unknown): boolean =>
  isData(value) &&
  ("return" in value || Object.values(value).some((item) => isData(item) && isUnmistakableValue(item)));
