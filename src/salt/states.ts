import { compileError, errorLine, firstLine } from "./errors.js";
import type { Failure } from "./failure.js";
import { type Data, isData, numberOf, textOf } from "./values.js";

export const TRIMMED = "VALUE_TRIMMED";
const SEPARATOR = "_|-";
const FOLLOWER = /^One or more requisite failed:?\s*/;
const SLOWEST_KEPT = 5;

export interface StateResult {
  id: string;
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

export function summarizeStates(run: Data): StateSummary {
  const counts: StateCounts = { succeeded: 0, changed: 0, failed: 0, wouldChange: 0 };
  let timed: { key: string; data: Data; millis: number }[] = [];
  for (const key in run) {
    const data = run[key];
    if (!isData(data) || data.result === undefined) continue;
    counts[data.result === false ? "failed" : data.result === null ? "wouldChange" : "succeeded"]++;
    if (data.result !== null && isData(data.changes) && Object.keys(data.changes).length > 0) counts.changed++;
    const millis = durationOf(data);
    if (millis !== undefined && millis > (timed[SLOWEST_KEPT - 1]?.millis ?? -1)) {
      timed = [...timed, { key, data, millis }].sort((a, b) => b.millis - a.millis).slice(0, SLOWEST_KEPT);
    }
  }
  const slowest = timed.map(({ key, data, millis }) => {
    const { id, sls } = stateResult(key, data);
    return { id, sls, seconds: Math.round(millis) / 1000 };
  });
  return { ...counts, slowest };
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
  if (comment.includes("Traceback (most recent call last)")) return { message: errorLine(comment) };
  // A first line such as "Problem encountered installing package(s). Additional info follows:" only announces the error.
  const detail = head.endsWith(":") ? errorLine(comment) : head;
  return { message: detail === head ? head || "the input does not show why" : `${head} ${detail}` };
}

/** The key under which printed output gets a failed state that only its summary counts. */
export const UNSEEN_STATE = stateKey("unknown", "?", "?", "unknown");

function rootFailure({ id, fun, sls, data }: StateResult): Failure {
  if (id === "?") return { cause: "state-failed", stateId: id, fun, followers: 0, ...stateError(data), isUnseen: true };
  if (fun !== "no.None") return { cause: "state-failed", stateId: id, fun, sls, followers: 0, ...stateError(data) };
  const comment = commentOf(data);
  return compileError(comment) ?? { cause: "no-top-match", message: firstLine(comment) };
}

/** One failure for each state that failed by itself, with those that failed through requisites counted under it. */
export function stateFailures(run: Data): Failure[] {
  const roots: Failure[] = [];
  const rootOf = new Map<string, Failure>();
  for (const state of statesOf(run, (data) => data.result === false)) {
    // Requisites are named `sls.id`, but printed output lacks the SLS, so try each ending of the name as an id.
    const requisite = commentOf(state.data).replace(FOLLOWER, "").split(", ", 1)[0] ?? "";
    const endings = requisite.split(".", 20).map((_, at, parts) => parts.slice(at).join("."));
    let root = isFollower(state.data) ? (endings.map((name) => rootOf.get(name)).find(Boolean) ?? roots[0]) : undefined;
    if (root) root.followers = (root.followers ?? 0) + 1;
    else {
      root = rootFailure(state);
      roots.push(root);
    }
    rootOf.set(state.id, root);
  }
  return roots;
}
