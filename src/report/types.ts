// A field that is added later is optional here, so that a stored report still fits the schema.

/** Times are ISO 8601 in UTC, with microseconds. Durations and offsets are seconds. */
export type Time = string;

export type Status = "succeeded" | "failed" | "returned" | "running" | "pending" | "silent";
export type Severity = "error" | "warning" | "info";
export type Assessment = "problems" | "healthy" | "inconclusive";
export type Confidence = "low" | "medium" | "high";

export interface StatusCounts {
  succeeded: number;
  failed: number;
  returned: number;
  running: number;
  pending: number;
  silent: number;
}

/** A place in the input as given. `line` counts from 1, and is null in a binary record. */
export interface Position {
  file: string;
  line: number | null;
}

export interface Evidence extends Position {
  note: string;
  time: Time | null;
  /** The line, abridged and with secrets masked, where it was kept. */
  quote: string | null;
}

export interface Suggestion {
  /** Quoted for a POSIX shell. Null where there is only advice. */
  command: string | null;
  /** The same command as its words. */
  argv: string[] | null;
  note: string;
}

/** One of the causes that fit a finding's symptom. */
export interface Suspect {
  /** An open set. */
  name: string;
  title: string;
  standing: "shown" | "likely" | "possible" | "ruled-out";
  /** What speaks for it, or against one that is ruled out, as indexes into the finding's `evidence`. */
  evidence: number[];
  /** The command that tells it from the others, quoted for a POSIX shell, and what to look for. */
  check?: string;
  checkNote?: string;
  fix?: Suggestion[];
}

/** A place in a state, pillar or configuration file. `line` counts from 1, and is left out where it is not known. */
export interface Place {
  file: string;
  line?: number;
  note: string;
  /** The line itself, with secrets and pillar values masked. */
  text?: string;
}

export interface ErrorDetails {
  cause: string;
  message: string;
  /** The line that says why, where `message` only announces it. */
  detail?: string;
  /** The SLS, as `saltenv:name` where Salt gave both. */
  sls?: string;
  /** The line in that SLS, and its text. */
  line?: number;
  source?: string;
  /** What the template reads near an undefined value. */
  reads?: { source: string; name?: string }[];
  stateId?: string;
  fun?: string;
  /** How many states failed only because this one did. */
  followers?: number;
  /** The two SLS files that define `stateId`. */
  definedIn?: string[];
  /** The jid of the state run that held the lock. */
  lockedBy?: string;
  exitCode?: number;
}

/** A finding, or the part of it between two recoveries. */
export interface Outage {
  /** Opaque, and the same in the next report. */
  id: string;
  /** An open set: later releases may add codes. */
  code: string;
  /** Why it happened, where that is known. An open set. */
  reason?: string;
  /** Whose fault it is, where that is known: `minion`, `master`, `host`, `link`, `caller`, `states`, `pillar`, `salt` or `nobody`. */
  fault?: string;
  severity: Severity;
  /** What it is about: one minion, one error on any number of them, one target, or the fleet. An open set. */
  scope?: string;
  title: string;
  why: string;
  confidence: Confidence;
  minions: string[];
  /** The keys of the jobs in which it occurred. */
  jobs: string[];
  /** How often it occurred, and how often it could have. */
  count: number;
  chances: number;
  first: Time | null;
  last: Time | null;
  /** Whether every minion has been well since. Null where that cannot be told. */
  recovered: boolean | null;
  /** When the last of its minions was seen to be well again. */
  recoveredAt?: Time | null;
  /** Those of `minions` that are well again, while others are not. */
  recoveredMinions?: string[];
  evidence: Evidence[];
  /** Where the symptom has several causes: the likeliest first, and those that are ruled out last. */
  suspects?: Suspect[];
  /** The first is the one to edit. */
  places?: Place[];
  /** Other codes that the evidence does not rule out. */
  alsoFits: string[];
  check: Suggestion[];
  fix: Suggestion[];
  error?: ErrorDetails;
}

