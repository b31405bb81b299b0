import { keepError, keepText } from "./errors/keep.js";
import { parseMessage, parseOutput } from "./errors/parse.js";
import { type Failure, type FailureCause, wordless } from "./errors/parsed-error.js";
import { compileErrors, functionError, MASKED_ERROR, PILLAR_HEADING } from "./errors/returned.js";
import { asksQuestion, listens, runsShell, runsStates } from "./functions.js";
import { commandsOfState } from "./secrets/command-line.js";
import { type Mask, maskWith } from "./secrets.js";
import {
  isStateRun,
  type StateResult,
  type StateSummary,
  slsListOf,
  stateFailures,
  summarizeStates,
  TRIMMED,
  wordsOf,
} from "./states.js";
import { valueFailure } from "./value-failures.js";
import { type Data, isData, numberOf, textOf } from "./values.js";

/** What a return amounts to. `returned` means that the input does not show how it went. */
export interface ReturnResult {
  outcome: "succeeded" | "failed" | "returned";
  failures: Failure[];
  states?: StateSummary;
  isTrimmed?: boolean;
  /** Salt reported success around a failure: as it does after an `onfail` state, for some functions always, or only because nothing threw. */
  claimedSuccess?: "onfail" | "by-value" | "unchecked";
}

export interface JudgeOptions {
  mask: Mask;
  countsStates: boolean;
  /** The counts also name each SLS that ran. */
  listsSls?: boolean;
  /** The return was cut short, so a field's absence proves nothing. */
  isDamaged: boolean;
}

