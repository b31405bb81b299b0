import { findingKey, type Occurrence } from "../diagnose/rule.js";
import { compareText, groupBy } from "../salt/values.js";

export const timeOfOccurrence = ({ job, citation }: Occurrence): number => (job?.start ?? citation.provenance).at;

/** The code and what failed, without the digest that tells one error of it from another. */
export function baseIdOf(occurrence: Occurrence): string {
  const key = findingKey(occurrence);
  return occurrence.failure || occurrence.message ? key.replace(/\n[^\n]*$/, "") : key;
}

/**
 * Gives each finding an id that follows from its code and subject. Where one thing failed with several errors,
 * the later ones are numbered. `all` has the occurrences that filters hide too, so that no filter changes an id.
 */
export function idsOf(all: Occurrence[]): (occurrence: Occurrence) => string {
  const firsts = new Map<string, { key: string; base: string; at: number }>();
  for (const each of all) {
    if (!each.failure && !each.message) continue;
    const [key, at] = [findingKey(each), each.repeats?.first.at ?? timeOfOccurrence(each)];
    if (at < (firsts.get(key)?.at ?? Number.POSITIVE_INFINITY)) firsts.set(key, { key, base: baseIdOf(each), at });
  }
  const ordered = [...firsts.values()].sort((a, b) => a.at - b.at || compareText(a.key, b.key));
  const ids = new Map<string, string>();
  for (const group of groupBy(ordered, ({ base }) => base).values())
    for (const [at, { key, base }] of group.entries()) ids.set(key, at === 0 ? base : `${base}-${at + 1}`);
  return (occurrence) => ids.get(findingKey(occurrence)) ?? findingKey(occurrence);
}
