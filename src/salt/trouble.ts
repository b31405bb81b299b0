import { compileError, errorLine, firstLine, functionError, TRACEBACK } from "./errors.js";
import type { Failure } from "./failure.js";
import { reasonNamed } from "./reasons/catalog.js";
import { findReason } from "./reasons/match.js";
import type { ReasonMatch } from "./reasons/reason.js";
import { keepFailure, keepText } from "./returns.js";
import { maskBlocks } from "./secrets/blocks.js";
import { type Mask, maskSecrets } from "./secrets.js";

/** What an error that stands outside any return says. All of its text is short and masked. */
export interface Trouble {
  /** The one line that tells most. */
  text: string;
  reason?: ReasonMatch;
  /** It is an error that a return could have held, such as an SLS that does not render. */
  failure?: Failure;
}

const DICTIONARY = /\{\s{0,9}[ub]?["'][\s\S]*/;
/** The master's refusal of a sign-in is a small dictionary, which says why. */
const LONGEST_REPLY = 80;
const COMPILE_ERROR =
  /Rendering (?:SLS|Primary Top file) |Unable to render top file:|Detected conflicting IDs|No matching sls found for |The function "state\.\w+" is running as/;
const COMMAND_FAILED = /^Command u?\[?u?['"]+(\S{1,200}?)['", ].*?failed with return code: (\S+)/;

/** Salt logs each command that exits with a status, though a state's `unless` and its own checks expect some to. */
export const isCommandLog = (text: string): boolean => COMMAND_FAILED.test(text.slice(0, 5000));

function decisiveLine(text: string): string {
  const head = firstLine(text);
  const [, program, status] = COMMAND_FAILED.exec(head) ?? [];
  // The command's arguments, and a dictionary's values, may hold anything.
  if (program) {
    const output = [
      /^stderr: ([\s\S]*?)(?=^retcode: |$(?![\s\S]))/m,
      /^(?:stdout|output): ([\s\S]*?)(?=^retcode: |$(?![\s\S]))/m,
    ]
      .map((pattern) => errorLine(pattern.exec(text)?.[1] ?? ""))
      .find(Boolean);
    return `Command '${program}' failed with return code: ${status}${output ? ` (${output})` : ""}`;
  }
  const last = text.includes(TRACEBACK) || head.endsWith(":") ? errorLine(text) : head;
  const parts = last === head ? [head] : head.includes(TRACEBACK) ? [last] : [head.replace(/[:.]?$/, ":"), last];
  return parts.map((part) => part.replace(DICTIONARY, "{…}")).join(" ");
}

/** `held` is the failure in a return that the text quotes, if it quotes one. */
export function troubleIn(text: string, held?: Failure, mask: Mask = maskSecrets): Trouble {
  // A request that timed out is logged whole, and an error inside it is not why.
  const own = text.replace(DICTIONARY, (data) => (data.length > LONGEST_REPLY ? "{…}" : data));
  // A terminal or a mail client may have broken the message in the middle of its words.
  const lines = maskBlocks(own);
  const readings = [text, lines.replaceAll("\n", ""), lines.replaceAll("\n", " ")];
  let reason = findReason(own, mask) ?? held?.reason;
  for (const reading of readings) if (reading !== own) reason ??= findReason(reading, mask);
  const fault = reasonNamed(reason?.name)?.fault;
  const at = fault === "pillar" || fault === "master" || fault === "link" ? -1 : text.search(COMPILE_ERROR);
  const called = functionError(text, true);
  const unavailable = called?.cause === "function-unavailable" ? called : undefined;
  const top = /No Top file or .{1,40} matches found/.exec(text)?.[0];
  const plain: Failure | undefined = top ? { cause: "no-top-match", message: top } : unavailable;
  const compiled = held ? undefined : at < 0 ? plain : compileError(text.slice(at));
  const failure = compiled ? keepFailure(compiled, mask) : at >= 0 || reason === held?.reason ? held : undefined;
  return { text: reason?.line ?? keepText(decisiveLine(mask(text)), mask), reason, failure };
}
