import type { RuleContext } from "../diagnose/context.js";
import { isUntried, reliefOf } from "../diagnose/recovery.js";
import type { Occurrence } from "../diagnose/rule.js";
import { groupBy } from "../salt/values.js";

/** One minion's occurrences of a finding, with no recovery in between. */
export interface Episode {
  minion: string | undefined;
  occurrences: Occurrence[];
  from: number;
  /** When it recovered; infinite until then. */
  to: number;
  /** Null where that cannot be told. */
  recovered: boolean | null;
}

/** When the trouble showed, which for a long job is well after its publish. */
const struckAt = ({ recovery, citation }: Occurrence): number =>
  recovery?.by === "published-job" || recovery?.by === "refresh" ? recovery.after : citation.provenance.at;

/** Cuts one minion's occurrences of a finding wherever it had recovered from one before the next struck. */
export function episodesOf(context: RuleContext, unordered: Occurrence[]): Episode[] {
  const occurrences = unordered.toSorted((a, b) => struckAt(a) - struckAt(b));
  const id = occurrences[0]?.minion;
  const minion = id === undefined ? undefined : context.facts.findMinion(id);
  const episodes: Episode[] = [];
  let start = 0;
  occurrences.forEach((occurrence, at) => {
    const next = occurrences[at + 1];
    const relief = reliefOf(context, minion, occurrence.recovery, next && struckAt(next));
    if (next && !relief) return;
    const first = occurrences[start] as Occurrence;
    episodes.push({
      minion: id,
      occurrences: occurrences.slice(start, at + 1),
      from: first.repeats?.first.at ?? struckAt(first),
      to: relief ? Math.max(relief.at, struckAt(occurrence)) : Number.POSITIVE_INFINITY,
      recovered: relief ? true : isUntried(minion, occurrence.recovery) ? null : false,
    });
    start = at + 1;
  });
  return episodes;
}

/** A finding's outages, in the order of time. One lasts until the last of its minions has recovered. */
export function outagesOf(context: RuleContext, occurrences: Occurrence[]): Episode[][] {
  const episodes = [...groupBy(occurrences, ({ minion }) => minion).values()].flatMap((own) =>
    episodesOf(context, own),
  );
  const outages: Episode[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const episode of episodes.sort((a, b) => a.from - b.from)) {
    if (episode.from > end || outages.length === 0) outages.push([]);
    outages.at(-1)?.push(episode);
    end = Math.max(end, episode.to);
  }
  return outages;
}