export interface Finding extends Outage {
  /** Where it struck again after all its minions had recovered: how often, the latest time, and the others as one. */
  outages?: { count: number; earlier: Outage; latest: Outage };
  /** The id of the finding from which this one only follows. */
  causedBy?: string;
  /** With a baseline. */
  change?: "new" | "ongoing";
}

export interface TimedState {
  id: string;
  sls?: string;
  seconds: number;
}

export interface StateCounts {
  succeeded: number;
  changed: number;
  failed: number;
  /** Changes that a dry run would have made. */
  wouldChange: number;
  slowest: TimedState[];
  /** With `--expect-sls`, for one minion: the SLS files whose states ran. */
  sls?: string[];
}

export interface JobMinion {
  id: string;
  status: Status;
  /** A finding's code, for a minion that is silent or failed. An open set. */
  cause: string | null;
  /** From the publish to its return. */
  seconds: number | null;
  /** In a batch's later wave, from the job's publish to that wave's. `seconds` then counts from the wave. */
  sent?: number;
  /** For a minion that has not returned, from the job's publish to the minion's next start. */
  restarted?: number;
  /** Why it counts as silent or pending, or its error line. */
  note?: string;
  /** The states that have ended, out of how many, and when each did if the job's timeline was asked for. */
  progress?: { done: number; of: number | null; seconds: number[] };
  states?: StateCounts;
  /** The master trimmed the return on the bus. */
  trimmed?: boolean;
  /** An `--ignore` entry hides its finding. */
  ignored?: boolean;
  /** The return's body, with `--show-data`. */
  data?: unknown;
}

export interface ProbeAnswer {
  minion: string;
  /** `answered` where a log tells of an answer but not what it was. */
  answer: "running" | "not-running" | "unanswered" | "answered";
  /** From the job's publish to the answer. */
  seconds: number | null;
}

export interface Probe {
  jid: string | null;
  /** From the job's publish to the probe's. */
  seconds: number | null;
  asked: number;
  unanswered: number;
  answers: ProbeAnswer[];
}

export interface OrchestrationStep {
  id: string;
  fun: string;
  /** `started` until the orchestration returns; `skipped` for a step that never ran because another failed. */
  status: "succeeded" | "failed" | "skipped" | "started";
  seconds: number | null;
  error: string | null;
  /** The key of the job that it started. */
  job: string | null;
  /** Its failure ends the orchestration, whose later steps are then not listed. */
  failhard?: boolean;
}

export interface TimelineEntry extends Position {
  /** From the publish. */
  seconds: number | null;
  kind: "publish" | "progress" | "probe" | "answer" | "return" | "start" | "step" | "gave-up";
  minion: string | null;
  text: string;
  /** A return's status, a minion's answer to a probe, or `unanswered` for a probe that somebody did not answer. */
  outcome?: Status | ProbeAnswer["answer"];
}

/** The event that set a job off through a reactor. The bus holds no such link, so it is always inferred. */
export interface Trigger {
  /** Of a beacon's tag, only the start is known. */
  tag: string;
  /** The minion that sent the event, or that it is about. */
  minion: string | null;
  /** The key of the job that this minion was running at the time. */
  during: string | null;
  /** The reactor's file, as the configuration names it. */
  reactor: string;
  /** From the event to the publish. */
  seconds: number | null;
}

export interface Job {
  /** Unique in the report. */
  key: string;
  /** Opaque. Null where a paste shows none. */
  jid: string | null;
  /** Several functions are joined by commas. */
  fun: string | null;
  sls: string | null;
  /** It was given `test=True`, so it changed nothing, and its success shows little. */
  dryRun?: boolean;
  kind: "minion" | "runner" | "wheel";
  origin: "publish" | "schedule" | "salt-call" | "salt-ssh" | "unknown";
  target: string | null;
  targetType: string | null;
  user: string | null;
  start: Time | null;
  /** From the publish to the last return. */
  seconds: number | null;
  /** The worst of its minions' statuses, or a runner's own. */
  status: Status;
  /** Nothing more is expected of it. */
  settled: boolean;
  /** The input shows who was meant to run it, and none of them was left out by a halted batch. */
  complete: boolean;
  /** These count every minion, also those that `minions` leaves out. */
  counts: StatusCounts;
  minions: JobMinion[];
  /** Names in a list target that have no accepted key. */
  missing: string[];
  probes: Probe[];
  notes: string[];
  /** The key of the orchestration that started it. */
  parent: string | null;
  trigger?: Trigger;
  /** The key of the batch run that it is part of. */
  batch: string | null;
  steps?: OrchestrationStep[];
  states?: StateCounts;
  timeline?: TimelineEntry[];
  /** With `--show-data`: the arguments, and a runner's return. */
  args?: unknown;
  data?: unknown;
}

