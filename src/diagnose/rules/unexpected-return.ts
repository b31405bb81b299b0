import { readsCache } from "../../salt/targets.js";
import { listsUncachedMinions } from "../../salt/versions.js";
import type { Job } from "../../store/job.js";
import type { Minion } from "../../store/minion.js";
import type { Row } from "../../store/reply-table.js";
import { type Advice, type Citation, cite } from "../advice.js";
import { cachedGrains, matchOnMinion, refreshGrains } from "../commands.js";
import type { RuleContext } from "../context.js";
import { jobName, targetName } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

function explain(context: RuleContext, minion: Minion): string {
  const record = minion.cacheRecord;
  const caveat = "Its records show the present, not the time of the job.";
  if (record)
    return record.holdsData
      ? `The master holds its data, so that was out of date. ${caveat}`
      : `Confirmed: the master has no cached data for it. ${caveat}`;
  if (listsUncachedMinions(context.version)) return "The master's copy of its data is out of date.";
  return "The master's copy of its data is out of date or, from 3006.26, 3007.15 and 3008.2 on, missing.";
}

function advise(context: RuleContext, job: Job, minion: Minion, citation: Citation): Advice {
  const isData = job.target !== undefined && readsCache(job.target);
  const evidence = [...cite(job.start, `the master did not list it for ${targetName(job)}`), citation];
  const title = `${minion.id} ran a job for which the master had not listed it`;
  const risk = "Salt does not wait for it, and would not notice its silence.";
  if (!isData) {
    return {
      title,
      why: `The minion reads the target differently, or sits behind a syndic. ${risk}`,
      evidence,
      check: matchOnMinion(minion, job, "whether the minion itself thinks that it matches"),
      fix: [{ note: "make sure that the job was meant for it, and narrow the target if not" }],
    };
  }
  const record = minion.cacheRecord;
  return {
    title,
    why: `${explain(context, minion)} ${risk}`,
    evidence: [
      ...evidence,
      ...cite(
        record?.provenance,
        record?.holdsData ? "the master holds its grains" : "the master holds no grains for it",
      ),
    ],
    alsoFits: record
      ? [record.holdsData ? "stale-cache" : "missing-cache"]
      : listsUncachedMinions(context.version)
        ? ["stale-cache"]
        : ["stale-cache", "missing-cache"],
    check: [
      { command: cachedGrains(minion), note: "what the master believes; no grains means that the cache is missing" },
    ],
    fix: [{ command: refreshGrains(minion), note: "brings the master's copy up to date" }],
  };
}

export const unexpectedReturn: SurveyRule = {
  code: "unexpected-return",
  severity: "warning",
  scope: "minion",
  summary: "A minion returned a job for which it was not listed.",
  meaning:
    "The minion matched a target that the master thought it did not. For a grain or pillar target the master's cache is out of date, or, on releases that do not list uncached minions, missing. Salt does not wait for such a minion, and sends no job at all if it lists nobody.",
  detection:
    "The master's whole list for the job is in the input, and lacks a minion that returned. Jobs that pass through a syndic are exempt, since their lists come in parts.",
  remedy: "Run `saltutil.refresh_grains` on the minion, addressed by its id.",
  survey(context) {
    const { facts } = context;
    if (facts.syndics.size > 0) return [];
    const jobs = context.eventful.filter(
      (job) => job.isListWhole && job.replies.hasUnlisted && !(job.hasIndirectReturns && facts.hasDirectReturns),
    );
    return jobs.flatMap((job) =>
      job.replies
        .minions((reply) => reply !== "none")
        .filter((index) => !job.replies.isListed(index))
        .sort((a, b) => a - b)
        .flatMap((index): Occurrence[] => {
          const row = job.replies.get(index) as Row;
          const minion = facts.minionAt(row.minion);
          if (job.listing?.missing?.has(minion.id)) return [];
          const citation = { provenance: row, note: `${minion.id} returned ${jobName(job)}` };
          return [
            {
              rule: unexpectedReturn,
              subject: minion.id,
              minion: minion.id,
              job,
              confidence: "high",
              citation,
              advise: () => advise(context, job, minion, citation),
            },
          ];
        }),
    );
  },
};
