import { keepText, maskOfError } from "./errors/keep.js";
import { decisiveKeywords, keywordArgument, runsStates, slsNames, switchesOf } from "./functions.js";
import { type Mask, unmasked } from "./secrets.js";
import { commentOf, countStates, hasChanges, SEPARATOR, type StateCounts, stateKey, stateResult } from "./states.js";
import { clip, type Data, hashText, isData, nameOf, textOf } from "./values.js";

/** A state that changed something, or would have, in the return's own words. */
export interface ChangedState {
  /** `module_|-id_|-name_|-function`. */
  key: string;
  sls: string | undefined;
  comment: string;
  /** Null where it would have changed. */
  result: boolean | null;
  /** Only where the user asked for the data. */
  changes?: unknown;
}

/** A changed state as a report may show it. */
export interface NamedState {
  /** Equal for the same state on any minion, and in any form of input. */
  identity: string;
  id: string;
  fun: string;
  name: string | undefined;
  sls: string | undefined;
  comment: string | undefined;
  result: boolean | null;
  diff: string[] | undefined;
}

/** What a state run was asked to do. */
export interface StateCall {
  /** Equal for runs that apply the same states, for real or not. */
  work: string;
  sls: string | undefined;
  saltenv: string;
  isHighstate: boolean;
  isDryRun: boolean;
}

/** Their `name` is a command, a query or a URL, into which pillar may have put a secret. */
const NAME_IS_DATA = /^(?:cmd|cron|at|http|mysql_query)\./;
/** Their comments name what changed. Those of other modules may quote its value, as "Set grain x to y" does. */
const COMMENT_IS_PLAIN = /^(?:file|pkg|service|user|group|archive|mount|pip)\./;
const MOST_DIFF_LINES = 500;
const LONGEST_DIFF_LINE = 500;

/** Gives nothing for a state that left everything as it was. */
export function changedState(key: string, data: Data, keepsData: boolean): ChangedState | undefined {
  const { result, changes } = data;
  if (result === undefined || (result !== null && !hasChanges(data)) || !key.includes(SEPARATOR)) return undefined;
  const { id, fun, sls } = stateResult(key, data);
  const [module = "", ownFun = ""] = fun.split(".");
  // Printed output has no keys, and those made for it hold a number in the name's place.
  const isMadeUp = sls === undefined && key.split(SEPARATOR)[2] === nameOf(data.__run_num__);
  return {
    key: isMadeUp ? stateKey(module, id, textOf(data.name) ?? id, ownFun) : key,
    sls,
    comment: commentOf(data),
    result: result === null ? null : result !== false,
    ...(keepsData && { changes }),
  };
}

/** The counts of a run, and those of its states that changed or would have. */
export function changesIn(run: Data, keepsData: boolean): { counts: StateCounts; changed: ChangedState[] } {
  const changed: ChangedState[] = [];
  for (const key in run) {
    const data = run[key];
    const state = isData(data) ? changedState(key, data, keepsData) : undefined;
    if (state) changed.push(state);
  }
  return { counts: countStates(run), changed };
}

/** Lays changes out much as Salt prints them. A file's diff stands bare. */
function diffLines(value: unknown, label = "", indent = ""): string[] {
  if (isData(value) && indent.length < 12) {
    const inner = Object.entries(value).flatMap(([key, item]) =>
      diffLines(item, key === "diff" ? "" : `${key}:`, label ? `${indent}  ` : indent),
    );
    return label && inner.length > 0 ? [indent + label, ...inner] : inner;
  }
  const text = typeof value === "string" ? value.trimEnd() : (JSON.stringify(value) ?? "");
  const lines = text.split(/\r?\n/, MOST_DIFF_LINES + 1);
  if (text === "") return [];
  if (!label) return lines.map((line) => indent + line);
  return lines.length === 1
    ? [`${indent}${label} ${text}`]
    : [indent + label, ...lines.map((line) => `${indent}  ${line}`)];
}

function diffOf(changes: unknown): string[] {
  const lines = diffLines(changes);
  const kept = lines.slice(0, MOST_DIFF_LINES).map((line) => clip(line, LONGEST_DIFF_LINE));
  return lines.length > kept.length ? [...kept, "…"] : kept;
}

