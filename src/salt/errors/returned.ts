import { parseMessage } from "./parse.js";
import type { Failure, ParsedError } from "./parsed-error.js";

/** What the `salt` command prints above the errors of a state run. */
export const COMPILE_HEADING = "Data failed to compile:";
export const PILLAR_HEADING = "Pillar failed to render";
/** 3008 prints stars for every value of the pillar, its errors too. This stands for them. */
export const MASKED_ERROR = "Salt masks the error. Please see master log for details.";

/** Salt's own words come first in an error. */
const HEAD = 2000;
const RENDERING =
  /^(?:Rendering (?:SLS|Primary Top file) '?(?<sls>[^\s']*)'? ?failed(?:, render error)?[:.]|Unable to render (?<top>top) file:)\s*/;
const CONFLICT =
  /conflicting ID is ['"](.{1,500}?)['"] and is found in SLS\s+['"]?([^\s'"]+)['"]?\s+and\s+SLS\s+['"]?([^\s'"]+)/s;
const ABSENT =
  /^(?:No matching sls found for '(.+?)' in env '(.+?)'|Specified SLS '?([^\s']+)'? (?:in (?:saltenv|environment) '?([^\s']+)'? )?.{0,40}?(?:not|unavailable))/;
const LOCKED = /^The function ["'](\S+)["'] is running as PID \d+(?:.{0,100}?with\s+jid\s+(\S+))?/s;
const YAML_PLACE = /^\s*in "[^"]*", line (\d+), column \d+(:)?/;

/** YAML names what it was parsing and then the fault, each followed by its place. The last place is the fault's. */
function yamlFault(lines: string[]): Pick<ParsedError, "message" | "line" | "source"> | undefined {
  const at = lines.findLastIndex((line) => YAML_PLACE.test(line));
  const [, line, hasSource] = YAML_PLACE.exec(lines[at] ?? "") ?? [];
  if (at < 1) return undefined;
  const [context = "", fault = ""] = [lines[0]?.trim(), lines[at - 1]?.trim()];
  return {
    message: at > 1 ? `${fault} (${context})` : fault,
    line: Number(line),
    source: hasSource ? lines[at + 1]?.trim() : undefined,
  };
}

function renderError(error: ParsedError, sls: string | undefined): Failure {
  const rest = error.words.trim().replace(RENDERING, "");
  const lines = rest.split("\n");
  const line = Number(/; line (\d+)/.exec(rest)?.[1]);
  return {
    ...error,
    cause: "render-error",
    sls,
    message: (lines[0] ?? "").replace(/; line \d+.*/, "").trim() || error.message,
    detail: undefined,
    line: (!error.file && line) || undefined,
    ...(error.excerpt ? undefined : yamlFault(lines)),
    stateId: /(?:found conflicting|Conflicting) ID '(.{1,300}?)'/.exec(rest)?.[1],
  };
}

function compileFields(head: string): (Pick<Failure, "cause"> & Partial<Failure>) | undefined {
  const [, stateId, first = "", second = ""] = CONFLICT.exec(head) ?? [];
  if (stateId) {
    const message = `ID '${stateId}' is in both ${first} and ${second}`;
    return { cause: "conflicting-ids", message, stateId, definedIn: [first, second] };
  }
  const message = head.split("\n", 1)[0]?.trim() ?? "";
  if (head.startsWith(COMPILE_HEADING))
    return { cause: "render-error", message: message.slice(COMPILE_HEADING.length).trim() };
  if (head.startsWith("Detected conflicting IDs")) return { cause: "conflicting-ids", message };
  const absent = ABSENT.exec(head);
  if (absent) {
    const [name, saltenv] = [absent[1] ?? absent[3], absent[2] ?? absent[4]];
    return { cause: "sls-not-found", message, sls: saltenv ? `${saltenv}:${name}` : name };
  }
  if (/^Unknown include: Specified SLS|^No matching (?:sls|salt environment)/.test(head))
    return { cause: "sls-not-found", message };
  const [, fun, lockedBy] = LOCKED.exec(head) ?? [];
  const holder = lockedBy ? ` as job ${lockedBy}` : "";
  return fun ? { cause: "state-locked", message: `${fun} is already running${holder}`, lockedBy } : undefined;
}

/** Recognises one message of a state run that did not compile. */
export function compileError(text: string): Failure | undefined {
  const head = text.slice(0, HEAD).trim();
  const rendering = RENDERING.exec(head)?.groups;
  if (rendering) return renderError(parseMessage(text), rendering.sls || rendering.top);
  const fields = compileFields(head);
  return fields && { ...parseMessage(text), ...fields };
}

/** Reads the list of messages that stands in for the states. A pillar's own render error must not pass for an SLS's. */
export function compileErrors(messages: string[]): Failure[] {
  const at = messages.findIndex((message) => message.trimStart().startsWith(PILLAR_HEADING));
  if (at < 0) return messages.slice(0, 100).flatMap((message) => compileError(message) ?? []);
  const own = messages.slice(at + 1, at + 100);
  const first = own[0] ?? messages[at]?.replace(/^.*\n/, "") ?? "";
  const { words } = parseMessage(own.length > 1 ? own.join("\n") : first);
  return [{ ...parseMessage(first), cause: "pillar-error", sls: compileError(first)?.sls, words }];
}

const UNAVAILABLE =
  /^(?:(?:Function )?['"]?[\w.-]+['"]? is (?:not available|unavailable)|['"][\w.]+['"] __virtual__ returned False|Module '\w+' is not available)/;
const EXCEPTION =
  /^(?:The minion function caused an exception|ERROR executing |Passed invalid arguments|Exception occurred in (?:runner|wheel)|TypeError encountered executing|Command required for |Unhandled exception running )/;

/** Recognises the text that Salt returns in place of a function's answer. A shell may print `ERROR: ` by itself. */
export function functionError(text: string, mayBeShellOutput: boolean): Failure | undefined {
  const head = text.slice(0, HEAD).trimStart();
  if (UNAVAILABLE.test(head)) return { ...parseMessage(text), cause: "function-unavailable" };
  const isError = EXCEPTION.test(head) || (!mayBeShellOutput && head.startsWith("ERROR: "));
  return isError ? { ...parseMessage(text), cause: "exception" } : undefined;
}
