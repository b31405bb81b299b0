import type { Job } from "../correlate/job.js";
import type { Minion } from "../correlate/minion.js";
import type { Mark } from "../input/observation.js";
import type { Failure } from "../salt/failure.js";
import type { Inquiry } from "./inquiry.js";
import type { Silence } from "./silence.js";

export type Severity = "error" | "warning" | "info";
export type Confidence = "low" | "medium" | "high";
export const CONFIDENCES: readonly Confidence[] = ["low", "medium", "high"];

export interface Citation {
  mark: Mark;
  note: string;
}

/** Something to do. A command is a list of words, which only the report quotes for a shell. */
export interface Step {
  command?: string[];
  note: string;
}

export interface Advice {
  /** Makes sense alone. */
  title: string;
  why: string;
  evidence: Citation[];
  alsoFits?: string[];
  check: Step[];
  fix: Step[];
}

/** The one source of `saltscope explain` and of the manual's page on findings. */
export interface Rule {
  code: string;
  severity: Severity;
  summary: string;
  meaning: string;
  detection: string;
  remedy: string;
}

/** One occurrence of a finding. Strikes with one code and subject make one finding. */
export interface Strike {
  rule: Rule;
  subject: string;
  minion?: string;
  job?: Job;
  confidence: Confidence;
  /** The line that stands for this occurrence when another one tells the story. */
  citation: Citation;
  failure?: Failure;
  /** For one that stands for strikes in jobs that are no longer kept: how many, and when the first was. */
  past?: { count: number; first: Mark };
  /** Words are costly and most strikes are only counted, so they are made on demand. */
  advise(): Advice;
  hasRecovered?(): boolean;
}

export interface SilenceRule extends Rule {
  /** How sure it is that this is the cause; nothing if it does not fit. */
  fits(silence: Silence): Confidence | undefined;
  advise(silence: Silence): Advice;
}

export interface FailedRun {
  failure: Failure;
  job: Job;
  /** Absent for a runner, whose failure is the master's. */
  minion: Minion | undefined;
  inquiry: Inquiry;
}

export interface FailureRule extends Rule {
  advise(run: FailedRun): Omit<Advice, "evidence"> & { evidence?: Citation[] };
}

/** A rule that looks over the whole capture by itself. */
export interface SurveyRule extends Rule {
  survey(inquiry: Inquiry): Strike[];
}

export function cite(mark: Mark | undefined, note: string): Citation[] {
  return mark ? [{ mark, note }] : [];
}
