import type { Advice } from "../diagnose/advice.js";
import { count } from "../diagnose/phrases.js";
import { findingKey, type Occurrence } from "../diagnose/rule.js";
import { keyRefused } from "../diagnose/rules/key-refused.js";
import { compareText, groupBy } from "../salt/values.js";

const MOST_ERRORS = 500;
const MOST_PENDING_KEYS = 1000;
const OTHERS = "(others)";

const sizeOf = (group: Occurrence[]): number => group.reduce((sum, { repeats }) => sum + (repeats?.count ?? 1), 0);

/** Keeps the most frequent errors apart, and makes one finding for each code of the rest, whatever their text. */
function boundErrors(occurrences: Occurrence[]): Occurrence[] {
  if (occurrences.length <= MOST_ERRORS) return occurrences;
  const errors = groupBy(
    occurrences.filter(({ rule, subject }) => rule.scope === "error" && subject !== OTHERS),
    findingKey,
  );
  if (errors.size <= MOST_ERRORS) return occurrences;
  const ranked = [...errors]
    .map(([id, group]) => ({ id, size: sizeOf(group), isKnown: group.some(({ reason }) => reason) }))
    .sort((a, b) => b.size - a.size || Number(b.isKnown) - Number(a.isKnown) || compareText(a.id, b.id));
  const rest = new Set(ranked.slice(MOST_ERRORS).map(({ id }) => id));
  return occurrences.map((occurrence) => {
    if (!rest.has(findingKey(occurrence))) return occurrence;
    const { citation, advise: own } = occurrence;
    const advise = (): Advice => ({
      title: `more errors, each of them rare, such as: ${own().title}`,
      why: `A report lists at most ${count(MOST_ERRORS, "different error")}, and only counts the rest.`,
      evidence: [citation],
      check: [],
      fix: [{ note: "narrow the report with --minion, --fun or --since to see them one by one" }],
    });
    const { rule, minion, job, outcome, confidence, repeats } = occurrence;
    return { rule, subject: OTHERS, minion, job, outcome, confidence, citation, repeats, advise };
  });
}

/** Anybody who can reach the master can offer it a key, so a flood of them is one finding, which still names them all. */
function boundPendingKeys(occurrences: Occurrence[]): Occurrence[] {
  const isBounded = ({ rule, reason }: Occurrence): boolean => rule === keyRefused && reason?.name === "key-pending";
  const pending = occurrences.filter(isBounded);
  if (pending.length <= MOST_PENDING_KEYS) return occurrences;
  const lastApart = pending.map(({ subject }) => subject).sort()[MOST_PENDING_KEYS - 1] as string;
  return occurrences.map((occurrence) => {
    if (!isBounded(occurrence) || occurrence.subject <= lastApart) return occurrence;
    const advise = (): Advice => {
      const title = `the keys of ${count(pending.length - MOST_PENDING_KEYS, "more host")} wait to be accepted`;
      return {
        ...occurrence.advise(),
        title,
        remarks: `A report lists at most ${count(MOST_PENDING_KEYS, "pending key")} one by one.`,
      };
    };
    return { ...occurrence, subject: OTHERS, advise };
  });
}

/** Past some number of one kind, the occurrences share a subject, and so a finding. */
export const bounded = (occurrences: Occurrence[]): Occurrence[] => boundPendingKeys(boundErrors(occurrences));
