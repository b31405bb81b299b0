import type { Provenance } from "../input/observation.js";
import { areUnrelated, dataTerms, isPlainData, readsCache, type Target } from "../salt/targets.js";
import { bisect } from "../salt/values.js";
import { KEY_CHANGES, REFRESHES } from "../store/activity.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";

/** What the capture shows of the master's cache for one minion, between two of its refreshes. */
export interface CacheEvidence {
  /** When that period began. */
  since: number;
  /** A plain data target that did not list it, which takes cached data. */
  leftOut: Job | undefined;
  refreshBefore: Provenance | undefined;
  refreshAfter: Provenance | undefined;
  /** Jobs that listed it and had no return from it, for targets that share no test. */
  unrelated: Job[];
}

/** Jobs further away than this add nothing to a verdict, and a search of them all would cost jobs times minions. */
const NEARBY_JOBS = 100;
const ENOUGH_UNRELATED = 4;

/** The jobs whose lists the master drew from its cache, in the order of time. */
export class CacheListings {
  private readonly listings: { job: Job; isPlain: boolean }[];
  private readonly known = new Map<string, CacheEvidence>();

  constructor(jobs: Job[], listsUncached: boolean | undefined) {
    // Where uncached minions are left out of grain and pillar targets, only being left out of a subnet shows data.
    const showsData = (target: Target): boolean =>
      isPlainData(target) && (listsUncached !== false || dataTerms(target).every(({ type }) => type === "ipcidr"));
    this.listings = jobs.flatMap((job) =>
      job.target && readsCache(job.target) ? [{ job, isPlain: showsData(job.target) }] : [],
    );
  }

  evidenceFor(job: Job, { activity, index }: Minion): CacheEvidence {
    const { at } = job.start;
    // Without an accepted key it is left out of everything, so a change of key ends the period as a refresh does.
    const from = activity.lastUpTo(REFRESHES | KEY_CHANGES, at)?.at ?? Number.NEGATIVE_INFINITY;
    const to = activity.firstAfter(REFRESHES | KEY_CHANGES, at)?.at ?? Number.POSITIVE_INFINITY;
    const middle = bisect(this.listings.length, (place) => (this.listings[place]?.job.start.at ?? 0) >= at);
    const key = `${index} ${from} ${Math.floor(middle / NEARBY_JOBS)}`;
    const known = this.known.get(key);
    if (known) return known;
    const evidence: CacheEvidence = {
      since: from,
      leftOut: undefined,
      refreshBefore: activity.lastUpTo(REFRESHES, at),
      refreshAfter: activity.firstAfter(REFRESHES, at),
      unrelated: [],
    };
    for (const { job: other, isPlain } of this.listings.slice(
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
    this.known.set(key, evidence);
    return evidence;
  }
}