export interface Batch {
  key: string;
  fun: string | null;
  target: string | null;
  /** The key of the opening ping. */
  ping: string | null;
  waves: { job: string; size: number; seconds: number | null }[];
  /** Minions that missed the opening ping, and so never got the job. */
  missed: string[];
}

export interface HistoryEntry extends Position {
  time: Time | null;
  kind: string;
  text: string;
}

export interface Highstate {
  /** The key of its job. */
  job: string;
  /** When it returned. */
  time: Time | null;
  status: "succeeded" | "failed" | "returned";
  /** Counts of states. Null where it did not compile, or the input lacks its states. */
  changed: number | null;
  failed: number | null;
}

export interface Minion {
  id: string;
  /** Its status in each job, counted. */
  counts: StatusCounts;
  /** Its status in the latest job. */
  status: Status | null;
  /** The codes of the findings that name it. */
  findings: string[];
  lastSeen: Time | null;
  starts: number;
  signIns: number;
  refreshes: number;
  group?: string;
  states?: StateCounts;
  history?: HistoryEntry[];
  /** Its release of Salt, by the latest return that shows it. */
  release?: string;
  /** Where the report has `changes`: the last highstate that it returned, other than a dry run. */
  highstate?: Highstate;
  /** Where the report has `changes`, and it had a dry run: how many of its states are still pending. */
  drift?: number;
}

/**
 * `occasional` changed in some runs, and `every-run` in all of at least two. `drift` is a change that a dry run would
 * make, and `past-drift` one that a later run has applied or no longer found.
 */
export type StateChangeKind = "occasional" | "every-run" | "drift" | "past-drift";

/** The time, job and position are those of the latest such run's return. */
export interface StateChangeMinion extends Position {
  id: string;
  /** The state's name on this minion, where that differs from the one in `StateChange`. */
  name?: string;
  /** In how many runs the state changed, out of this minion's real runs of the same calls. Drift counts dry runs. */
  count: number;
  runs: number;
  /** In how many of those it also failed. */
  failed?: number;
  last: Time | null;
  job: string;
  /** With `--show-data`: the lines of its latest changes. */
  diff?: string[];
}

/** A state has an entry for each kind that it is of on some minion. */
export interface StateChange {
  kind: StateChangeKind;
  id: string;
  fun: string;
  /** Null where it is the same as the id, or is a command. */
  name: string | null;
  sls: string | null;
  /** The first line of its latest comment. Without `--show-data`, null for modules whose comments may quote a value. */
  comment: string | null;
  /** Its minions' counts, added up. */
  count: number;
  runs: number;
  last: Time | null;
  minions: StateChangeMinion[];
}

export interface StateChanges {
  /** One minion's return of one job is one run. */
  runs: number;
  dryRuns: number;
  /** The runs of either kind whose states the input lacks in whole or in part, so that more may have changed. */
  unseenRuns: number;
  minions: number;
  /** By kind, and the rarest first. */
  states: StateChange[];
}

export interface Stats {
  functions: {
    fun: string;
    jobs: number;
    returns: number;
    failed: number;
    silent: number;
    median: number | null;
    p95: number | null;
    max: number | null;
  }[];
  /** `relative` is its time over the job's median, averaged over its jobs. */
  slowestMinions: { id: string; returns: number; mean: number; max: number; relative: number }[];
  states: StateCounts;
  tags: { tag: string; events: number }[];
}

