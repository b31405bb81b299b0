import type { ReportOptions } from "./options.js";
import type { Finding, FixedFinding } from "./types.js";

/**
 * Marks each finding as new or ongoing, and gives the baseline's findings that are gone.
 * `present` has the id of every finding, shown or not, since one that a filter hides is not fixed.
 */
export function compareWithBaseline(
  { findings: earlier }: NonNullable<ReportOptions["baseline"]>,
  findings: Finding[],
  present: Set<string>,
  hasSucceeded: (minion: string) => boolean,
): FixedFinding[] {
  const before = new Set(earlier.map(({ id }) => id));
  for (const finding of findings) finding.change = before.has(finding.id) ? "ongoing" : "new";
  return earlier
    .filter(({ id }) => !present.has(id))
    .map(({ id, code, title, minions }) => ({
      id,
      code,
      title,
      minions,
      verified: minions.length > 0 && minions.every(hasSucceeded),
    }));
}
