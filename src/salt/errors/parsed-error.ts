import type { ReasonMatch } from "../reasons/reason-match.js";
import type { Excerpt, TemplateRead } from "./excerpt.js";
import type { PythonException } from "./traceback.js";

export type FailureCause =
  | "render-error"
  | "conflicting-ids"
  | "no-top-match"
  | "sls-not-found"
  | "pillar-error"
  | "state-locked"
  | "function-unavailable"
  | "state-failed"
  | "exception"
  | "ssh-failed"
  | "nonzero-exit";

/**
 * One error, wherever it stood: in a return, a state's comment, a command's output, a log or prose.
 * Once it is kept, all of it is short. It is masked too, but for the streams, which no report shows.
 */
export interface ParsedError {
  /** What kind of failed return it is, or would be if it stood in one. */
  cause?: FailureCause;
  /** The deciding line. */
  message: string;
  /** The line that says why, where `message` only says what. */
  detail?: string;
  /** Its own words, in which the reason is looked for: no frame or line of source, no exception that was handled. */
  words: string;
  reason?: ReasonMatch;
  /** The chain of exceptions, the last raised last. */
  exceptions?: PythonException[];
  excerpt?: Excerpt;
  /** The file that it names as the place of the fault: an imported template, or code that is not Salt's. */
  file?: { path: string; line: number };
  /** Another program wrote it, so it tells nothing of Salt's own keys, libraries or connections. */
  isForeign?: boolean;
  /** The command line that failed, or the failed state's name. */
  command?: string;
  exitCode?: number;
  /** The ends of the command's stdout and stderr. */
  streams?: string[];
  /** A command failed, and what it printed is not in this error. */
  lacksOutput?: boolean;
  /** The SLS, as `saltenv:name` where Salt gave both. */
  sls?: string;
  /** The line in that SLS. */
  line?: number;
  /** The line of the template that Salt marks. */
  source?: string;
  /** What the template reads near an undefined value. */
  reads?: TemplateRead[];
  stateId?: string;
  /** The function of the failed state, or the one that failed among a job's several. */
  fun?: string;
  /** How many states failed only because this one did. */
  followers?: number;
  /** It never ran, because of this failed requisite, which the input lacks. */
  awaits?: string;
  /** The two SLS files that define `stateId`. */
  definedIn?: string[];
  /** The jid of the state run that holds the lock. */
  lockedBy?: string;
  /** A retcode or a summary shows that something failed, and the input lacks the error itself. */
  isUnseen?: boolean;
}

/** An error that a return holds, or could hold. */
export type Failure = ParsedError & { cause: FailureCause };

export const isFailure = <T extends ParsedError>(error: T): error is T & Failure => error.cause !== undefined;

/** A failure that saltscope words itself, since the return has no text for it. */
export const wordless = (cause: FailureCause, message: string): Failure => ({ cause, message, words: message });
