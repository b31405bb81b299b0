import type { ParsedError } from "../errors/parsed-error.js";
import type { Frame } from "../errors/traceback.js";
import type { Mask } from "../secrets.js";
import { clip, compareText, groupBy } from "../values.js";
import { concernsSalt, REASONS } from "./catalog.js";
import { explains, unexplained } from "./precedence.js";
import type { Pattern, Reason } from "./reason.js";
import type { ReasonMatch } from "./reason-match.js";

/** An expression sees only this much around its literal, so that matching stays linear whatever the text. */
const [BEFORE, AFTER] = [400, 1200];
/** Masking sees this much more, since a secret's name may stand before the cut. */
const MARGIN = 1000;
/** A literal that comes more often than this without its expression matching is given up. */
const MOST_TRIES = 5;
const [LONGEST_FACT, LONGEST_LINE, LONGEST_EXCERPT] = [200, 300, 1200];

const PATTERNS = REASONS.flatMap((reason) => reason.patterns.map((pattern) => ({ reason, pattern })));

/** Widens a stretch of text to whole lines. */
function linesAround(text: string, from: number, to: number): string {
  const end = text.indexOf("\n", to);
  return text.slice(text.lastIndexOf("\n", from) + 1, end < 0 ? undefined : end).trim();
}

function matchOf(text: string, { reason, pattern, at, required, frame }: Fit, mask: Mask): ReasonMatch {
  const start = Math.max(0, at - BEFORE);
  const around = text.slice(start, at + AFTER);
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
  const through = frame ? mask(`  File "${frame.file}", line ${frame.line}, in ${frame.function}\n`) : "";
  const line = maskedLines(own, own);
  // In a long line the decisive words may stand far from its start.
  const cut = line.length > LONGEST_LINE ? Math.max(0, line.indexOf(pattern.literal) - LONGEST_LINE / 3) : 0;
  return {
    name: reason.name,
    facts,
    literal: pattern.literal,
    line: clip((cut > 0 ? "…" : "") + line.slice(cut), LONGEST_LINE),
    excerpt: clip(through + maskedLines(Math.min(own, from), Math.max(own, to)), LONGEST_EXCERPT),
    from: pattern.from,
  };
}

/** The patterns by the first characters of their literals, so that one pass over a text finds all that it may hold. */
const KEY_LENGTH = 4;
const keyAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 21) ^
  (text.charCodeAt(at + 1) << 14) ^
  (text.charCodeAt(at + 2) << 7) ^
  text.charCodeAt(at + 3);
const BY_START = groupBy(PATTERNS, ({ pattern }) => keyAt(pattern.literal, 0));

function* literalsIn(text: string): Generator<{ reason: Reason; pattern: Pattern; at: number }> {
  for (let at = 0; at + KEY_LENGTH <= text.length; at++) {
    const candidates = BY_START.get(keyAt(text, at));
    if (candidates) for (const each of candidates) if (text.startsWith(each.pattern.literal, at)) yield { ...each, at };
  }
}

export const mayHoldReason = (text: string): boolean => !literalsIn(text).next().done;

interface Fit {
  reason: Reason;
  pattern: Pattern;
  at: number;
  required: RegExpExecArray | undefined;
  frame: Frame | undefined;
}

function fitsIn({ words, isForeign, exceptions = [] }: Searched): Fit[] {
  const fits = new Map<Reason, Fit>();
  const frames = exceptions.flatMap((each) => each.frames);
  const tries = new Map<Pattern, number>();
  for (const { reason, pattern, at } of literalsIn(words)) {
    const tried = tries.get(pattern) ?? 0;
    const known = fits.get(reason)?.pattern;
    const isBetter = !known || reason.patterns.indexOf(pattern) < reason.patterns.indexOf(known);
    if (!isBetter || tried >= MOST_TRIES || (isForeign && !pattern.from && concernsSalt(reason))) continue;
    tries.set(pattern, tried + 1);
    const frame = pattern.frame && frames.find((each) => pattern.frame?.test(`${each.file} in ${each.function}`));
    if (pattern.frame && !frame) continue;
    const required = pattern.regex?.exec(words.slice(Math.max(0, at - BEFORE), at + AFTER));
    if (required !== null) fits.set(reason, { reason, pattern, at, required, frame });
  }
  return [...fits.values()];
}

type Searched = Pick<ParsedError, "words" | "message" | "detail" | "isForeign" | "exceptions">;

/** The line break after a long line of words, where a mail client or a web form may have folded a sentence. */
const FOLD = /\n(?<=[^\n]{45}\n)(?<= \S{1,200}\n) *(?=[\w'"([/])/g;

/** The known reason of an error, wherever it stood. What is kept is masked. */
export function findReason(error: Searched, mask: Mask): ReasonMatch | undefined {
  const reason = reasonIn(error, mask);
  if (reason) return reason;
  const unfolded = error.words.replace(FOLD, " ");
  if (unfolded === error.words || !mayHoldReason(unfolded)) return undefined;
  // Some secrets are known by their lines, so masking comes first.
  return reasonIn({ ...error, words: mask(error.words).replace(FOLD, " ") }, mask);
}

/**
 * Of the reasons that fit and that no other explains, one on the deciding line comes first, then the one that is told
 * first, then the one that accounts for most words.
 */
function reasonIn(error: Searched, mask: Mask): ReasonMatch | undefined {
  const fits = fitsIn(error);
  const { words, message, detail = "" } = error;
  const isDeciding = ({ pattern: { literal } }: Fit): number =>
    Number(message.includes(literal) || detail.includes(literal));
  const lineOf = ({ at }: Fit): number => words.lastIndexOf("\n", at);
  const lengthOf = ({ pattern, required }: Fit): number => Math.max(pattern.literal.length, required?.[0].length ?? 0);
  const best = (among: Fit[]): ReasonMatch | undefined => {
    const [fit] = unexplained(among, ({ reason }) => reason).sort(
      (a, b) =>
        isDeciding(b) - isDeciding(a) ||
        lineOf(a) - lineOf(b) ||
        lengthOf(b) - lengthOf(a) ||
        compareText(a.reason.name, b.reason.name),
    );
    return fit && matchOf(words, fit, mask);
  };
  const wrappers = fits.filter(({ reason }) => reason.wraps);
  const inner = best(fits.filter(({ reason }) => !reason.wraps));
  const outer = best(wrappers);
  return outer && !explains(inner, outer) ? { ...outer, inner } : inner;
}

/** A reason that a rule has found from events, with no text to match. */
export const reasonByRule = (name: string, facts: ReasonMatch["facts"] = {}): ReasonMatch => ({
  name,
  facts,
  literal: "",
  line: "",
  excerpt: "",
});
