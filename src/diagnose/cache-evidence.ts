import { KEY_CHANGES, REFRESHES } from "../correlate/history.js";
import type { Job } from "../correlate/job.js";
import type { Minion } from "../correlate/minion.js";
import type { Mark } from "../input/observation.js";
import { areUnrelated, dataTerms, type Target } from "../salt/targets.js";
import { bisect } from "../salt/values.js";
import type { Inquiry } from "./inquiry.js";

/** What the capture shows of the master's cache for one minion, between two of its refreshes. */
export interface CacheEvidence {
  /** A plain data target that did not list it, which takes cached data. */
  leftOut: Job | undefined;
  refreshBefore: Mark | undefined;
  refreshAfter: Mark | undefined;
  /** Jobs that listed it and had no return from it, for targets that share no test. */
  unrelated: Job[];
}

/** Jobs further away than this add nothing to a verdict, and a search of them all would cost jobs times minions. */
const NEARBY_JOBS = 100;
const ENOUGH_UNRELATED = 4;

export function cacheEvidenceOf(inquiry: Inquiry, job: Job, minion: Minion): CacheEvidence {
  const { history, index } = minion;
  const { at } = job.start;
  // Without an accepted key it is left out of everything, so a change of key ends the period as a refresh does.
  const from = history.lastUpTo(REFRESHES | KEY_CHANGES, at)?.at ?? Number.NEGATIVE_INFINITY;
  const to = history.firstAfter(REFRESHES | KEY_CHANGES, at)?.at ?? Number.POSITIVE_INFINITY;
  const middle = bisect(
    inquiry.cacheListings.length,
    (place) => (inquiry.cacheListings[place]?.job.start.at ?? 0) >= at,
  );
  const key = `${index} ${from} ${Math.floor(middle / NEARBY_JOBS)}`;
  const known = inquiry.cacheEvidence.get(key);
  if (known) return known;
  const evidence: CacheEvidence = {
    leftOut: undefined,
    refreshBefore: history.lastUpTo(REFRESHES, at),
    refreshAfter: history.firstAfter(REFRESHES, at),
    unrelated: [],
  };
  for (const { job: other, isPlain } of inquiry.cacheListings.slice(
    Math.max(0, middle - NEARBY_JOBS),
    middle + 2 * NEARBY_JOBS,
  )) {
    if (other.start.at < from || other.start.at > to) continue;
    const target = other.target as Target;
    // The command prints each minion that it expected, but a paste may have lost any of them.
    if (!other.lists(index)) {
      if (isPlain && other.isListWhole && !other.isRelayed) evidence.leftOut ??= other;
    } else if (
      evidence.unrelated.length < ENOUGH_UNRELATED &&
      !other.hasReturned(index) &&
      dataTerms(target).length > 0
    ) {
      if (evidence.unrelated.every((earlier) => areUnrelated(earlier.target as Target, target)))
        evidence.unrelated.push(other);
    }
  }
  inquiry.cacheEvidence.set(key, evidence);
  return evidence;
}
