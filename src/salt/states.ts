import { compileError, errorLine, firstLine, TRACEBACK } from "./errors.js";
import type { Failure } from "./failure.js";
import { type Data, isData, numberOf, textOf } from "./values.js";

export const TRIMMED = "VALUE_TRIMMED";
export const SEPARATOR = "_|-";
const FOLLOWER = /^One or more requisite failed:?\s*/;
/** A first line such as `==== stderr ====` says nothing of the error. */
const BANNER = /^[-=*#]{4}/;
export const SLOWEST_KEPT = 5;
/** Under this key a run says how many of its plain successes the scanner left out. */
export const OMITTED_STATES = Symbol("omitted states");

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
export function statesOf(run: Data, test: (data: Data) => boolean = () => true): StateResult[] {
  const states: StateResult[] = [];
  for (const key in run) {
    const data = run[key];
    if (isData(data) && test(data) && key.includes(SEPARATOR)) states.push(stateResult(key, data));
  }
  const order = (state: StateResult): number => numberOf(state.data.__run_num__) ?? 0;
  return states.sort((a, b) => order(a) - order(b));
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

/** A failed command's comment only says that it ran; what went wrong is in its output. */
export function stateError(data: Data): Pick<Failure, "message" | "exitCode"> {
  const changes = isData(data.changes) ? data.changes : {};
  const exitCode = numberOf(changes.retcode) || undefined;
  const output = [changes.stderr, exitCode && changes.stdout].find((text) => textOf(text)?.trim() && text !== TRIMMED);
  if (typeof output === "string") return { message: errorLine(output), exitCode };
  if (exitCode) return { message: `exit status ${exitCode}`, exitCode };
  const comment = commentOf(data);
  const head = firstLine(comment);
  if (comment.includes(TRACEBACK) || BANNER.test(head)) return { message: errorLine(comment) };
  // A first line such as "Problem encountered installing package(s). Additional info follows:" only announces the error.
  const detail = head.endsWith(":") ? errorLine(comment) : head;
  return { message: detail === head ? head || "the input does not show why" : `${head} ${detail}` };
}

/** A module or a runner that a state called has its output a level or two down in the changes. */
function outputsOf(changes: unknown, depth = 0): string[] {
  if (!isData(changes) || depth > 2) return [];
  const own = [
    changes.stderr,
    (numberOf(changes.retcode) ?? 0) !== 0 && changes.stdout,
    changes.error,
    changes.return,
  ].flatMap((text) => (textOf(text)?.trim() && text !== TRIMMED ? (text as string) : []));
  return own.length > 0
    ? own
    : Object.values(changes)
        .slice(0, 20)
        .flatMap((inner) => outputsOf(inner, depth + 1));
}

/** The texts in which a failed state's cause may stand, and the line of them that its message leaves out. */
function explanationOf(
  { data, fun }: StateResult,
  { message, exitCode }: Pick<Failure, "message" | "exitCode">,
): Pick<Failure, "detail" | "texts"> {
  const comment = commentOf(data);
  // An orchestration's step holds its minions' errors, which are theirs.
  const outputs = /^salt\.(state|function)$/.test(fun) ? [] : outputsOf(data.changes);
  const later = comment
    .slice(0, 32_000)
    .split("\n")
    .slice(1)
    .map((line) => line.trim())
    .filter(Boolean);
  const detail = outputs[0]
    ? errorLine(outputs[0])
    : /requisites were not found/.test(message)
      ? later.join(" ")
      : later.findLast((line) => /^(?:Reason: |(?:- )?E: |Error: |ERROR: |error: )/.test(line));
  // A command's comment only repeats the command.
  return {
    detail: detail && !message.includes(detail) ? detail : undefined,
    texts: exitCode ? outputs : [...outputs, comment],
  };
}

/** The key under which printed output gets a failed state that only its summary counts. */
export const UNSEEN_STATE = stateKey("unknown", "?", "?", "unknown");

function rootFailure(state: StateResult): Failure {
  const { id, name, fun, sls, data } = state;
  const error = stateError(data);
  if (id === "?") return { cause: "state-failed", stateId: id, fun, followers: 0, ...error, isUnseen: true };
  if (fun !== "no.None") {
    const explanation = { ...explanationOf(state, error), command: name };
    return { cause: "state-failed", stateId: id, fun, sls, followers: 0, ...error, ...explanation };
  }
  const comment = commentOf(data);
  return compileError(comment) ?? { cause: "no-top-match", message: firstLine(comment) };
}

/** Old releases wrote the failed requisites as a dictionary of their comments. */
const requisitesOf = (data: Data): string[] =>
  commentOf(data)
    .replace(FOLLOWER, "")
    .replace(/^\{u?'([^']*)'[\s\S]*/, "$1")
    .split(", ", 50);

/** One failure for each state that failed by itself, with those that failed through requisites counted under it. */
export function stateFailures(run: Data): Failure[] {
  const roots: Failure[] = [];
  const rootOf = new Map<string, Failure>();
  for (const state of statesOf(run, (data) => data.result === false)) {
    // Requisites are named `sls.id`, but printed output lacks the SLS, so try each ending of the name as an id.
    const requisites = isFollower(state.data) ? requisitesOf(state.data) : [];
    const endings = requisites.flatMap((name) => name.split(".", 20).map((_, at, parts) => parts.slice(at).join(".")));
    // A whole return holds the root, however it is named. A paste may not.
    const isWhole = requisites.length > 0 && state.sls !== undefined;
    let root = endings.map((name) => rootOf.get(name)).find(Boolean) ?? (isWhole ? roots[0] : undefined);
    if (root) root.followers = (root.followers ?? 0) + 1;
    else {
      root = { ...rootFailure(state), awaits: requisites[0] };
      if (requisites[0]) rootOf.set(requisites[0], root);
      roots.push(root);
    }
    rootOf.set(state.id, root);
  }
  return roots;
}
