import { type Advice, cite } from "../advice.js";
import { onMinion } from "../commands.js";
import { jobName, offset } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

export const duplicateReturn: SurveyRule = {
  code: "duplicate-return",
  severity: "warning",
  scope: "minion",
  summary: "One minion id returned one job twice.",
  meaning:
    "Two hosts share an id and its key, as clones of one image do; two `salt-minion` processes run on one host; or a return was sent again after a timeout. In the first two cases every job runs twice, and Salt shows only the first result.",
  detection:
    "One source holds two return events with different stamps for one job and minion. A syndic's copies, the same event under an old-style tag, and repeated lines do not count. If the outcomes differ, the failure stands.",
  remedy:
    "Find the second host or process. Give a clone its own id, and delete its copy of the key so that it makes a new one.",
  survey: (context) =>
    context.eventful.flatMap((job) =>
      [...(job.details ?? [])].flatMap(([index, { duplicate }]): Occurrence[] => {
        const row = duplicate && job.replies.get(index);
        if (!row || job.isRelayed) return [];
        const minion = context.facts.minionAt(row.minion);
        const citation = {
          provenance: duplicate.provenance,
          note: `${minion.id} returned ${jobName(job)} again${offset(duplicate.provenance, row, "the first time")}`,
        };
        const advise = (): Advice => ({
          title: `${minion.id} returned twice`,
          why: duplicate.differs
            ? "The outcomes differ, so two hosts or processes share this id and key."
            : "Two hosts or processes share this id and key, or a return was sent again.",
          evidence: [...cite(row, "its return"), citation],
          check: [
            {
              command: onMinion(minion, "network.ip_addrs"),
              note: "run it a few times: two hosts give different answers",
            },
            {
              minion: "pgrep -af salt-minion",
              windows: "Get-Process salt-minion",
              note: "is a second minion running?",
            },
          ],
          fix: [{ note: "stop the second process, or give the clone its own id and a new key" }],
        });
        return [
          {
            rule: duplicateReturn,
            subject: minion.id,
            minion: minion.id,
            job,
            confidence: duplicate.differs ? "high" : "medium",
            citation,
            advise,
          },
        ];
      }),
    ),
};
