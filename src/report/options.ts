import type { Evidence, Finding, Job, Report, Status } from "./types.js";

/** A time on the clock, whose day is taken from the capture. */
export interface TimeOfDay {
  secondsOfDay: number;
  /** Turns a local time, read as if it were UTC, into UTC. Both are microseconds. Without it the clock is UTC. */
  localToUtc?(local: number): number;
}

/** A moment, a time before the capture's last event, or a time of day. */
export type Moment = Date | { secondsBeforeEnd: number } | TimeOfDay;

/** Filters narrow what is shown, never the evidence used. Patterns are globs, and any one of a list may match. */
export interface Filters {
  since?: Moment;
  until?: Moment;
  funs?: string[];
  minions?: string[];
  users?: string[];
  statuses?: Status[];
  causes?: string[];
  /** Any part of a jid. Its children and the other jobs of its batch are shown too. */
  job?: string;
}

/** Lifts, for one report, the filters that an analysis was given. */
export const NO_FILTERS: Record<keyof Filters, undefined> = {
  since: undefined,
  until: undefined,
  funs: undefined,
  minions: undefined,
  users: undefined,
  statuses: undefined,
  causes: undefined,
  job: undefined,
};

export interface IgnoreEntry {
  /** A glob of minion ids, a finding's code or reason, or both as `code:glob`. */
  pattern: string;
  reason?: string;
  /** The last day on which it holds, as `YYYY-MM-DD` in UTC, compared with the capture's own time. */
  until?: string;
}

/** What is read of an earlier report. Without its jobs, no fix can be verified. */
export interface Baseline {
  findings: (Pick<Finding, "id" | "code" | "title" | "minions"> &
    Partial<Pick<Finding, "reason" | "jobs" | "last" | "error">> & { evidence?: Pick<Evidence, "quote">[] })[];
  jobs?: Pick<Job, "key" | "fun" | "sls" | "dryRun">[];
}

export interface ReportOptions extends Filters {
  /** Leaves out healthy jobs, and the healthy minions of the others, and keeps their counts. */
  onlyProblems?: boolean;
  /** Leaves out, minion by minion, the trouble that is seen to be over. */
  open?: boolean;
  /** The present, for a recording that should reach up to it. A report then says if it ends long before. */
  now?: Date;
  /** Adds arguments and bodies, and masks nothing. */
  showData?: boolean;
  ignore?: IgnoreEntry[];
  /** Groups minions by what the first group of this pattern, or else all of it, matches in their ids. */
  groupBy?: RegExp;
  /** An earlier report. */
  baseline?: Baseline;
  /** Parts that cost time and memory, and so are made only on request. */
  include?: ("timelines" | "histories" | "stats" | "reactors" | "changes")[];
}

export interface ViewOptions extends ReportOptions {
  /** Lists every job, but counts its healthy minions without listing them. */
  countsHealthy?: boolean;
  /** Names the minions that succeeded and are not listed, so that a search finds their jobs. */
  namesSucceeded?: boolean;
  /** It shows more of the last report, whose diagnosis may be used again if nothing has been read since. */
  isAnotherView?: boolean;
  /** Lists only this many of the scheduled runs that went well, the latest, and counts the others. */
  mostQuietRuns?: number;
  /** Exactly these jobs, with no relatives. */
  jobKeys?: string[];
}

/** A report that was made with `mostQuietRuns`. */
export type BriefReport = Report & { unlistedRuns?: number };

/** A job in a report that was made with `namesSucceeded`. */
export type NamedJob = Job & { succeeded?: string[] };
