import { dataTerms, readsCache } from "../../salt/targets.js";
import { listsUncachedMinions } from "../../salt/versions.js";
import { type Citation, cite } from "../advice.js";
import { cachedGrains, deleteKey, refreshGrains } from "../commands.js";
import { targetName } from "../phrases.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";

const RECORDS_CAVEAT = "They show the present, not the time of the job.";

/** The master's record of the cache, unless a refresh since the job has made it say nothing about that time. */
function recordOf({ minion, cache }: Silence): Silence["minion"]["cacheRecord"] {
  return minion.cacheRecord?.holdsData && cache.refreshAfter ? undefined : minion.cacheRecord;
}

/** What shows that the master held this minion's data when it listed it for a data target. */
export function proofOfCache(silence: Silence): Citation | undefined {
  const { job, context, detail, published } = silence;
  if (!job.target || !readsCache(job.target)) return undefined;
  const { leftOut, refreshBefore, unrelated } = silence.cache;
  const record = recordOf(silence);
  if (record?.holdsData) return { provenance: record.provenance, note: "the master holds its grains now" };
  const isSubnet = dataTerms(job.target).some((term) => term.type === "ipcidr");
  if (listsUncachedMinions(context.version) === false && !isSubnet) {
    return {
      provenance: context.releases.master?.provenance ?? published,
      note: `Salt ${context.version} lists only minions whose data it holds`,
    };
  }
  if (record && !(leftOut && leftOut.start.at > published.at)) return undefined;
  if (detail.gaveUp?.how === "not-connected")
    return {
      provenance: detail.gaveUp.provenance,
      note: "Salt says [Not connected] only of a minion whose data it holds",
    };
  if (leftOut)
    return { provenance: leftOut.start, note: `was left out of ${targetName(leftOut)}, so the master held its data` };
  // A cache can be lost without an event. Data that fits two unrelated targets which the minion ignores is less likely.
  const isLost = silence.provedUp !== undefined && unrelated.length > 1;
  return refreshBefore && !isLost ? { provenance: refreshBefore, note: "the master had cached its data" } : undefined;
}

export const missingCache: SilenceRule = {
  code: "missing-cache",
  severity: "error",
  scope: "minion",
  recoversBy: "refresh-if-up",
  summary: "The master has no data for the minion, and so lists it for every grain or pillar target.",
  meaning:
    "The master forecasts who matches a grain, pillar or subnet from its cache. Up to 3006.25 and 3007.14, an accepted key with no cache counts as a match for all of them. The minion, if it is up, knows better and ignores the job; the master waits for it in vain. With `minion_data_cache: False` this holds for every minion.",
  detection:
    "The master listed it for a grain, pillar or subnet target, and nothing shows that the master held its data or that it matches. From the bus alone this is a suspicion, which grows with each unrelated target that lists it too. `--master-root`, or the output of `salt-run cache.grains` among the inputs, confirms or clears it.",
  remedy:
    "If the minion is up, `saltutil.refresh_grains` restores the cache. If it is down, start it; if the host is gone, delete its key. Adding `and *` to the target changes nothing. `cache.clear_all` only drops the minion from those lists, and erases its mine data.",
  isUnexplained: ({ provedUp }, confidence) => confidence === "low" && !provedUp,
  fits(silence) {
    const { job, context, provedUp } = silence;
    if (!job.target || dataTerms(job.target).length === 0 || silence.worked || silence.matchesByName) return undefined;
    if (proofOfCache(silence)) return undefined;
    if (recordOf(silence)?.holdsData === false) return silence.answeredTargetBefore ? undefined : "high";
    if (provedUp ? silence.answeredTargetBefore : silence.answeredTarget) return undefined;
    const weight = silence.cache.unrelated.length + (provedUp ? 1 : 0);
    return weight >= 3 && context.showsLife(job) ? "high" : weight >= 2 ? "medium" : "low";
  },
  advise(silence) {
    const { minion, job, story, provedUp, cache } = silence;
    const record = recordOf(silence);
    const others = cache.unrelated.filter((other) => targetName(other) !== targetName(job)).slice(0, 2);
    const isBack = silence.signAfter(silence.published) !== undefined;
    const absence = silence.isOnlyOverdue ? "has not returned" : isBack ? "did not answer" : "is not answering";
    const state = provedUp ? `ignores jobs for ${targetName(job)}` : absence;
    const suspicion = record
      ? "the master has no cached grains for it"
      : others.length > 0
        ? "the master lists it for unrelated grain or pillar targets"
        : "may be expected to answer only because the master has no data for it";
    const start = { note: "start the minion and let it connect, which gives the master its data" };
    return {
      title: `${minion.id} ${state}, and ${suspicion}`,
      why: `A master with no cached data for a minion expects a return from it, whatever the grain. Adding "and *" to the target does not change that. ${record ? `Confirmed by the master's records. ${RECORDS_CAVEAT}` : "The bus alone cannot prove that the cache is missing."}`,
      evidence: [
        ...story,
        ...others.flatMap((other) => cite(other.start, `was on the list for ${targetName(other)} too`)),
        ...cite(record?.provenance, "the master holds no grains for it"),
        ...cite(provedUp && cache.refreshAfter, "its data was cached afterwards"),
      ],
      alsoFits: record ? [] : [provedUp ? "stale-cache" : "offline"],
      check: [
        {
          command: cachedGrains(minion),
          note: `{${JSON.stringify(minion.id)}: {}} ${record ? "means that it is still missing" : "confirms it"}`,
        },
      ],
      fix:
        provedUp || isBack
          ? [{ command: refreshGrains(minion), note: "restores the cache" }]
          : [
              start,
              { command: refreshGrains(minion), note: "if it is up already" },
              ...(silence.ignoredSalt ? deleteKey(minion, "only if the host is gone for good") : []),
            ],
    };
  },
};
