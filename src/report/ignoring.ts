import type { Occurrence } from "../diagnose/rule.js";
import { matchesGlob } from "../salt/glob.js";
import { HOUR, parseStamp } from "../salt/time.js";
import type { IgnoreEntry } from "./options.js";
import type { Ignored } from "./types.js";

const endOf = ({ until }: IgnoreEntry): number =>
  (parseStamp(`${until}T00:00:00`) ?? Number.POSITIVE_INFINITY) + 24 * HOUR;

/** Hides what the user knows about, and counts it. */
export class Ignoring {
  private readonly counts = new Map<IgnoreEntry, number>();
  private readonly matching = new Map<string, IgnoreEntry[]>();

  constructor(private readonly entries: IgnoreEntry[] = []) {}

  hides(occurrence: Occurrence, idOf: (occurrence: Occurrence) => string): boolean {
    if (this.entries.length === 0) return false;
    const { rule, subject, minion, job, citation, repeats, outcome, reason } = occurrence;
    const kinds = [rule.code, outcome?.cause, reason?.name].filter((kind) => kind !== undefined);
    // An entry may name an error by what failed, or by the digest of its text, which was its id in earlier releases.
    const names = [...kinds, idOf(occurrence), ...subject.split("\n").map((part) => `${rule.code}:${part}`)];
    const ids = minion === undefined ? [] : [minion, ...kinds.map((kind) => `${kind}:${minion}`)];
    const key = [...names, ...ids].join("\n");
    const isMatch = ({ pattern }: IgnoreEntry): boolean =>
      names.includes(pattern) ||
      ids.some((id, index) => id === pattern || ((index === 0 || pattern.includes(":")) && matchesGlob(pattern, id)));
    const matching = this.matching.get(key) ?? this.entries.filter(isMatch);
    this.matching.set(key, matching);
    const entry = matching.find((each) => (job?.start ?? citation.provenance).at < endOf(each));
    if (entry) this.counts.set(entry, (this.counts.get(entry) ?? 0) + (repeats?.count ?? 1));
    return entry !== undefined;
  }

  summary(now: number): Ignored[] {
    return this.entries.map((entry) => ({
      entry: entry.pattern,
      reason: entry.reason ?? null,
      until: entry.until ?? null,
      count: this.counts.get(entry) ?? 0,
      expired: now >= endOf(entry),
    }));
  }
}
