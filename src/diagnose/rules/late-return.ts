import { minionLog } from "../../salt/reasons/steps.js";
import { formatDuration, PROBE_TIMEOUT, SECOND } from "../../salt/time.js";
import type { Job } from "../../store/job.js";
import type { Row } from "../../store/reply-table.js";
import { type Advice, cite } from "../advice.js";
import { lookUp } from "../commands.js";
import { jobLabel, jobName, offset } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

/** The returns that came after that time, or from a minion that printed output gave up on. */
function returnsAfterGivingUp(job: Job, at: number | undefined): Row[] {
  if (at === undefined && !job.details) return [];
  const printed = [...(job.details ?? [])].flatMap(([minion, { gaveUp }]) => (gaveUp ? minion : []));
  const late =
    at !== undefined && (job.lastReturn?.at ?? 0) > at
      ? job.replies.rows((reply) => reply !== "none").filter((row) => row.at > at)
      : [];
  const minions = new Set([
    ...printed.filter((minion) => job.hasReturned(minion)),
    ...late.map(({ minion }) => minion),
  ]);
  return [...minions].map((minion) => job.replies.get(minion) as Row);
}

export const lateReturn: SurveyRule = {
  code: "late-return",
  severity: "warning",
  scope: "minion",
  summary: "The minion returned later than Salt waits.",
  meaning:
    'Unless its timeouts were longer than the input shows, the `salt` command printed "Minion did not return". The job ran, and its result is in the job cache. The minion was too busy, or its link too slow, to answer `find_job` in time.',
  detection:
    "The return came more than `gather_job_timeout` after a round of probes in which no minion was running the job, or printed output gives up on a minion whose return the input also holds.",
  remedy:
    "Do not run the job again: read its result with `jobs.lookup_jid`. Raise `-t`, or the master's `timeout` and `gather_job_timeout`, for slow minions.",
  survey: (context) =>
    context.eventful.flatMap((job) => {
      const { gaveUp, timeout } = context.probingOf(job);
      const isRaised = timeout > PROBE_TIMEOUT;
      return returnsAfterGivingUp(job, gaveUp?.at).flatMap((row): Occurrence[] => {
        const printed = job.details?.get(row.minion)?.gaveUp;
        const wasAsked =
          gaveUp?.probe.replies.has(row.minion) && row.timing === gaveUp.probe.start.timing && row.timing !== "guess";
        if (!(printed || (gaveUp && wasAsked && row.at > gaveUp.at))) return [];
        const minion = context.facts.minionAt(row.minion);
        const delay = job.hasStart ? offset(row, job.startFor(row.minion), "the publish") : "";
        const citation = { provenance: row, note: `${minion.id} returned ${jobName(job)}${delay}` };
        const advise = (): Advice => ({
          title: `${minion.id} returned ${jobLabel(job)}${printed ? ", though Salt had given up on it" : ` later than Salt waits${isRaised ? "" : " by default"}`}`,
          why:
            row.timing === "guess"
              ? "The job did run. The input does not show whether the return was late or the command missed it."
              : printed
                ? 'The command said "Minion did not return", but the job did run.'
                : "The job did run. Unless its timeouts were longer than the input shows, the command had given up by then.",
          evidence: [
            ...cite(
              printed?.provenance ?? gaveUp?.probe.start,
              printed
                ? "Salt gave up on it"
                : `Salt's last find_job, after which it waits ${isRaised ? formatDuration(timeout / SECOND) : "10s by default"}`,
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
            confidence: row.timing === "guess" || !printed ? "medium" : "high",
            citation,
            advise,
          },
        ];
      });
    }),
};