const MOST_FAILURES = 20;
const EMPTY_RUN = "the run held no states";
/** What salt-ssh prints, as plain text, for a host on which nothing ran. `mayBeError` knows their first letters. */
const SSH_ERROR =
  /^(?:Failed to return clean data|Permission denied(?: for host|, no auth| \(publickey)|ssh: |The host key needs to be accepted|Target '\S+' did not return any data|Host key verification failed)/;
const STOPPED = /^(?:SystemExit|KeyboardInterrupt|BrokenPipeError)\b/m;
/** These answer with the words of a run that was refused. */
const TELLS_OF_RUNS = /^state\.(running|check_request|list_disabled)$/;
/** What a state run's retcode says when the run itself is gone. */
const CAUSE_OF_RETCODE = new Map<unknown, FailureCause>([
  [1, "render-error"],
  [5, "pillar-error"],
]);

function messagesOf(body: unknown): string[] | undefined {
  return Array.isArray(body) && body.length > 0 && body.every((item) => typeof item === "string") ? body : undefined;
}

function compileFailures(fun: string | undefined, body: unknown): Failure[] {
  const messages = messagesOf(body);
  const known = compileErrors(messages ?? (typeof body === "string" ? [body] : []));
  if (known.length > 0 || !messages || !runsStates(fun)) return known;
  return [{ ...parseMessage(messages.join("\n")), cause: "render-error" }];
}

function exitFailure(fun: string | undefined, body: unknown, retcode: number | undefined): Failure {
  const isAllThere =
    isStateRun(body) && Object.values(body).every((state) => isData(state) && state.result !== undefined);
  if (isAllThere && retcode === 1) return { ...wordless("nonzero-exit", "no state failed"), exitCode: retcode };
  if (runsStates(fun) && isData(body) && Object.keys(body).length === 0) return wordless("state-failed", EMPTY_RUN);
  if (runsStates(fun) && typeof body !== "string") {
    const cause = CAUSE_OF_RETCODE.get(retcode) ?? "state-failed";
    return { ...wordless(cause, "the failed state is not in the input"), isUnseen: true };
  }
  const { stderr, error, Error: capital, comment, message, stdout } = isData(body) ? body : ({ stdout: body } as Data);
  const exitCode = retcode || undefined;
  const said = [stderr, error, capital, comment, message].map(wordsOf).find(Boolean);
  const output = parseOutput({ stdout: wordsOf(stdout), stderr: said, exitCode });
  const told = output.message || (body === false ? "returned False" : "no message");
  return {
    ...output,
    cause: "nonzero-exit",
    message: told,
    isForeign: runsShell(fun) && output.isForeign,
    lacksOutput: false,
  };
}

/** A listener runs until it is stopped: by a signal, or by the end of the program that reads it. */
export const isStoppedListener = (fun: string | undefined, body: unknown): boolean =>
  listens(fun) && STOPPED.test(textOf(body) ?? "");

/** Failures that come back as a function's ordinary answer, whatever its retcode. */
function disguisedFailure(fun: string | undefined, body: unknown): Failure | undefined {
  if (!isData(body)) {
    const isSsh = typeof body === "string" && !runsShell(fun) && SSH_ERROR.test(body);
    return isSsh ? { ...parseMessage(body), cause: "ssh-failed" } : undefined;
  }
  const pillarErrors = /^pillar\./.test(fun ?? "pillar.") ? messagesOf(body._errors) : undefined;
  if (pillarErrors)
    return compileErrors([PILLAR_HEADING, ...pillarErrors.map((each) => each.replace(/^\*{10}$/, MASKED_ERROR))])[0];
  if (runsStates(fun) && String(body.result) === "False" && typeof body.name === "string")
    return wordless("state-failed", body.name);
  const exitCode = numberOf(body.retcode) || undefined;
  // A shell function's own answer has the same keys, and its status is the command's unless it is ssh's 255.
  const isBareSsh =
    (runsShell(fun) ? exitCode === 255 : exitCode !== undefined) &&
    "stderr" in body &&
    "stdout" in body &&
    Object.keys(body).length === 3;
  if (typeof body._error !== "string" && !isBareSsh) return undefined;
  const output = parseOutput({ stdout: wordsOf(body.stdout), stderr: wordsOf(body.stderr), exitCode });
  const own = wordsOf(body._error) ?? "no message";
  const words = `${output.words}\n${own}`;
  return {
    ...output,
    cause: "ssh-failed",
    message: output.message || own,
    words,
    isForeign: false,
    lacksOutput: false,
  };
}

function failuresOf(fun: string | undefined, ret: Data): Failure[] {
  const { return: body, success } = ret;
  if (isStoppedListener(fun, body)) return [];
  const ownRetcode = isData(body) && runsShell(fun) ? numberOf(body.retcode) : undefined;
  const retcode = numberOf(ret.retcode) ?? ownRetcode;
  const saysFailed = success === false || (retcode ?? 0) !== 0;
  const saysNothing = retcode === undefined && success === undefined;
  const found = isStateRun(body) ? stateFailures(body) : [];
  if (found.length > 0) return found;
  const byValue = valueFailure(fun, body, ret.fun_args);
  const disguised = disguisedFailure(fun, body) ?? (ret.retcode || success === false ? undefined : byValue);
  if (disguised) return [disguised];
  if (!saysFailed && TELLS_OF_RUNS.test(fun ?? "")) return [];
  if (!saysFailed && !saysNothing && !fun?.startsWith("state.")) return [];
  const compiled = runsShell(fun) ? [] : compileFailures(fun, body);
  if (compiled.length > 0) return compiled;
  const text = textOf(isData(body) && fun && Object.hasOwn(body, fun) ? body[fun] : body);
  const known = text === undefined ? undefined : functionError(text, runsShell(fun) && ret.out !== "nested");
  if (known) return [known];
  if (!saysFailed || (body === false && asksQuestion(fun))) return [];
  const exit = exitFailure(fun, body === TRIMMED ? undefined : body, retcode);
  return [exit.message === "no message" ? (byValue ?? exit) : exit];
}

/** With several functions, each field is an object keyed by function, or a list in their order. */
function failuresOfSeveral(funs: string[], ret: Data): Failure[] {
  const failures = funs.flatMap((fun, index) => {
    const part = (field: unknown): unknown =>
      Array.isArray(field) ? field[index] : isData(field) ? field[fun] : undefined;
    const own = { return: part(ret.return), retcode: part(ret.retcode), success: part(ret.success) };
    return failuresOf(fun, own).map((failure) => ({ ...failure, fun: failure.fun ?? fun }));
  });
  return failures.length === 0 && ret.success === false
    ? [exitFailure(undefined, undefined, numberOf(ret.retcode))]
    : failures;
}

/** A state's ID as a report may show it. It is often the command line that the state runs. */
export function keepStateId({ id, fun, name }: StateResult, mask: Mask): string {
  const isCommand = commandsOfState(fun, id, name).includes(id);
  return keepText(id, isCommand ? maskWith((given) => given.readCommand(id), mask) : mask);
}

function isTrimmed(body: unknown, depth: number): boolean {
  return (
    body === TRIMMED || (depth > 0 && isData(body) && Object.values(body).some((item) => isTrimmed(item, depth - 1)))
  );
}

function claimOf(fun: string | undefined, ret: Data): ReturnResult["claimedSuccess"] {
  if (ret.retcode === 0 && isStateRun(ret.return) && ret.schedule === undefined) return "onfail";
  if (ret.retcode === 0 && valueFailure(fun, ret.return, ret.fun_args)) return "by-value";
  return ret.success === true || ret.retcode === 0 ? "unchecked" : undefined;
}

/** Judges a return by its retcode and its state results, never by `success` alone. */
export function judgeReturn(fun: string | undefined, ret: Data, options: JudgeOptions): ReturnResult {
  const { mask } = options;
  const body = ret.return;
  const found = fun?.includes(",") ? failuresOfSeveral(fun.split(","), ret) : failuresOf(fun, ret);
  const isUnknown =
    ret.retcode === undefined && (options.isDamaged || (body === undefined && ret.success === undefined));
  const result: ReturnResult = {
    outcome: found.length > 0 ? "failed" : isUnknown ? "returned" : "succeeded",
    failures: [],
  };
  if (found.length > 0) {
    result.failures = found.slice(0, MOST_FAILURES).map((failure) => keepError(failure, mask));
    result.claimedSuccess = claimOf(fun, ret);
  }
  if (isTrimmed(body, found.length > 0 ? 3 : 0)) result.isTrimmed = true;
  if (options.countsStates && isStateRun(body)) {
    result.states = summarizeStates(body, (state) => keepStateId(state, mask));
    const sls = options.listsSls ? slsListOf(body) : undefined;
    if (sls) result.states.sls = sls.split(",");
  }
  return result;
}
