import { REASONS } from "./catalog.js";
import type { Pattern, Reason, ReasonMatch } from "./reason.js";

/** An expression sees only this much around its literal, so that matching stays linear whatever the text. */
const [BEFORE, AFTER] = [400, 1200];
/** A literal that comes more often than this without its expression matching is given up. */
const MOST_TRIES = 5;

interface Index {
  anyLiteral: RegExp;
  /** Causes first, then symptoms, each in the catalogue's order. */
  patterns: [Reason, Pattern][];
}

let index: Index | undefined;

function buildIndex(): Index {
  const ordered = REASONS.toSorted((a, b) => Number(a.isSymptom ?? false) - Number(b.isSymptom ?? false));
  const patterns = ordered.flatMap((reason) => reason.patterns.map((pattern): [Reason, Pattern] => [reason, pattern]));
  const literals = patterns.map(([, { literal }]) => literal.replace(/[^\w ]/g, "\\$&"));
  return { anyLiteral: new RegExp(literals.join("|")), patterns };
}

function matchAt(text: string, at: number, reason: Reason, pattern: Pattern): ReasonMatch | undefined {
  const start = Math.max(0, at - BEFORE);
  const around = text.slice(start, at + AFTER);
  const required = pattern.regex?.exec(around);
  if (required === null) return undefined;
  const facts: ReasonMatch["facts"] = {};
  for (const found of [required, ...(reason.facts ?? []).map((regex) => regex.exec(around))]) {
    for (const [name, value] of Object.entries(found?.groups ?? {})) if (value) facts[name] ??= value;
  }
  const line = around.slice(around.lastIndexOf("\n", at - start) + 1).split("\n", 1)[0] ?? "";
  return { name: reason.name, facts, line: line.trim(), from: pattern.from };
}

/** The known cause that the text of an error shows, wherever that text stood. */
export function matchReason(text: string): ReasonMatch | undefined {
  index ??= buildIndex();
  if (!index.anyLiteral.test(text)) return undefined;
  for (const [reason, pattern] of index.patterns) {
    let at = text.indexOf(pattern.literal);
    for (let tries = 0; at >= 0 && tries < MOST_TRIES; tries++) {
      const match = matchAt(text, at, reason, pattern);
      if (match) return match;
      at = text.indexOf(pattern.literal, at + pattern.literal.length);
    }
  }
  return undefined;
}
