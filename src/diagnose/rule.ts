import type { Message, Provenance } from "../input/observation.js";
import type { Failure } from "../salt/errors/parsed-error.js";
import type { ReasonMatch } from "../salt/reasons/reason-match.js";
import { groupBy } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import type { Advice, Citation, Conclusion, Confidence } from "./advice.js";
import type { RuleContext } from "./context.js";
import type { Recovery } from "./recovery.js";
import type { Silence } from "./silence.js";

export type Severity = "error" | "warning" | "info";

/** What one finding is about: one minion, one error on any number of them, one target, or the whole fleet. */
export type Scope = "minion" | "error" | "target" | "fleet";

/** The one source of `saltscope explain` and of the manual's page on findings. */
export interface Rule {
  code: string;
  severity: Severity;
  scope: Scope;
  /** It names no cause, so any other finding tells more. */
  isVague?: boolean;
  summary: string;
  meaning: string;
  detection: string;
  remedy: string;
}

/** One time that a rule fired. The occurrences with one code and subject make one finding. */
export interface Occurrence {
  rule: Rule;
  /** For an error it is what failed, then a line break and a digest that tells it from other errors of the same thing. */
  subject: string;
  minion?: string;
  job?: Job;
  /** How its minion stands in its job, where that is what it is about. */
  outcome?: { status: "silent" | "failed"; cause: string };
  confidence: Confidence;
  /** The line that is cited for this occurrence when another one leads the finding. */
  citation: Citation;
  failure?: Failure;
  /** The error outside any return that it is about, or that explains it. */
  message?: Message;
  reason?: ReasonMatch;
  /** It shows that the minion was out of reach, and a log may show why. */
  logsMayExplain?: boolean;
  recovery?: Recovery;
  /** The occurrence from which it only follows. */
  causedBy?: Occurrence;
  /** It stands for several: the repeats of a logged error, or those in jobs that an endless input has dropped. */
  repeats?: { count: number; first: Provenance };
  /** The time for which it lasted, where its citation shows only a moment of that. */
  span?: { from: number; to: number };
  /** The jobs that show it, where it has no job of its own and a later event can still overturn it. */
  restsOn?: Job[];
  /** Most occurrences are only counted, so their texts are made on demand. */
  advise(): Advice;
  /** What it came to while its job was still kept. */
  conclusion?: Conclusion;
}

export interface SilenceRule extends Rule {
  /** What shows that the trouble is over. A minion that was up all along needs its cache refreshed. */
  recoversBy: "published-job" | "refresh-if-up" | "nothing";
  /** Takes the place of `recoversBy` where it gives anything. */
  recoveryOf?(silence: Silence): Recovery | undefined;
  /** How sure it is that this is the cause; nothing if it does not fit. */
  fits(silence: Silence): Confidence | undefined;
  /** Whether this says no more than that nothing came. Many such silences at once are one outage. */
  isUnexplained?(silence: Silence, confidence: Confidence): boolean;
  /** The reason, where the events alone show it. */
  reasonOf?(silence: Silence): ReasonMatch | undefined;
  advise(silence: Silence): Advice;
}

export interface FailedReturn {
  failure: Failure;
  /** Absent where only a log or a fragment of output shows the error. */
  job: Job | undefined;
  /** Absent for a runner, whose failure is the master's. */
  minion: Minion | undefined;
  context: RuleContext;
}

/** A reason's title, suspects, check and fix replace these. */
export interface FailureAdvice extends Omit<Advice, "evidence"> {
  evidence?: Citation[];
  /** The start of the title, which a reason's title follows. */
  lead?: string;
}

export interface FailureRule extends Rule {
  advise(failed: FailedReturn): FailureAdvice;
}

/** A rule that looks over the whole capture by itself. */
export interface SurveyRule extends Rule {
  survey(context: RuleContext): Occurrence[];
}

/** Equal for the occurrences of one finding. */
export const findingKey = ({ rule, subject }: Occurrence): string => `${rule.code}:${subject}`;

/** The occurrences with one code and subject. Making an id for each would cost more than the grouping. */
export const groupByFinding = (occurrences: Occurrence[]): Occurrence[][] =>
  [...groupBy(occurrences, ({ rule }) => rule.code).values()].flatMap((ofCode) => [
    ...groupBy(ofCode, ({ subject }) => subject).values(),
  ]);
