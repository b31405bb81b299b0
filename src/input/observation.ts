import type { Data } from "../salt/values.js";

/**
 * How far a time can be trusted: the master's own clock, a log's clock whose zone is uncertain,
 * or a guess from a jid or from the order of the lines, which orders facts and measures nothing.
 */
export type Timing = "stamp" | "log" | "guess";

/** Where and when something was observed. */
export interface Mark {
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

/** Stands for a minion that its log, or a scrap of its output, does not name. No real id has spaces and parentheses. */
export const UNNAMED_MINION = "(unnamed minion)";

export type Form =
  | "events"
  | "pretty-events"
  | "event-stream"
  | "json-lines"
  | "eventlisten"
  | "master-log"
  | "minion-log"
  | "terminal"
  | "context"
  | "job-cache"
  | "master-records";

export interface BusEvent {
  kind: "event";
  mark: Mark;
  form: Form;
  tag: string;
  data: Data;
  /** Part of it is missing, so nothing follows from what it lacks. */
  isDamaged: boolean;
  /** The input had no tag, and this one is deduced from the data. */
  isTagInferred: boolean;
}

/**
 * A beacon, a healthy return or a probe's answer, reduced to the little in which it differs from one that was read
 * in full. There are millions of these, so a reader fills in the same object each time, and nobody may keep it.
 */
export interface Routine {
  jid: string;
  minion: string;
  /** The same for the same id throughout one analysis, and cheaper to look up. */
  minionNumber: number;
  says: "succeeded" | "running" | "not-running" | "beacon";
  at: number;
  place: number;
  identity: number;
}

export interface RunResult {
  minion: string;
  mark: Mark;
  /** The fields of a return that the source shows: `return`, `retcode`, `success`. Empty if it shows none. */
  ret: Data;
  /** Salt said that there was no return, and how it put that. */
  silence?: "no-response" | "not-connected" | "missed-ping";
}

/** What a source other than the bus tells of one job. */
export interface Run {
  kind: "run";
  mark: Mark;
  form: Form;
  client: "salt" | "salt-call" | "salt-ssh" | "salt-run" | "lookup";
  /** The mark is that of the publish, and not just of a mention. */
  isPublish: boolean;
  jid?: string;
  fun?: string;
  args?: unknown[];
  tgt?: unknown;
  tgtType?: string;
  user?: string;
  listed?: string[];
  results: RunResult[];
  waves?: string[][];
  /** The line on which the command said that something failed. */
  errorExit?: Mark;
  matchedNobody?: boolean;
}

/** A line of the master's log about an authentication. */
export interface SignIn {
  kind: "sign-in";
  mark: Mark;
  minion: string;
  act: string;
}

/** A line of a minion's own log, which seldom says whose it is. */
export interface MinionStatement {
  kind: "minion-log";
  mark: Mark;
  says: "started" | "returning" | "return-failed";
  jid: string;
  fun?: string;
  minion?: string;
  ret?: Data;
}

export type KeyState = "accepted" | "pending" | "rejected" | "denied";

/** What is true of the fleet, as opposed to what happened in it. */
export type Context = { kind: "context"; mark: Mark } & (
  | { about: "version"; version: string }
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
  mark: Mark;
}

/** A source holds every return between two times, however quiet the master was. */
export interface Span {
  kind: "span";
  from: number;
  to: number;
}

export type Observation = BusEvent | Run | SignIn | MinionStatement | Context | Gap | Span;
