import type { Provenance } from "../input/observation.js";
import type { Fault, Suspect } from "../salt/reasons/reason.js";
import type { Facts } from "../salt/reasons/scene.js";
import type { Step } from "../salt/reasons/steps.js";

export type Confidence = "low" | "medium" | "high";
export const CONFIDENCES: readonly Confidence[] = ["low", "medium", "high"];

export interface Citation {
  provenance: Provenance;
  note: string;
  /** It says again what another citation of the same line may say, and is left out beside that one. */
  mayRepeat?: boolean;
}

/** What a rule says of an occurrence, before its suspects are weighed and its steps worded for the situation. */
export interface Advice {
  /** Makes sense alone. */
  title: string;
  /** The title for when a suspect follows it, after "because". */
  symptom?: string;
  /** A suspect that the evidence favours may put its own words in place of these. */
  why: string;
  /** What holds whatever the cause. */
  remarks?: string;
  evidence: Citation[];
  places?: Place[];
  alsoFits?: string[];
  /** If any is listed, they decide the finding's confidence. */
  suspects?: readonly Suspect[];
  /** It rests on an assumption, so its confidence is at most medium. */
  isInferred?: boolean;
  /** What the error itself gives, for the texts of suspects and steps. */
  facts?: Facts;
  check: Step[];
  fix: Step[];
  /** What is to be done after the fix, whatever the cause. */
  afterwards?: Step[];
}

/** A step as it is shown. A command is a list of words, which only the report quotes for a shell. */
export interface Suggestion {
  command?: string[];
  note: string;
}

export const STANDINGS = ["shown", "likely", "possible", "ruled-out"] as const;
export type Standing = (typeof STANDINGS)[number];

export interface SuspectAccount {
  name: string;
  title: string;
  standing: Standing;
  evidence: Citation[];
  check: Suggestion | undefined;
  fix: Suggestion[];
}

/** A line of a file that bears on a finding. */
export interface Place {
  file: string;
  line?: number;
  note: string;
  /** The line itself, masked. */
  text?: string;
}

/** What a finding says, once its suspects are weighed and its steps worded. */
export interface Conclusion {
  title: string;
  why: string;
  confidence: Confidence;
  fault: Fault | undefined;
  evidence: Citation[];
  alsoFits: string[];
  suspects: SuspectAccount[];
  places: Place[];
  check: Suggestion[];
  fix: Suggestion[];
}

export function cite(provenance: Provenance | undefined, note: string): Citation[] {
  return provenance ? [{ provenance, note }] : [];
}
