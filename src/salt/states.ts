import { parseMessage, parseOutput } from "./errors/parse.js";
import type { Failure, ParsedError } from "./errors/parsed-error.js";
import { compileError } from "./errors/returned.js";
import { valueFailure } from "./value-failures.js";
import { type Data, isData, numberOf, textOf } from "./values.js";

export const TRIMMED = "VALUE_TRIMMED";
export const SEPARATOR = "_|-";
const ONLY_REFUTED = "(Salt counts it as a success, but the function's own result is False)";
const FOLLOWER = /^One or more requisite failed:?\s*/;
/** A command's comment only says that it ran. */
const RAN = /^Command ["'][\s\S]*["'] run$|^$/;
export const SLOWEST_KEPT = 5;
/** Under this key a run says how many of its plain successes the scanner left out. */
export const OMITTED_STATES = Symbol("omitted states");

/** Under this key such a run has the `slsListOf` all its states. */
export const WHOLE_SLS_LIST = Symbol("whole SLS list");

export interface StateResult {
  id: string;
  name: string;
  fun: string;
  sls: string | undefined;
  data: Data;
}

export interface StateCounts {
  succeeded: number;
  changed: number;
  failed: number;
  /** Changes that a dry run would have made. */
  wouldChange: number;
}

export interface TimedState {
  id: string;
  sls?: string;
  seconds: number;
}

export interface StateSummary extends StateCounts {
  slowest: TimedState[];
  sls?: string[];
}

export const stateKey = (module: string, id: string, name: string, fun: string): string =>
  [module, id, name, fun].join(SEPARATOR);

/** Whether a return is a state run's results: an object keyed `module_|-id_|-name_|-function`. */
export function isStateRun(body: unknown): body is Data {
  if (!isData(body)) return false;
  for (const key in body) if (key.includes(SEPARATOR)) return true;
  return false;
}

export function stateResult(key: string, data: Data): StateResult {
  const parts = key.split(SEPARATOR);
  return {
    id: textOf(data.__id__) ?? parts[1] ?? key,
    name: textOf(data.name) ?? parts.slice(2, -1).join(SEPARATOR),
    fun: `${parts[0]}.${parts.at(-1)}`,
    sls: textOf(data.__sls__),
    data,
  };
}

/** The states that pass the test, in the order in which they ran. */
export function statesOf(run: Data, test: (data: Data, key: string) => boolean = () => true): StateResult[] {
  const states: StateResult[] = [];
  for (const key in run) {
    const data = run[key];
    if (isData(data) && test(data, key) && key.includes(SEPARATOR)) states.push(stateResult(key, data));
  }
  const order = (state: StateResult): number => numberOf(state.data.__run_num__) ?? 0;
  return states.sort((a, b) => order(a) - order(b));
}

/** The SLS files whose states ran, in order and joined by commas. It is empty where the run does not show them all. */
export function slsListOf(run: Data): string {
  const states = Object.values(run);
  if (!states.every(isData)) return "";
  const whole = (run as { [WHOLE_SLS_LIST]?: string })[WHOLE_SLS_LIST];
  return whole ?? [...new Set(states.flatMap(({ __sls__ }) => textOf(__sls__) ?? []))].sort().join(",");
}

export function commentOf(data: Data): string {
  return [data.comment]
    .flat()
    .filter((line) => typeof line === "string")
    .join("\n");
}

export const isFollower = (data: Data): boolean => data.result === false && FOLLOWER.test(commentOf(data));

/** Milliseconds, which releases before 2016 wrote as text. */
export function durationOf(data: Data): number | undefined {
  return numberOf(typeof data.duration === "string" ? Number.parseFloat(data.duration) : data.duration);
}

export const hasChanges = ({ changes }: Data): boolean =>
  changes === TRIMMED || (isData(changes) && Object.keys(changes).length > 0);

export function countStates(run: Data): StateCounts {
  const succeeded = (run as { [OMITTED_STATES]?: number })[OMITTED_STATES] ?? 0;
  const counts: StateCounts = { succeeded, changed: 0, failed: 0, wouldChange: 0 };
  for (const key in run) {
    const data = run[key];
    if (!isData(data) || data.result === undefined) continue;
    counts[data.result === false ? "failed" : data.result === null ? "wouldChange" : "succeeded"]++;
    if (data.result !== null && hasChanges(data)) counts.changed++;
  }
  return counts;
}

interface TimedMember {
  key: string;
  data: Data;
  millis: number;
}

export function summarizeStates(run: Data, keepId: (state: StateResult) => string): StateSummary {
  const timed: TimedMember[] = [];
  for (const key in run) {
    const data = run[key];
    const millis = isData(data) && data.result !== undefined ? (durationOf(data) ?? -1) : -1;
    if (millis <= (timed[SLOWEST_KEPT - 1]?.millis ?? -1)) continue;
    let at = Math.min(timed.length, SLOWEST_KEPT - 1);
    for (; at > 0 && (timed[at - 1] as TimedMember).millis < millis; at--) timed[at] = timed[at - 1] as TimedMember;
    timed[at] = { key, data: data as Data, millis };
  }
  const slowest = timed.map(({ key, data, millis }) => ({
    id: keepId(stateResult(key, data)),
    sls: textOf(data.__sls__),
    seconds: Math.round(millis) / 1000,
  }));
  const { succeeded, changed, failed, wouldChange } = countStates(run);
  return { succeeded, changed, failed, wouldChange, slowest };
}

/** A text that says something. */
export const wordsOf = (value: unknown): string | undefined =>
  value !== TRIMMED && textOf(value)?.trim() ? (value as string) : undefined;

/** What a command printed, or what a module or a runner that the state called gave back a few levels down. */
function outputOf(changes: unknown, command: string, depth = 0): ParsedError | undefined {
  if (!isData(changes) || depth > 3) return undefined;
  const exitCode = numberOf(changes.retcode) || undefined;
  const stderr = wordsOf(changes.stderr) ?? wordsOf(changes.error) ?? wordsOf(changes.return);
  const stdout = exitCode === undefined ? undefined : wordsOf(changes.stdout);
  if (stderr ?? stdout) return parseOutput({ stdout, stderr, exitCode, command });
  const inner = Object.values(changes).slice(0, 20);
  return inner.reduce<ParsedError | undefined>((found, each) => found ?? outputOf(each, command, depth + 1), undefined);
}

/** The error of a failed state: in its command's output, or else in its comment. */
export function stateError({ data, fun, name }: StateResult): ParsedError {
  const changes = isData(data.changes) ? data.changes : {};
  const exitCode = numberOf(changes.retcode) || undefined;
  const comment = commentOf(data);
  // An orchestration's step holds its minions' errors, which are theirs.
  const output = /^salt\.(state|function)$/.test(fun) ? undefined : outputOf(changes, name);
  if (output && (wordsOf(changes.stderr) ?? exitCode)) return output;
  const own = { ...parseMessage(comment), command: name, exitCode };
  if (RAN.test(comment.trim()) && !output) {
    const message = exitCode ? `exit status ${exitCode}` : own.message || "the input does not show why";
    return { ...own, message, words: "", lacksOutput: fun.startsWith("cmd.") };
  }
  if (!output) return own;
  const detail = own.message.includes(output.message) ? undefined : output.message;
  return { ...own, message: own.message || output.message, detail, words: `${own.words}\n${output.words}` };
}

/** The key under which printed output gets a failed state that only its summary counts. */
export const UNSEEN_STATE = stateKey("unknown", "?", "?", "unknown");

function rootFailure(state: StateResult): Failure {
  const { id, fun, sls, data } = state;
  const error = stateError(state);
  if (fun === "no.None")
    return compileError(commentOf(data)) ?? { ...error, cause: "no-top-match", command: undefined };
  return { ...error, cause: "state-failed", stateId: id, fun, sls, followers: 0, isUnseen: id === "?" || undefined };
}

/** Old releases wrote the failed requisites as a dictionary of their comments. */
const requisitesOf = (data: Data): string[] =>
  commentOf(data)
    .replace(FOLLOWER, "")
    .replace(/^\{u?'([^']*)'[\s\S]*/, "$1")
    .split(", ", 50);

const WRAPS_CALL = /^(?:module\.run|salt\.runner|salt\.wheel)$/;

/** A state that only calls a function can call itself a success, while what that gave back says that it failed. */
export function hiddenFailure(fun: string, data: Data): string | undefined {
  if (data.result !== true || !WRAPS_CALL.test(fun) || !isData(data.changes)) return undefined;
  const messages = Object.entries(data.changes).map(([key, given]) => {
    // The older `module.run` and the steps have the function as their name.
    const told = valueFailure(key.includes(".") ? key : textOf(data.name), given)?.message;
    const isRefuted = isData(given) && (given.success === false || given.result === false);
    return told ?? (isRefuted ? "" : undefined);
  });
  return messages.find((message) => message !== undefined);
}

/** One failure for each state that failed by itself, with those that failed through requisites counted under it. */
export function stateFailures(run: Data): Failure[] {
  const roots: Failure[] = [];
  const rootOf = new Map<string, Failure>();
  for (const state of statesOf(run, (data, key) => data.result === false || /^(?:module|salt)_/.test(key))) {
    const hidden = hiddenFailure(state.fun, state.data);
    if (state.data.result !== false && hidden === undefined) continue;
    // Requisites are named `sls.id`, but printed output lacks the SLS, so try each ending of the name as an id.
    const requisites = isFollower(state.data) ? requisitesOf(state.data) : [];
    const endings = requisites.flatMap((name) => name.split(".", 20).map((_, at, parts) => parts.slice(at).join(".")));
    // A whole return holds the root, however it is named. A paste may not.
    const isWhole = requisites.length > 0 && state.sls !== undefined;
    let root = endings.map((name) => rootOf.get(name)).find(Boolean) ?? (isWhole ? roots[0] : undefined);
    if (root) root.followers = (root.followers ?? 0) + 1;
    else {
      root = {
        ...rootFailure(state),
        ...(hidden && { message: hidden, words: hidden }),
        awaits: requisites[0],
      };
      if (hidden === "") root.detail ??= ONLY_REFUTED;
      if (requisites[0]) rootOf.set(requisites[0], root);
      roots.push(root);
    }
    rootOf.set(state.id, root);
  }
  return roots;
}
