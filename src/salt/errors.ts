import type { Failure } from "./failure.js";
import { parseRenderError } from "./render-errors.js";
import { maskBlocks } from "./secrets/blocks.js";

/** Salt's own words come first in an error, and a template's excerpt within a few pages. */
const LONGEST_ERROR = 32_000;

/** What the `salt` command prints above the errors of a state run. */
export const COMPILE_HEADING = "Data failed to compile:";

export const TRACEBACK = "Traceback (most recent call last)";

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

export const firstLine = (text: string): string => linesOf(text.slice(0, LONGEST_ERROR))[0] ?? "";

export const CUT_TRACEBACK = "the traceback is cut short before its error";

function cutTraceback(lines: string[]): string | undefined {
  const frame = lines.findLastIndex((line) => line.startsWith('File "'));
  const isWhole = frame < 0 || lines.slice(frame + 1).some((line) => /^[A-Za-z_][\w.]*(?:: |$)/.test(line));
  const file = /([\w.-]{1,100})", line/.exec(lines[frame] ?? "")?.[1];
  return isWhole ? undefined : `${CUT_TRACEBACK}${file ? `, in ${file}` : ""}`;
}

/** The line of a command's output that best says what went wrong: the last that sounds like an error, or the last. */
export function errorLine(text: string): string {
  const lines = linesOf(maskBlocks(text.slice(-2 * LONGEST_ERROR)).slice(-LONGEST_ERROR));
  const soundsWrong = /error|fatal|fail|denied|refused|cannot|can't|unable|not found|no such|timed out|^E: /i;
  if (text.includes(TRACEBACK)) {
    return (
      lines.findLast((line) => /^[\w.]*(?:Error|Exception|Exit|Interrupt|Timeout)\w*(?::|$)/.test(line)) ??
      cutTraceback(lines) ??
      lines.at(-1) ??
      ""
    );
  }
  return lines.findLast((line) => soundsWrong.test(line)) ?? lines.at(-1) ?? "";
}

/** Recognises one message of a state run that did not compile. */
export function compileError(whole: string): Failure | undefined {
  const failure = parseCompileError(whole);
  return failure && { ...failure, texts: [whole] };
}

function parseCompileError(whole: string): Failure | undefined {
  const text = maskBlocks(whole.slice(0, LONGEST_ERROR)).trim();
  const render = /^Rendering (?:SLS|Primary Top file) '?([^\s']*)'? ?failed(?:, render error)?[:.]\s*/.exec(text);
  if (render) return parseRenderError(render[1] || undefined, text.slice(render[0].length));
  if (text.startsWith("Unable to render top file:")) return parseRenderError("top", text.replace(/^.*?:\s*/, ""));
  const conflict =
    /conflicting ID is ['"](.{1,500}?)['"] and is found in SLS\s+['"]?([^\s'"]+)['"]?\s+and\s+SLS\s+['"]?([^\s'"]+)/s.exec(
      text,
    );
  if (conflict) {
    const [, stateId, first = "", second = ""] = conflict;
    return {
      cause: "conflicting-ids",
      message: `ID '${stateId}' is in both ${first} and ${second}`,
      stateId,
      definedIn: [first, second],
    };
  }
  const message = firstLine(text);
  if (text.startsWith(COMPILE_HEADING))
    return { cause: "render-error", message: message.slice(COMPILE_HEADING.length).trim() };
  if (text.startsWith("Detected conflicting IDs")) return { cause: "conflicting-ids", message };
  const absent =
    /^(?:No matching sls found for '(.+?)' in env '(.+?)'|Specified SLS '?([^\s']+)'? (?:in (?:saltenv|environment) '?([^\s']+)'? )?.{0,40}?(?:not|unavailable))/.exec(
      text,
    );
  if (absent) {
    const [name, saltenv] = [absent[1] ?? absent[3], absent[2] ?? absent[4]];
    return { cause: "sls-not-found", message, sls: saltenv ? `${saltenv}:${name}` : name };
  }
  if (/^Unknown include: Specified SLS|^No matching (?:sls|salt environment)/.test(text))
    return { cause: "sls-not-found", message };
  const lock = /^The function ["'](\S+)["'] is running as PID \d+(?:.{0,100}?with\s+jid\s+(\S+))?/s.exec(text);
  return lock
    ? {
        cause: "state-locked",
        message: `${lock[1]} is already running${lock[2] ? ` as job ${lock[2]}` : ""}`,
        lockedBy: lock[2],
      }
    : undefined;
}

/** Reads the list of messages that stands in for the states. A pillar's own render error must not pass for an SLS's. */
export function compileErrors(messages: string[]): Failure[] {
  const pillarAt = messages.findIndex((message) => message.trimStart().startsWith("Pillar failed to render"));
  if (pillarAt >= 0) {
    const detail = messages[pillarAt + 1] ?? messages[pillarAt]?.replace(/^.*\n/, "") ?? "";
    return [
      {
        cause: "pillar-error",
        message: firstLine(detail),
        sls: compileError(detail)?.sls,
        texts: [messages.slice(pillarAt + 1).join("\n"), messages.join("\n")],
      },
    ];
  }
  return messages.slice(0, 100).flatMap((message) => compileError(message) ?? []);
}

const UNAVAILABLE =
  /^(?:(?:Function )?['"]?[\w.]+['"]? is (?:not available|unavailable)|['"][\w.]+['"] __virtual__ returned False|Module '\w+' is not available)/;
const EXCEPTION =
  /^(?:The minion function caused an exception|ERROR executing |Passed invalid arguments|Exception occurred in (?:runner|wheel)|TypeError encountered executing|Command required for |Unhandled exception running )/;

/** Recognises the text that Salt returns in place of a function's answer. A shell may print `ERROR: ` by itself. */
export function functionError(whole: string, mayBeShellOutput: boolean): Failure | undefined {
  const text = whole.trimStart();
  const head = firstLine(text);
  if (UNAVAILABLE.test(head)) return { cause: "function-unavailable", message: head, texts: [text] };
  if (!EXCEPTION.test(head) && (mayBeShellOutput || !head.startsWith("ERROR: "))) return undefined;
  return { cause: "exception", message: text.includes(TRACEBACK) ? errorLine(text) : head, texts: [text] };
}