export interface Input {
  /** Every bus event read, of any tag. One that the input repeats counts once. */
  events: number;
  damagedEvents: number;
  repeatedEvents: number;
  /** Events whose tags saltscope has no use for, beyond a sign of life. */
  unknownTags: number;
  lines: number;
  skippedLines: number;
  /** An open set. */
  forms: string[];
  files: { name: string; lines: number; forms: string[] }[];
  /** The inputs in which nothing was recognised, or which could not be opened. */
  unread?: string[];
  /** Why each of those was not read, and the inputs that were not read to their end. */
  omissions?: Omission[];
  /** How many files of a support bundle were passed over, as not Salt's logs, jobs or keys. */
  passedOverFiles?: number;
  /** The first thousand things that could not be read, and how many there were. */
  problems: (Position & { message: string })[];
  problemCount: number;
  from: Time | null;
  to: Time | null;
  gaps: { from: Time; to: Time }[];
  saltVersion: string | null;
}

export interface Omission {
  /** A member of an archive is named by the archive, a slash and its path. */
  file: string;
  why: string;
  /** Some of it was read. */
  partly: boolean;
}

export interface Summary {
  /** The report in one sentence. */
  verdict: string;
  /** Its two halves: how much was looked at, and what was found. */
  extent?: string;
  headline?: string;
  /** `healthy` needs a judged job, none unfinished, and nothing unread. `problems` is any finding above `info`. */
  assessment?: Assessment;
  /** These count what the filters let through, whether or not `jobs` lists it. */
  jobs: number;
  unfinishedJobs: number;
  minions: number;
  outcomes: StatusCounts;
  silentMinions: number;
  failedMinions: number;
  errors: number;
  warnings: number;
  /** The time that the report is about: the capture's, within `--since` and `--until`. Null where it has no clock. */
  from?: Time | null;
  to?: Time | null;
  /** For a recorder's folder whose last event is long ago, how long. */
  staleSeconds?: number;
  /** The findings that are over, whether they are shown or `--open` leaves them out. */
  recovered?: number;
}

export interface Ignored {
  entry: string;
  reason: string | null;
  until: string | null;
  /** How many occurrences it hid. */
  count: number;
  /** The capture goes on past its end date. */
  expired: boolean;
}

export interface Group {
  name: string;
  minions: number;
  silent: number;
  failed: number;
}

export interface FixedFinding extends Pick<Outage, "id" | "code" | "title" | "minions"> {
  /** The job that failed has since worked for real on each of its minions, or each silent one has returned a published job. Otherwise it has only not occurred again. */
  verified: boolean;
}

/** A rule that threw, which is a bug in saltscope. */
export interface RuleError {
  code: string;
  message: string;
}

export interface Reactor {
  tag: string;
  file: string;
  /** The events that match. Null where the pattern asks for more of a job's or a beacon's tag than is kept. */
  matched: number | null;
  /** The jobs that fit the file and followed such an event, and those of them that failed. Null without the file. */
  ran: number | null;
  failed: number | null;
  /** How often the master logged that the reaction could not be rendered or started. */
  errors: number;
}

/** It covers the whole input, whatever the filters. */
export interface Reactors {
  configured: Reactor[];
  /** The custom tags that none of them matches, each with the keys of its latest event. */
  unmatched: { tag: string; events: number; keys: string[] }[];
  /** The oldest custom events, which were not kept and are not counted. */
  dropped: number;
}

export interface Report {
  schemaVersion: 1;
  summary: Summary;
  input: Input;
  /** What a reader should know before trusting the rest. */
  notes: string[];
  /** The findings of these rules may be missing, so the report is never `healthy`. */
  ruleErrors?: RuleError[];
  findings: Finding[];
  jobs: Job[];
  batches: Batch[];
  minions: Minion[];
  ignored: Ignored[];
  groups?: Group[];
  /** With a baseline: its findings that are gone. */
  fixed?: FixedFinding[];
  stats?: Stats;
  reactors?: Reactors;
  changes?: StateChanges;
}
