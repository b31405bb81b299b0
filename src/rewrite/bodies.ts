import { disruptionOf } from "../salt/disruption.js";
import { keepError, maskOfError } from "../salt/errors/keep.js";
import { parseMessage } from "../salt/errors/parse.js";
import { functionError } from "../salt/errors/returned.js";
import { killsJobs, PROBE_FUNCTION, slsNames } from "../salt/functions.js";
import { orchestrationRun, runnerResult } from "../salt/orchestration.js";
import { findReason } from "../salt/reasons/match.js";
import { isStoppedListener, judgeReturn } from "../salt/returns.js";
import { maskBlocks } from "../salt/secrets/blocks.js";
import { commandsOfState } from "../salt/secrets/command-line.js";
import { maskMarked } from "../salt/secrets/marked.js";
import { type Mask, maskSecrets, maskWith } from "../salt/secrets.js";
import {
  commentOf,
  hiddenFailure,
  isFollower,
  isStateRun,
  stateFailures,
  stateKey,
  stateResult,
  TRIMMED,
} from "../salt/states.js";
import { gistOfFailure, isSourceOf } from "../salt/value-failures.js";
import { type Data, isData, numberOf, textOf } from "../salt/values.js";
import { CallNumbers } from "./call-numbers.js";

export const REDACTED = "REDACTED";

/** What was taken out, by kind. */
export type Removals = Record<"arguments" | "returns" | "changes" | "keys" | "other" | "masked", number>;

