import { readsCache } from "../../salt/targets.js";
import { REFRESHES } from "../../store/activity.js";
import { type Citation, cite } from "../advice.js";
import { cachedGrains, matchOnMinion, refreshGrains } from "../commands.js";
import { targetName } from "../phrases.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";
import { proofOfCache } from "./missing-cache.js";

/** Its return for a data target that did not list it: the cache was wrong about it the other way, too. */
export function answerBeyondCache({ job, minion, cache }: Silence): Citation | undefined {
  const other = job.target && readsCache(job.target) ? cache.leftOut : undefined;
  const row = other?.replies.get(minion.index);
  return other && row && row.reply !== "none"
    ? { provenance: row, note: `answered ${targetName(other)}, for which it was not listed` }
    : undefined;
}

export const staleCache: SilenceRule = {
  code: "stale-cache",
  severity: "error",
  scope: "minion",
  recoversBy: "refresh-if-up",
  summary: "The master's copy of the minion's grains or pillar is out of date.",
  meaning:
    "The master lists minions by its cached copy of their data, and each minion decides by its own. After a grain changes, the master waits for a minion that no longer matches, and does not wait for one that now does.",
  detection:
    "The master listed it for a grain, pillar or subnet target, it is up and ignored the job, and the master did hold its data: a refresh came earlier, another such target left it out, or the release lists no uncached minions.",
  remedy: "Run `saltutil.refresh_grains` on the minion, which also refreshes its pillar and the master's copy of both.",
  fits(silence) {
    if (!silence.provedUp || silence.worked || silence.matchesByName || !proofOfCache(silence)) return undefined;
    // With no probe to show that it ignored the job, a minion that answered this target before may just have missed it.
    if (!silence.answers.notRunning) return silence.answeredTargetBefore ? undefined : "low";
    return answerBeyondCache(silence) ? "high" : "medium";
  },
  advise(silence) {
    const { minion, job, story, provedUp, published } = silence;
    return {
      title: `${minion.id} no longer matches ${targetName(job)}, but the master thinks that it does`,
      why: "The master matches the target against its cached copy of the minion's data. The minion matches it against its current data, and so ignores the job.",
      evidence: [
        ...story,
        ...[provedUp, proofOfCache(silence), answerBeyondCache(silence)].filter((citation) => citation !== undefined),
        ...cite(minion.activity.firstAfter(REFRESHES, published.at), "its data was cached afresh"),
      ],
      alsoFits: answerBeyondCache(silence) ? [] : ["missing-cache", "return-lost"],
      check: [
        ...matchOnMinion(minion, job, "False confirms that the minion disagrees"),
        { command: cachedGrains(minion), note: "what the master believes" },
      ],
      fix: [{ command: refreshGrains(minion), note: "brings the master's copy up to date" }],
    };
  },
};
