/**
 * Whose fault it is. `host` is the machine on which the error arose, be it a minion or the master;
 * `link` is the way between the two; `states` and `pillar` are what somebody wrote there.
 */
export type Fault = "minion" | "master" | "host" | "link" | "caller" | "states" | "pillar" | "nobody";

export interface Pattern {
  /** Text that every such message holds, on one line. It is searched for first, so most text meets no expression. */
  literal: string;
  /** Must match too, in the text around the literal. Its named groups are facts. */
  regex?: RegExp;
  /** Which of Salt's programs writes these words. Absent for another program's, such as apt's or ssh's. */
  from?: "minion" | "master" | "salt";
}

/**
 * Something to do. `salt` is a function to run on the minion, `host` a shell command for the machine on which the
 * error arose, and `master` one for the master. Commands are split into words at spaces before facts are filled in.
 */
export interface StepTemplate {
  salt?: string;
  host?: string;
  master?: string;
  note: string;
}

/**
 * One known cause of an error. In its texts `{name}` stands for a fact, and `{minion}` for the minion's id.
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
  /** Whether it keeps a minion from answering jobs, where that differs from the rest of its subject. */
  silences?: boolean;
  /** Empty for a reason that only a pattern of events shows. */
  patterns: Pattern[];
  /** Tried in the text around the literal. Their named groups are further facts; they need not match. */
  facts?: RegExp[];
  /** The first whose facts are all known is used, so the last has none. Each reads well after "web1: ". */
  titles: string[];
  /** Why this happens. It holds no facts. */
  why: string;
  check: StepTemplate[];
  fix: StepTemplate[];
  /** Messages as Salt or the other program writes them, at least one for each pattern. */
  samples: string[];
  /** Text that looks alike, and has another cause or none. */
  nearMiss: string;
}

export interface ReasonMatch {
  /** The reason's name. */
  name: string;
  facts: Record<string, string>;
  literal: string;
  /** The line that holds the literal, and the lines from which the same match can be made again. */
  line: string;
  excerpt: string;
  from?: Pattern["from"];
}
