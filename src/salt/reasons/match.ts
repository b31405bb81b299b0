import { maskBlocks } from "../secrets/blocks.js";
import type { Mask } from "../secrets.js";
import { clip } from "../values.js";
import { REASONS } from "./catalog.js";
import type { Pattern, Reason, ReasonMatch } from "./reason.js";

/** An expression sees only this much around its literal, so that matching stays linear whatever the text. */
const [BEFORE, AFTER] = [400, 1200];
/** Masking sees this much more, since a secret's name may stand before the cut. */
const MARGIN = 1000;
/** A literal that comes more often than this without its expression matching is given up. */
const MOST_TRIES = 5;
/** Of a longer error, only this much of the start and of the end is searched. */
const SEARCHED = 16_000;
const [LONGEST_FACT, LONGEST_LINE, LONGEST_EXCERPT] = [200, 300, 1200];

/** One expression for all literals takes longer to compile than a ticket's few lines take to search without it. */
const PLAIN_SEARCHES = 300;

/** Causes first, then symptoms, each in the catalogue's order. */
const PATTERNS = [false, true].flatMap((isSymptom) =>
  REASONS.filter((reason) => (reason.isSymptom ?? false) === isSymptom).flatMap((reason) =>
    reason.patterns.map((pattern) => ({ reason, pattern })),
  ),
);

let searches = 0;
let anyLiteral: RegExp | undefined;

/** Widens a stretch of text to whole lines. */
function linesAround(text: string, from: number, to: number): string {
  const end = text.indexOf("\n", to);
  return text.slice(text.lastIndexOf("\n", from) + 1, end < 0 ? undefined : end).trim();
}

function matchAt(text: string, at: number, reason: Reason, pattern: Pattern, mask: Mask): ReasonMatch | undefined {
  const start = Math.max(0, at - BEFORE);
  const around = text.slice(start, at + AFTER);
  const required = pattern.regex?.exec(around);
  if (required === null) return undefined;
  const facts: ReasonMatch["facts"] = {};
  const wideStart = Math.max(0, start - MARGIN);
  const wide = text.slice(wideStart, at + AFTER + MARGIN);
  const shown = mask(wide);
  for (const found of [required, ...(reason.facts ?? []).map((regex) => regex.exec(around))]) {
    // A fact that masking has taken out of the text is a secret, or part of one.
    for (const [name, value] of Object.entries(found?.groups ?? {}))
      if (value && shown.includes(value)) facts[name] ??= clip(value.replace(/\s+/g, " "), LONGEST_FACT);
  }
  const own = at - start;
  const [from, to] = required ? [required.index, required.index + required[0].length - 1] : [own, own];
  const maskedLines = (first: number, last: number): string => {
    const lines = mask(linesAround(wide, first + start - wideStart, last + start - wideStart));
    return start === 0 ? lines : lines.slice(Math.max(0, lines.indexOf(pattern.literal) - BEFORE));
  };
  const line = maskedLines(own, own);
  // In a long line the decisive words may stand far from its start.
  const cut = line.length > LONGEST_LINE ? Math.max(0, line.indexOf(pattern.literal) - LONGEST_LINE / 3) : 0;
  return {
    name: reason.name,
    facts,
    literal: pattern.literal,
    line: clip((cut > 0 ? "…" : "") + line.slice(cut), LONGEST_LINE),
    excerpt: clip(maskedLines(Math.min(own, from), Math.max(own, to)), LONGEST_EXCERPT),
    from: pattern.from,
  };
}

export function mayHoldReason(text: string): boolean {
  if (++searches <= PLAIN_SEARCHES) return PATTERNS.some(({ pattern }) => text.includes(pattern.literal));
  anyLiteral ??= new RegExp(PATTERNS.map(({ pattern }) => pattern.literal.replace(/[^\w ]/g, "\\$&")).join("|"));
  return anyLiteral.test(text);
}

/** The known cause that the text of an error shows, wherever that text stood. What it keeps of the text is masked. */
export function findReason(whole: string, mask: Mask): ReasonMatch | undefined {
  const searched = whole.length > 2 * SEARCHED ? `${whole.slice(0, SEARCHED)}\n${whole.slice(-SEARCHED)}` : whole;
  if (!mayHoldReason(searched)) return undefined;
  const text = maskBlocks(searched);
  for (const { reason, pattern } of PATTERNS) {
    let at = text.indexOf(pattern.literal);
    for (let tries = 0; at >= 0 && tries < MOST_TRIES; tries++) {
      const match = matchAt(text, at, reason, pattern, mask);
      if (match) return match;
      at = text.indexOf(pattern.literal, at + pattern.literal.length);
    }
  }
  return undefined;
}

/** A reason that a rule has found from events, with no text to match. */
export const reasonByRule = (name: string, facts: ReasonMatch["facts"] = {}): ReasonMatch => ({
  name,
  facts,
  literal: "",
  line: "",
  excerpt: "",
});