const SWITCH = /^(?:true|false|yes|no|on|off|none|null|\d{0,3})$/i;
const NAME = /^[\w.,/*#-]{0,200}$/;
/** The keywords that stay, each with the values that it can have. A command line may begin with the same word. */
const HARMLESS_KEYWORDS = new Map<string, RegExp>([
  ...["__kwarg__", "test", "queue", "concurrent"].map((name) => [name, SWITCH] as const),
  ...["saltenv", "pillarenv", "orchestration_jid", "jid"].map((name) => [name, NAME] as const),
]);
const HARMLESS_RETURNS =
  /^(test\.(ping|version|true|false|sleep)|pkg\.version|saltutil\.refresh_\w+|service\.(status|start|stop|restart|reload))$/;
const TEMPLATE_READ = /\{[{%].*(?:mine\.get|pillar|grains)/;

const isHarmless = (keyword: string, value: unknown): boolean =>
  typeof value !== "object" && HARMLESS_KEYWORDS.get(keyword)?.test(String(value)) === true;

export const mapValues = (data: Data, map: (value: unknown, key: string) => unknown): Data =>
  Object.fromEntries(Object.entries(data).map(([key, value]) => [key, map(value, key)]));

/** Keeps, of arguments and returns, only what the analysis reads. All else goes, whether or not it looks secret. */
export class Bodies {
  private readonly calls = new CallNumbers(REDACTED);

  constructor(readonly removed: Removals) {}

  remove(kind: keyof Removals): string {
    this.removed[kind]++;
    return REDACTED;
  }

  masked(text: string, mask: Mask = maskSecrets): string {
    const masked = mask(text);
    if (masked !== text) this.removed.masked++;
    return masked;
  }

  /** An id may look as random as it likes. The value of a grain or of pillar may not. */
  target(tgt: unknown): unknown {
    return Array.isArray(tgt)
      ? tgt.map((word) => this.target(word))
      : typeof tgt === "string"
        ? this.masked(tgt, /[:@]/.test(tgt) ? maskSecrets : maskMarked)
        : undefined;
  }

  args(fun: string | undefined, args: unknown): unknown {
    if (!Array.isArray(args)) return args === undefined ? undefined : this.remove("arguments");
    const sls = slsNames(fun, args);
    const keyword = (value: unknown, key: string): unknown =>
      isHarmless(key, value) || (key === "mods" && sls) ? value : this.remove("arguments");
    const redacted = args.map((arg, index) => {
      if (isData(arg))
        return arg.__kwarg__ || Object.keys(arg).some((key) => HARMLESS_KEYWORDS.has(key))
          ? mapValues(arg, keyword)
          : this.remove("arguments");
      if (index === 0 && isSourceOf(fun, arg)) return this.masked(arg);
      const isSubject = index === 0 && (sls !== undefined || fun === PROBE_FUNCTION || killsJobs(fun));
      const [, name = "", value] = /^(\w+)=(.*)$/s.exec(String(arg)) ?? [];
      const isKept = (isSubject && NAME.test(String(arg).replace(/^mods=/, ""))) || isHarmless(name, value);
      return isKept ? arg : this.remove("arguments");
    });
    // That the job reboots its host is the cause of its silence, and no secret.
    const [disruption, last] = [disruptionOf(fun, JSON.stringify(args)), redacted.lastIndexOf(REDACTED)];
    if (disruption && last >= 0) redacted[last] = `${REDACTED}-${disruption}`;
    return this.calls.numbered(fun, args, redacted);
  }

  /** `ret` holds the return's other fields, by which it is judged. */
  body(fun: string | undefined, ret: Data, mask: Mask): unknown {
    const body = ret.return;
    if (body === undefined || body === null || body === TRIMMED || typeof body === "boolean") return body;
    if (fun?.includes(",") && typeof body === "object") return this.several(fun.split(","), ret, mask);
    if (typeof body === "object" && Object.keys(body).length === 0) return body;
    if (isStateRun(body)) return this.states(body, mask);
    if (fun === PROBE_FUNCTION && isData(body)) {
      const { pid, fun: running, jid, tgt_type, user } = body;
      return {
        pid,
        fun: running,
        arg: this.args(textOf(running), body.arg),
        tgt: this.target(body.tgt),
        jid,
        tgt_type,
        user,
      };
    }
    if (killsJobs(fun) && /^(Signal \d+ sent to job \S+ at pid \d+\n?)*$/.test(String(body))) return body;
    if (fun?.startsWith("runner.") && isData(body) && (orchestrationRun(body) || runnerResult(body) !== body)) {
      const runs = (byMaster: Data): Data =>
        mapValues(byMaster, (run) => this.body("state.sls", { return: run }, mask));
      return isData(body.data)
        ? { data: runs(body.data), outputter: "highstate", retcode: numberOf(body.retcode) }
        : runs(body);
    }
    if (isStoppedListener(fun, body)) return "SystemExit";
    const gist = ret.retcode ? undefined : gistOfFailure(fun, body, ret.fun_args);
    if (gist !== undefined) return this.maskedAll(gist, mask);
    const [failure] = judgeReturn(fun, ret, {
      mask: (text) => this.masked(text, mask),
      countsStates: false,
      isDamaged: false,
    }).failures;
    if (!failure)
      return body === "" || (HARMLESS_RETURNS.test(fun ?? "") && typeof body !== "object" && String(body).length < 60)
        ? body
        : this.remove("returns");
    const { cause, message, exitCode, reason } = failure;
    const excerpt = reason && !message.includes(reason.excerpt) ? [reason.excerpt] : [];
    const output = [...excerpt, message].join("\n");
    if (cause === "ssh-failed") return isData(body) ? { _error: message, retcode: exitCode, stderr: output } : message;
    if (cause === "nonzero-exit") return isData(body) ? { retcode: exitCode, stderr: output } : output;
    if (cause === "exception" && !functionError(message, true))
      return [`The minion function caused an exception: ${message}`, ...excerpt].join("\n");
    if (cause === "exception" || cause === "function-unavailable") return [message, ...excerpt].join("\n");
    if (isData(body) && cause === "state-failed") return { name: message, result: "False" };
    if (isData(body)) return { _errors: [message] };
    return [body]
      .flat()
      .map((each) => (typeof each === "string" ? this.compileError(each, mask) : this.remove("returns")));
  }

  state(data: Data, fun: string, mask: Mask): Data {
    const { result, __sls__, __run_num__, __jid__, start_time, duration } = data;
    const id = textOf(data.__id__);
    const isStep = fun.startsWith("salt.");
    const kept: Data = {
      name: isStep ? this.masked(String(data.name), mask) : undefined,
      result,
      __id__: id && this.masked(id, mask),
      __sls__,
      __run_num__,
      __jid__,
      start_time,
      duration,
    };
    const changes = isData(data.changes) ? data.changes : {};
    kept.changes = Object.keys(changes).length === 0 ? {} : { [this.remove("changes").toLowerCase()]: true };
    const stepFunction = fun === "salt.function" ? textOf(data.name) : "state.sls";
    if (isStep && isData(changes.ret))
      kept.changes = { ret: mapValues(changes.ret, (body) => this.body(stepFunction, { return: body }, mask)) };
    const hidden = hiddenFailure(fun, data);
    if (hidden !== undefined) kept.changes = { ret: { result: false, error: this.masked(hidden, mask) } };
    if (result !== false) return { ...kept, comment: "" };
    if (fun === "no.None" || isFollower(data)) return { ...kept, comment: this.compileError(commentOf(data), mask) };
    const [failure] = stateFailures({ [stateKey(fun.split(".")[0] ?? "", "", "", "")]: data });
    const {
      message: comment = "",
      exitCode,
      reason,
      detail,
      lacksOutput,
    } = failure ? keepError(failure, (text) => this.masked(text, mask)) : {};
    const excerpt = [reason?.excerpt, detail].filter((text) => text !== undefined && !comment.includes(text));
    if (exitCode)
      return {
        ...kept,
        comment: "",
        changes: { retcode: exitCode, stderr: lacksOutput ? "" : [...excerpt, comment].join("\n") },
      };
    return { ...kept, comment: [comment, ...excerpt].join("\n") };
  }

  private maskedAll(value: unknown, mask: Mask): unknown {
    if (!isData(value)) return typeof value === "string" ? this.masked(value, mask) : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.masked(key, mask), this.maskedAll(item, mask)]),
    );
  }

  private states(run: Data, jobMask: Mask): Data {
    const states = Object.entries(run).map(([key, data]) => ({ ...stateResult(key, isData(data) ? data : {}), key }));
    // A state that was skipped names the one that failed, whose ID may be its command line.
    const failed = states.filter(({ data }) => data.result === false && !isFollower(data));
    const commands = failed.flatMap(({ fun, id, name }) => commandsOfState(fun, id, name));
    const entries = states.map(({ id, fun, name: command, key }, index) => {
      const data = run[key];
      const lines = isData(data) && isFollower(data) ? commands : [];
      const own = [...commandsOfState(fun, id, command), ...lines];
      const mask =
        own.length > 0
          ? maskWith((given) => own.reduce((read, line) => read.readCommand(line), given), jobMask)
          : jobMask;
      const [module = "", name = ""] = mask(fun).split(".");
      // A state's name is often a command line, so its place in the key is taken by a number.
      return [stateKey(module, mask(id), `${index}`, name), isData(data) ? this.state(data, fun, mask) : TRIMMED];
    });
    return Object.fromEntries(entries);
  }

  private several(funs: string[], ret: Data, mask: Mask): unknown {
    const one = (fun: string | undefined, key: string | number): unknown => {
      const part = (field: unknown): unknown =>
        typeof field === "object" && field !== null ? (field as Data)[key] : undefined;
      return this.body(fun, { return: part(ret.return), retcode: part(ret.retcode), success: part(ret.success) }, mask);
    };
    return Array.isArray(ret.return)
      ? ret.return.map((_, index) => one(funs[index], index))
      : Object.fromEntries(funs.map((fun) => [fun, one(fun, fun)]));
  }

  /** Of a template's excerpt only the marked line stays, with the lines that show what it reads. */
  private compileError(text: string, mask: Mask): string {
    const all = maskBlocks(text.slice(0, 32_000)).split("\n");
    const isRule = (line: string): boolean => line.trim() === "---";
    const isMarked = (line: string): boolean => line.includes("<==========");
    // The template may hold `---` itself, and its excerpt may be cut short, so all after the first counts as excerpt.
    const start = all.findIndex((line) => isRule(line) || line.trim() === "[...]");
    const lines = all.filter(
      (line, at) =>
        start < 0 || at <= start || isRule(line) || isMarked(line) || TEMPLATE_READ.test(line.slice(0, 1000)),
    );
    const kept = this.masked(lines.join("\n"), maskOfError({ words: text }, mask));
    const reason = lines.length < all.length ? findReason(parseMessage(text), mask) : undefined;
    return reason && !kept.includes(reason.literal) ? `${kept}\n${reason.excerpt}` : kept;
  }
}
