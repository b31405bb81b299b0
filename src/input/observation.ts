import type { ParsedError } from "../salt/errors/parsed-error.js";
import type { Data } from "../salt/values.js";
import type { Form } from "./forms.js";

/**
 * How far a time can be trusted: the master's own clock, a log's clock whose zone is uncertain,
 * or a guess from a jid or from the order of the lines, which orders facts and measures nothing.
 */
export type Timing = "stamp" | "log" | "guess";

/** Where and when something was observed. */
export interface Provenance {
  at: number;
  timing: Timing;
  /** The source and its line, packed into one number so that facts fit in arrays. */
  place: number;
  /** A short, masked copy of the text. */
  quote?: string;
}

const LINES_PER_SOURCE = 2 ** 34;
/** Line 0 stands for a binary record, which has no lines. */
export const placeOf = (source: number, line: number): number => source * LINES_PER_SOURCE + line;
export const sourceOf = (place: number): number => Math.floor(place / LINES_PER_SOURCE);
export const lineOf = (place: number): number => place % LINES_PER_SOURCE;

/** Stands for a minion that its log, or a fragment of its output, does not name. No real id has spaces and parentheses. */
export const UNNAMED_MINION = "(unnamed minion)";

export interface BusEvent {
  kind: "event";
  provenance: Provenance;
  form: Form;
  tag: string;
  data: Data;
  /** Part of it is missing, so nothing follows from what it lacks. */
  isDamaged: boolean;
  /** The input had no tag, and this one is deduced from the data. */
  isTagInferred: boolean;
}

export interface ReportedResult {
  minion: string;
  provenance: Provenance;
  /** The fields of a return that the source shows: `return`, `retcode`, `success`. Empty if it shows none. */
  ret: Data;
  /** The output is cut short, so it does not show that nothing failed. */
  isCut?: boolean;
  /** The line of each state that failed, by its id. */
  stateLines?: Map<string, Provenance>;
  /** Salt said that there was no return, and how it put that. */
  silence?: "no-response" | "not-connected" | "missed-ping";
}

/** What a source other than the bus tells of one job. */
export interface ReportedJob {
  kind: "run";
  provenance: Provenance;
  form: Form;
  client: "salt" | "salt-call" | "salt-ssh" | "salt-run" | "lookup";
  /** The mark is that of the publish, and not just of a mention. */
  isPublish: boolean;
  jid?: string;
  fun?: string;
  args?: unknown[];
  /** Options of the command that decide where its states and its hosts come from. */
  options?: string[];
  tgt?: unknown;
  tgtType?: string;
  user?: string;
  listed?: string[];
  results: ReportedResult[];
  waves?: string[][];
  /** The line on which the command said that something failed. */
  errorExit?: Provenance;
  matchedNobody?: boolean;
}

/** A line of the master's log about an authentication. */
export interface SignIn {
  kind: "sign-in";
  provenance: Provenance;
  minion: string;
  act: string;
}

/** A line of a minion's own log, which seldom says whose it is. */
export interface MinionStatement {
  kind: "minion-log";
  provenance: Provenance;
  says: "started" | "returning" | "return-failed";
  jid: string;
  fun?: string;
  minion?: string;
  host?: string;
  ret?: Data;
}

export type Side = "minion" | "master";

/** An error that stands outside any return. */
export interface Message extends ParsedError {
  kind: "message";
  provenance: Provenance;
  /**
   * A log's record: a `warning`, an `error`, or a `command-log`, which tells of a command that exited with a status.
   * Or a loose line: an error that was `printed`, a mere `mention` of another program's error, or the sign of a
   * `failure` or a `silence` in output that could not be read as a job.
   */
  shape: "warning" | "error" | "command-log" | "printed" | "mention" | "failure" | "silence";
  /** Who wrote it, as far as the lines around it show. */
  side?: Side;
  host?: string;
  minion?: string;
  jid?: string;
  /** The process that logged it, where the record also has its millisecond. */
  pid?: number;
}

export type KeyState = "accepted" | "pending" | "rejected" | "denied";

/** What is true of the fleet, as opposed to what happened in it. */
export type Context = { kind: "context"; provenance: Provenance } & (
  | { about: "version"; version: string; side?: Side; host?: string }
  | { about: "nodegroup"; name: string; expression: string }
  | { about: "top-entry"; expression: string; matcher: string }
  | { about: "key"; minion: string; state: KeyState }
  /** Every accepted key has now been named. */
  | { about: "all-keys" }
  /** The master's records are about to be read again. */
  | { about: "fresh-records" }
  | { about: "cache"; minion: string; holdsData: boolean }
);

/** Nobody was listening after this mark. */
export interface Gap {
  kind: "gap";
  provenance: Provenance;
}

/** A source holds every return between two times, however quiet the master was. */
export interface Span {
  kind: "span";
  from: number;
  to: number;
}

export type Observation = BusEvent | ReportedJob | SignIn | MinionStatement | Message | Context | Gap | Span;
