import { lookUp, minionLog } from "../commands.js";
import { jobLabel, jobName, offset } from "../phrases.js";
import { type Advice, cite, type Strike, type SurveyRule } from "../rule.js";

export const lateReturn: SurveyRule = {
  code: "late-return",
  severity: "warning",
  summary: "The minion returned after Salt had given up on it.",
  meaning:
    'The `salt` command printed "Minion did not return", but the job ran and its result is in the job cache. The minion was too busy, or its link too slow, to answer `find_job` in time.',
  detection:
    "The return came more than 10 s after a round of probes in which no minion was running the job, or printed output gives up on a minion whose return the input also holds.",
  remedy:
    "Do not run the job again: read its result with `jobs.lookup_jid`. Raise `-t`, or the master's `timeout` and `gather_job_timeout`, for slow minions.",
  survey: (inquiry) =>
    inquiry.jobs.flatMap((job) => {
      const { gaveUp } = inquiry.probingOf(job);
      return inquiry.notableEntries(job).flatMap((entry): Strike[] => {
        const printed = job.details?.get(entry.minion)?.gaveUp;
        const wasAsked =
          gaveUp?.probe.ledger.has(entry.minion) &&
          entry.timing === gaveUp.probe.start.timing &&
          entry.timing !== "guess";
        if (entry.reply === "none" || !(printed || (gaveUp && wasAsked && entry.at > gaveUp.at))) return [];
        const minion = inquiry.facts.minionAt(entry.minion);
        const delay = job.hasStart ? offset(entry, job.startFor(entry.minion), "the publish") : "";
        const citation = { mark: entry, note: `${minion.id} returned ${jobName(job)}${delay}` };
        const advise = (): Advice => ({
          title: `${minion.id} returned ${jobLabel(job)}, though Salt had given up on it`,
          why:
            entry.timing === "guess"
              ? "The job did run. The input does not show whether the return was late or the command missed it."
              : 'The command said "Minion did not return", but the job did run.',
          evidence: [
            ...cite(
              printed?.mark ?? gaveUp?.probe.start,
              printed ? "Salt gave up on it" : "Salt's last find_job, after which it waited 10s",
            ),
            citation,
          ],
          check: [...lookUp(job, "the result"), minionLog("what held it up")],
          fix: [
            {
              note: "do not run the job again; for slow minions raise -t, or timeout and gather_job_timeout on the master",
            },
          ],
        });
        return [
          {
            rule: lateReturn,
            subject: minion.id,
            minion: minion.id,
            job,
            confidence: entry.timing === "guess" ? "medium" : "high",
            citation,
            advise,
          },
        ];
      });
    }),
};
