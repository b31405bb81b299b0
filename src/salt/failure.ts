import type { ReasonMatch } from "./reasons/reason.js";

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

export interface TemplateRead {
  source: "mine" | "pillar" | "grains";
  /** The key, or the mine's function, where the template spells it out. */
  name?: string;
}

/** What a person needs to fix one error. All text is short, and masked unless the user asked for data. */
export interface Failure {
  cause: FailureCause;
  /** Findings are told apart by this line, so a change in how it is chosen changes their ids. */
  message: string;
  /** The line that says why, where `message` only announces it. */
  detail?: string;
  reason?: ReasonMatch;
  /** The whole of the error, likeliest part first, in which the reason is looked for. It is never kept. */
  texts?: string[];
  /** What the failed state ran, which may give away a secret that its error repeats. It is never kept. */
  command?: string;
  /** The SLS, as `saltenv:name` where Salt gave both. */
  sls?: string;
  /** The line in that SLS, and its text. */
  line?: number;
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
  exitCode?: number;
  /** A retcode or a summary shows that something failed, and the input lacks the error itself. */
  isUnseen?: boolean;
}
