import type { Clue } from "./clues.js";
import type { Writer } from "./reason-match.js";
import type { Step } from "./steps.js";

/**
 * Whose fault it is. `host` is the machine on which the error arose, be it a minion or the master;
 * `link` is the way between the two; `states` and `pillar` are what somebody wrote there; `salt` is Salt's own code.
 */
export type Fault = "minion" | "master" | "host" | "link" | "caller" | "states" | "pillar" | "salt" | "nobody";

export interface Pattern {
  /** Text that every such message holds, on one line. It is searched for first, so most text meets no expression. */
  literal: string;
  /** Must match too, in the text around the literal. Its named groups are facts. */
  regex?: RegExp;
  /** The exception must have come through a frame like this, as `file in function`. */
  frame?: RegExp;
  /** Which of Salt's programs writes these words. Absent for another program's, such as apt's or ssh's. */
  from?: Writer;
}

/** One of the causes that a message, or a silence, can have. */
export interface Suspect {
  name: string;
  /** A clause that reads well after "because". Of several, the first whose facts are all known is used. */
  title: string | string[];
  /** Where it differs from the reason's. */
  fault?: Fault;
  /** Takes the place of the reason's, once evidence favours this suspect. */
  why?: string;
  /** Any of these proves it. */
  shownBy?: Clue[];
  /** Any of these makes it the likely one. */
  favouredBy?: Clue[];
  ruledOutBy?: Clue[];
  /** It is not even listed unless something speaks for it. */
  isRare?: boolean;
  /** What tells it from the others. Of several, the first that fits the situation is used. */
  check?: Step | Step[];
  fix: Step[];
}

/**
 * One known kind of error. In its texts `{name}` stands for a fact, and `{minion}` for the minion's id.
 * In a command an unknown fact becomes `NAME`, and a `keyword={name}` with an unknown fact is left out.
 */
export interface Reason {
  name: string;
  fault: Fault;
  /** One sentence, with no facts, for `explain` and the manual. */
  summary: string;
  /** The releases concerned, where that is not all of them. */
  releases?: string;
  /** Of a finding that has no job. Error unless given. */
  severity?: "warning" | "info";
  /** It often only follows from something else, so any other reason in the same text wins. */
  isSymptom?: boolean;
  /** Salt logs it after any failure of its kind, so even an unknown error just before it is its cause. */
  followsCause?: boolean;
  /** The reasons that only follow from this one, in the same text or on the next lines. */
  explains?: string[] | "any";
  /** It says where another error arose. That error's reason then says why. */
  wraps?: boolean;
  /** Whether it keeps a minion from answering jobs, where that differs from the rest of its subject. */
  silences?: boolean;
  /** Empty for a reason that only a pattern of events shows. */
  patterns: Pattern[];
  /** Tried in the text around the literal. Their named groups are further facts; they need not match. */
  facts?: RegExp[];
  /**
   * The first whose facts are all known is used, so the last has none. Each reads well after "web1: ".
   * With suspects, they state the symptom alone.
   */
  titles: string[];
  /** Why this happens. It holds no facts. */
  why: string;
  /** The commonest first. Absent only if the message has a single cause, which is then stated with high confidence. */
  suspects?: Suspect[];
  /** With suspects: what divides them, for when the input does not. */
  check: Step[];
  /** With suspects: what is to be done afterwards, whichever it was. */
  fix: Step[];
  /** Messages as Salt or the other program writes them, at least one for each pattern. */
  samples: string[];
  /** Text that looks alike, and has another cause or none. */
  nearMiss: string;
}