/** Keeps of a state only what is short and masked. */
export function nameState({ key, sls, comment, result, changes }: ChangedState, jobMask: Mask): NamedState {
  const parts = key.split(SEPARATOR);
  const fullName = parts.slice(2, -1).join(SEPARATOR);
  const [fullId, fullFun] = [parts[1] ?? key, `${parts[0]}.${parts.at(-1)}`];
  const mask = maskOfError({ command: fullName, stateId: fullId, fun: fullFun, words: comment }, jobMask);
  const [id, fun] = [keepText(fullId, mask), keepText(fullFun, mask)];
  const name = NAME_IS_DATA.test(fun) || fullName === parts[1] ? undefined : keepText(fullName, mask);
  const said = jobMask === unmasked || COMMENT_IS_PLAIN.test(fun) ? comment.trim().split("\n", 1)[0] : undefined;
  return {
    // Two commands may differ only in the values that are left out.
    identity: [id, fun, name, id.includes("…") && hashText(fullId)].join("\n"),
    id,
    fun,
    name,
    sls: sls && keepText(sls, mask),
    comment: said ? keepText(said, mask) : undefined,
    result,
    diff: changes === undefined ? undefined : diffOf(changes),
  };
}

/** The ID of the state in a progress event. The event names no function, so a name with spaces is taken for a command. */
export function progressStateId({ __id__, name }: Data, jobMask: Mask): string | undefined {
  const id = textOf(__id__) ?? textOf(name);
  return id && keepText(id, maskOfError({ command: textOf(name), stateId: id, fun: "cmd.run" }, jobMask));
}

/** Whether a return of this function may hold a state run. Printed output may not name its function. */
export const mayRunStates = (fun: string | undefined): boolean => fun === undefined || /(?:^|,)state\./.test(fun);

/** Whether it is meant to, so that a return without states is still a run. */
export const isStateJob = (fun: string | undefined): boolean => (fun ?? "").split(",").some(runsStates);

/** With `mock=True` no state is even tried, and each reports success. */
export const isMocked = (args: unknown): boolean =>
  [true, "True", "true"].some((yes) => yes === keywordArgument(args, "mock"));

const isKeyword = (arg: unknown): boolean => isData(arg) || (typeof arg === "string" && /^\w+=/.test(arg));

/** `args` is undefined where the input does not show them. Such a `state.apply` is not taken for a highstate. */
export function stateCallOf(fun: string | undefined, args: unknown): StateCall {
  const given = Array.isArray(args) ? args : [];
  const positional = given.filter((arg) => !isKeyword(arg));
  const mods = keywordArgument(args, "mods") ?? positional[0];
  const appliesSls = /^state\.(apply|sls|test)$/.test(fun ?? "");
  const isHighstate = fun === "state.highstate" || (appliesSls && fun !== "state.sls" && Array.isArray(args) && !mods);
  const what = isHighstate
    ? "highstate"
    : appliesSls && mods
      ? `sls ${hashText([mods].flat().map(nameOf).join(",").split(",").sort().join(","))}`
      : `${fun} ${hashText(JSON.stringify([positional, keywordArgument(args, "name")]))}`;
  const saltenv = clip(nameOf(keywordArgument(args, "saltenv")) ?? "base", 200);
  return {
    work: `${what} ${saltenv}`,
    saltenv,
    sls: slsNames(fun, [mods]),
    isHighstate,
    isDryRun: switchesOf(fun, args).isDryRun === true,
  };
}

/** The keywords that choose a highstate's environments. Nothing for other calls, or where the call itself picks the states. */
export function comparableHighstate(fun: string | undefined, args: unknown): string | undefined {
  if (!runsStates(fun) || !stateCallOf(fun, args).isHighstate || keywordArgument(args, "whitelist")) return undefined;
  const keywords = decisiveKeywords(fun, args);
  return keywords.every((each) => /^(?:saltenv|pillarenv)=/.test(each)) ? keywords.join(" ") : undefined;
}
