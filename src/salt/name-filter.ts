import { passesGlobs } from "./glob.js";
import { nearestName } from "./nearest.js";
import { detach } from "./values.js";

/** An endless input has endless tags, so only this many are kept to choose the nearest from. */
const MOST_NAMES = 50_000;
const MOST_OFFERED = 5;

/** What a pattern that matches none of these names was most likely meant to be. */
function meantBy(pattern: string, names: string[]): string | undefined {
  const stem = pattern.replace(/\*$/, "");
  const alike = stem === pattern ? names : names.map((name) => `${name.slice(0, stem.length)}*`);
  const holders = names.filter((name) => name.toLowerCase().includes(stem.toLowerCase()));
  // A short host name stands for the full one rather than for its neighbour, web1 for web1.example.com and not web2.
  return holders.sort().slice(0, MOST_OFFERED).join(", ") || nearestName(pattern, new Set(alike));
}

/** Finds the patterns of one filter that match no name, since a mistyped one would hide what it was to show. */
export class NameFilter {
  private waiting: string[];
  private readonly names = new Set<string>();

  /** `noun` is what the patterns choose, such as "minion". */
  constructor(
    private readonly noun: string,
    patterns: string[] = [],
  ) {
    this.waiting = patterns;
  }

  see(names: Iterable<string | null | undefined>): this {
    for (const name of names) {
      if (this.waiting.length === 0) break;
      if (!name || this.names.has(name)) continue;
      if (this.names.size < MOST_NAMES) this.names.add(detach(name));
      this.waiting = this.waiting.filter((pattern) => !passesGlobs([pattern], name));
    }
    return this;
  }

  /** For each such pattern, a phrase that says so and offers the nearest name. */
  get misses(): string[] {
    return this.waiting.map((pattern) => {
      const meant = meantBy(pattern, [...this.names]);
      return `no ${this.noun} matches ${pattern}${meant === undefined ? "" : ` (did you mean ${meant}?)`}`;
    });
  }
}
