import type { Disruption } from "../disruption.js";
import type { ParsedError } from "../errors/parsed-error.js";
import type { ReleaseRange } from "../release-marks.js";

/** Named values that fill the `{name}` in titles, notes and commands. */
export type Facts = Partial<Record<string, string>>;

/** A line of the input, or a sentence of its prose. It is not masked. */
export interface InputLine {
  text: string;
  /** Its source and line, packed into one number. */
  place: number;
}

/** The parts of a pasted text in which a clue can be looked for. */
export type Part = "prose" | "command" | "output" | "log" | "traceback" | "sls" | "config" | "listing" | "versions";

/** A command that somebody typed. Its text leaves out the prompt and `sudo`. */
export interface Typed extends InputLine {
  words: string[];
  user: string | undefined;
  isRoot: boolean | undefined;
  host: string | undefined;
  output: InputLine[];
  /** One of Salt's commands, which printed an answer and no error. */
  hasWorked: boolean;
}

/** What an input may hold already, so that no step need ask for it. */
export type Holding = "minion-log" | "master-log" | "release" | "debug-log";

/** The circumstances in which something went wrong, as far as the input shows them. Steps are worded for them. */
export interface Situation {
  setup: "master" | "masterless" | "salt-ssh" | "salt-cloud";
  /** The error arose on the master, and not on a minion. */
  isOnMaster: boolean;
  /** These three are about the machine on which it arose. */
  isWindows: boolean;
  isContainer: boolean;
  isProxy: boolean;
  usesSudo: boolean;
  isDryRun: boolean;
  /** The release of Salt on that machine. */
  release: string | undefined;
  /** How that is known, to be cited. Where only the error's own marks tell, there is a range and no release. */
  releaseBasis: { note: string; place?: number; isAssumed: boolean; range?: ReleaseRange } | undefined;
  holds: ReadonlySet<Holding>;
}

/** All that is known around one finding. Clues are looked for in it. */
export interface Scene {
  facts: Facts;
  situation: Situation;
  error: ParsedError | undefined;
  /** Where the error, or the silence, stands in the input. */
  place: number;
  /** The command that printed it. */
  command: Typed | undefined;
  /** Every command in the input, in order. */
  commands: readonly Typed[];
  /** What the job does to its own minion, where its function or arguments show that. */
  disruption: Disruption | undefined;
  /** The keys of the pillar that was given on the command line. */
  givenPillar: readonly string[];
  /** How many minions ran the same job well, and where one of them says so. */
  successes: { count: number; place: number } | undefined;
  /** Where this minion answered another job, shortly before or after. */
  answeredAt: number | undefined;
  /** Where a job went out that was answered at once, while a minion logged that a master does not answer. */
  servedAt: number | undefined;
  /** The errors that stand outside any return, this one too. */
  messages: readonly { reason: string | undefined; place: number }[];
  /** The lines of these parts that match, in order. */
  find(parts: readonly Part[], pattern: RegExp): readonly InputLine[];
}
