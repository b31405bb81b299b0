import { killsJobs, PROBE_FUNCTION } from "./functions.js";

export type RoutineAnswer = "succeeded" | "running" | "not-running";

/**
 * What a return with retcode 0 amounts to, by the kind of its body, where `judgeReturn` could find nothing more in it:
 * a value that is no object, an empty object, a record with no state or error in it, or states that all went well.
 */
export type RoutineAnswers = Partial<Record<"simple" | "empty" | "record" | "quietStates", RoutineAnswer>>;

export function routineAnswersOf(fun: string): RoutineAnswers {
  if (fun === PROBE_FUNCTION) return { empty: "not-running", record: "running" };
  if (killsJobs(fun)) return {};
  // A state run that returns anything but states did not compile, whatever its retcode says.
  if (fun.startsWith("state.")) return { quietStates: "succeeded" };
  return { simple: "succeeded", empty: "succeeded", record: "succeeded", quietStates: "succeeded" };
}

const ERROR_INITIALS = Array.from("FPsTHV\\", (char) => char.charCodeAt(0));

/** Whether text that begins with this byte of JSON could be one of salt-ssh's errors, or a value that Salt trimmed. */
export const mayBeError = (initial: number): boolean => ERROR_INITIALS.includes(initial);
