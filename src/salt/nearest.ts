import editDistance from "damerau-levenshtein";

/** A name of at least this length may be two edits from what was meant, and a shorter one only one. */
const LONG_NAME = 6;
/** The distance takes quadratic time, and nobody types a longer name. */
const LONGEST_NAME = 255;

/**
 * The candidate that a mistyped name was most likely meant to be, if any is near. An edit adds, drops or changes a
 * letter, or swaps two neighbours; case is free. Of equally near candidates it gives the first in the alphabet.
 */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = name.toLowerCase();
  let nearest: string | undefined;
  let fewest = Math.min(name.length < LONG_NAME ? 1 : 2, name.length - 1);
  for (const candidate of candidates) {
    if (candidate === name) return candidate;
    if (Math.abs(candidate.length - name.length) > fewest) continue;
    const { steps } = editDistance(typed, candidate.toLowerCase());
    if (steps < fewest || (steps === fewest && (nearest === undefined || candidate < nearest)))
      [nearest, fewest] = [candidate, steps];
  }
  return nearest;
}
