import type { MinionStatement, Provenance } from "../input/observation.js";
import type { StepResult } from "../salt/orchestration.js";
import type { ReturnResult } from "../salt/returns.js";

export interface ProgressStep {
  provenance: Provenance;
  /** From 1. A start event is step 0. */
  step: number;
  state?: string;
}

/** What is known of one minion in one job beyond its reply. Most healthy minions have none. */
export interface Detail {
  result?: ReturnResult;
  /** The quoted line of a return that is worth citing. */
  quote?: string;
  body?: unknown;
  /** In printed output, the line of each state that failed, by its id. */
  stateLines?: Map<string, Provenance>;
  progress?: { last: ProgressStep; of?: number; steps?: ProgressStep[] };
  duplicate?: { provenance: Provenance; differs: boolean };
  /** Salt itself said that there was no return. */
  gaveUp?: { provenance: Provenance; how: "no-response" | "not-connected" | "missed-ping" };
  /** The jids that this minion's return says it killed. */
  killed?: string[];
  /** The publish of its own wave, where waves share one jid. */
  published?: Provenance;
  log?: Partial<Record<MinionStatement["says"], Provenance>>;
  /** An endless input has dropped something that the cause of its silence rested on. */
  hasLostEvidence?: boolean;
}

/** A line of a minion's own log about the job, with the return that it shows already judged. */
export interface LoggedStep extends Pick<MinionStatement, "says" | "provenance" | "minion" | "host"> {
  result?: ReturnResult;
}

export interface StepStart {
  isFailhard?: boolean;
  provenance: Provenance;
  name: string;
  type: string;
  target: string | undefined;
}

/** What only a runner or wheel job has: an outcome of its own and, for an orchestration, steps. */
export interface RunnerPart {
  family: "runner" | "wheel";
  returned?: { provenance: Provenance; result: ReturnResult; body?: unknown };
  stateLines?: Map<string, Provenance>;
  stepStarts?: StepStart[];
  stepResults?: StepResult[];
  parentJid?: string;
}

/** What only a `saltutil.find_job` has. */
export interface ProbePart {
  /** The key of the job that it asks about. */
  subject?: string;
  /** The waiting client lists those that have not returned. Any other probe says nothing by whom it leaves out. */
  asksByList: boolean;
  firstRunningAt: number;
}

/** What only a batch has whose waves share one jid, or one command's output. */
export interface BatchPart {
  waves?: { provenance: Provenance; minions: string[] }[];
  /** What the batch events of 3008 say. Between two waves only they show that more is to come. */
  phase?: "open" | "complete" | "halted";
}

/** What the command printed about the job as a whole. */
export interface PrintedPart {
  /** The line that says that some minion failed, where the output does not show which. */
  errorExit?: Provenance;
  matchedNobody?: boolean;
  /** The command is not shown, and several minions answered with nothing but `True`. */
  looksLikePing?: boolean;
  /** The command's options that a suggested command must repeat, such as `--local`. */
  options?: string[];
}

/** The master's forecast of who will run the job. */
export interface Listing {
  provenance?: Provenance;
  /** Nothing was cut from it, so a minion that it lacks was not listed. */
  isWhole: boolean;
  /** The names in a list target that have no accepted key. */
  missing?: Set<string>;
}
