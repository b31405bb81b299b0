import { killsJobs, PROBE_FUNCTION } from "./functions.js";
import { mayFailByValue } from "./value-failures.js";

export type FastAnswer = "succeeded" | "running" | "not-running";

/**
 * What a return with retcode 0 amounts to, by the kind of its body, where `judgeReturn` could find nothing more in it:
 * a value that is no object, an empty object, a record with no state or error in it, or states that all went well.
 */
export type FastAnswers = Record<"simple" | "empty" | "record" | "quietStates", FastAnswer | undefined>;

const NONE: FastAnswers = { simple: undefined, empty: undefined, record: undefined, quietStates: undefined };
const OF_PROBE: FastAnswers = { ...NONE, empty: "not-running", record: "running" };
/** A state run that returns anything but states did not compile, whatever its retcode says. */
const OF_STATES: FastAnswers = { ...NONE, quietStates: "succeeded" };
const OF_OTHERS: FastAnswers = { ...OF_STATES, simple: "succeeded", empty: "succeeded", record: "succeeded" };

export function fastAnswersOf(fun: string): FastAnswers {
  if (fun === PROBE_FUNCTION) return OF_PROBE;
  if (fun.startsWith("state.")) return OF_STATES;
  return killsJobs(fun) || mayFailByValue(fun) ? NONE : OF_OTHERS;
}

const ERROR_STARTS = ["Fail", "Perm", "ssh:", "The ", "Targ", "Host", "VALU"].map((start) =>
  [...start].reduceRight((word, char) => (word << 8) | char.charCodeAt(0), 0),
);
const BACKSLASH = 92;

/** Whether JSON text could be one of salt-ssh's errors, or a value that Salt trimmed, by its first four bytes, lowest first. */
export function mayBeError(head: number): boolean {
  for (let shift = 0; shift < 32; shift += 8) if (((head >> shift) & 255) === BACKSLASH) return true;
  return ERROR_STARTS.includes(head);
}
