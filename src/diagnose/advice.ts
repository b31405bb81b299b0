import type { Provenance } from "../input/observation.js";

export type Confidence = "low" | "medium" | "high";
export const CONFIDENCES: readonly Confidence[] = ["low", "medium", "high"];

export interface Citation {
  provenance: Provenance;
  note: string;
  /** It says again what another citation of the same line may say, and is left out beside that one. */
  mayRepeat?: boolean;
}

/** Something to do. A command is a list of words, which only the report quotes for a shell. */
export interface Suggestion {
  command?: string[];
  note: string;
}

export interface Advice {
  /** Makes sense alone. */
  title: string;
  why: string;
  evidence: Citation[];
  alsoFits?: string[];
  check: Suggestion[];
  fix: Suggestion[];
}

export function cite(provenance: Provenance | undefined, note: string): Citation[] {
  return provenance ? [{ provenance, note }] : [];
}
