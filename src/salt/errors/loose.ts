import { reasonNamed } from "../reasons/catalog.js";
import { findReason } from "../reasons/match.js";
import { type Mask, quoteTypedCommand } from "../secrets.js";
import { keepError } from "./keep.js";
import { parseMessage, parseOutput } from "./parse.js";
import type { Failure, ParsedError } from "./parsed-error.js";
import { compileError, functionError } from "./returned.js";

const DICTIONARY = /\{\s{0,9}[ub]?["'][\s\S]*/;
/** The master's refusal of a sign-in is a small dictionary, which says why. */
const LONGEST_REPLY = 80;
const COMPILE_ERROR =
  /Rendering (?:SLS|Primary Top file) |Unable to render top file:|Detected conflicting IDs|No matching sls found for |The function "state\.\w+" is running as/;
const NO_TOP = /No Top file or .{1,40} matches found/;
const COMMAND_FAILED = /^Command (?:'?\[)?u?['"]+(\S{1,200}?)['", ].*?failed with return code: (\S+)/;
const streamOf = (name: string): RegExp =>
  new RegExp(`^(?:${name}): ([\\s\\S]*?)(?=^(?:stderr|retcode): |$(?![\\s\\S]))`, "m");
const [STDOUT, STDERR] = [streamOf("stdout|output"), streamOf("stderr")];

/** Salt logs each command that exits with a status, though a state's `unless` and its own checks expect some to. */
export const isCommandLog = (text: string): boolean => COMMAND_FAILED.test(text.slice(0, 5000));

/** The command's arguments may hold anything, so only its program is named. */
function parseCommandLog(text: string): ParsedError {
  const [, first = "", status] = COMMAND_FAILED.exec(text.slice(0, 5000)) ?? [];
  const command = quoteTypedCommand(first);
  const [stdout, stderr] = [STDOUT, STDERR].map((pattern) => pattern.exec(text)?.[1]);
  const output = parseOutput({ stdout, stderr, command, exitCode: Number(status) || undefined });
  const message = `Command '${command}' failed with return code: ${status}`;
  return { ...output, message, detail: output.message || undefined };
}

/** With no job around it, an exception needs the words before its traceback to say what failed. */
function parseRecord(text: string): ParsedError {
  const error = parseMessage(text);
  const head = error.words.split("\n", 1)[0]?.trim() ?? "";
  const hasHeading = error.exceptions && !error.message.includes(head) && text.trimStart().startsWith(`${head}\n`);
  const parts = hasHeading ? [head.replace(/[:.]?$/, ":"), error.message] : [error.message];
  return { ...error, message: parts.map((part) => part.replace(DICTIONARY, "{…}")).join(" ") };
}

/** The error as a return would hold it, if it is one of those. */
function asFailure(text: string, error: ParsedError): Failure | undefined {
  const fault = reasonNamed(error.reason?.name)?.fault;
  const at = fault === "pillar" || fault === "master" || fault === "link" ? -1 : text.search(COMPILE_ERROR);
  if (at >= 0) return compileError(text.slice(at));
  const top = NO_TOP.exec(text)?.[0];
  if (top) return { cause: "no-top-match", message: top, words: top };
  const called = functionError(text, true);
  return called?.cause === "function-unavailable" ? called : undefined;
}

/** Parses an error that stands outside any return. `held` is the failure in a return that it quotes, if it quotes one. */
export function parseLoose(text: string, held: Failure | undefined, mask: Mask): ParsedError {
  const whole = isCommandLog(text) ? parseCommandLog(text) : parseRecord(text);
  // A request that timed out is logged whole, and an error inside it is not why.
  const words = whole.words.replace(DICTIONARY, (data) => (data.length > LONGEST_REPLY ? "{…}" : data));
  const own = findReason({ ...whole, words }, mask);
  if (held && (!own || own.name === held.reason?.name)) return held;
  // A terminal or a mail client may have broken the message in the middle of its words.
  const readings = [whole.words, words.replaceAll("\n", ""), words.replaceAll("\n", " ")].filter(
    (each) => each !== words,
  );
  const reason = readings.reduce((found, reading) => found ?? findReason({ ...whole, words: reading }, mask), own);
  const failure = held ? undefined : asFailure(text, { ...whole, reason });
  return keepError(failure ?? { ...whole, words, reason }, mask);
}
