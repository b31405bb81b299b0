import { formatDuration, SECOND } from "../../salt/time.js";
import type { Advice } from "../advice.js";
import { lookUp } from "../commands.js";
import type { Occurrence, SurveyRule } from "../rule.js";

/** A minion that is up answers a probe well within this time. */
const PROMPTLY = 2 * SECOND;

export const unansweredProbe: SurveyRule = {
  code: "unanswered-probe",
  severity: "info",
  scope: "minion",
  summary: "A minion has not answered a `find_job` about a job that is not in the input.",
  meaning:
    "Some `salt` command was still waiting for this minion, in a job that began before the capture. The capture ends too soon after the probe to call the minion silent in that job.",
  detection:
    "The job's publish is not in the input, and the minion has left a probe about it unanswered for 2 s, but not yet for `gather_job_timeout`.",
  remedy: "Look the job up. If the minion is silent in other jobs too, the cause is most likely the same.",
  survey: (context) =>
    context.eventful.flatMap((job) =>
      (job.hasStart ? [] : context.probingOf(job).rounds.slice(-1)).flatMap(({ start, replies }) => {
        const waited = context.facts.listenedSince(start);
        const rows =
          waited >= PROMPTLY && waited < context.probingOf(job).timeout
            ? replies.rows((reply) => reply === "none")
            : [];
        return rows.flatMap(({ minion: index }): Occurrence[] => {
          const { id } = context.facts.minionAt(index);
          const time = formatDuration(waited / SECOND);
          const citation = {
            provenance: start,
            note: `find_job asked ${id} about job ${job.jid}; no answer came in ${time}`,
          };
          const advise = (): Advice => ({
            title: `${id} has not answered a find_job about job ${job.jid}, which is not in the input`,
            why: "Salt sends find_job to the minions that have not returned, so a command was still waiting for it in that job.",
            evidence: [citation],
            check: lookUp(job, "what that job was, and who returned"),
            fix: [],
          });
          return job.hasReturned(index)
            ? []
            : [{ rule: unansweredProbe, subject: id, minion: id, job, confidence: "high", citation, advise }];
        });
      }),
    ),
};
