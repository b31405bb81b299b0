import { minionLog } from "../../salt/reasons/steps.js";
import { cite } from "../advice.js";
import { lookUp, onMinion } from "../commands.js";
import { jobLabel, offset } from "../phrases.js";
import type { SilenceRule } from "../rule.js";
import { isSureStart } from "../starts.js";
import { disruptions } from "../suspects/disruption.js";

export const minionRestarted: SilenceRule = {
  code: "minion-restarted",
  severity: "error",
  scope: "minion",
  recoversBy: "published-job",
  summary: "The minion started again in mid-job.",
  meaning:
    "Stopping the minion's service usually ends its jobs too, and the new process knows nothing of them. Often the job did it: by upgrading Salt, restarting `salt-minion`, or rebooting the host.",
  detection:
    "It was running the job, or had it in its queue, then its start event came, and it has not been seen running the job since. Confidence is medium if the only sign of work is a state run's request for pillar, or the input cannot tell the start from a reconnection.",
  remedy:
    "See how far the job got before you run it again. If the job restarts the minion, make that its last step, and run it in the background.",
  fits(silence) {
    const { worked, answers, detail, isQueued, published } = silence;
    if (isQueued && silence.startAfter(published)) return "medium";
    const start = worked && !detail.log?.["return-failed"] ? silence.startAfter(worked) : undefined;
    // A job that was already gone before the restart was not lost to it.
    if (!start || (answers.notRunning && answers.notRunning.at < start.at)) return undefined;
    return answers.lastRunning && isSureStart(silence.minion, start) ? "high" : "medium";
  },
  advise(silence) {
    const { minion, job, story, worked, published, answers, isQueued } = silence;
    const start = silence.startAfter(worked ?? published);
    return {
      title: `${minion.id} restarted while ${isQueued ? `${jobLabel(job)} waited in its queue` : `it ran ${jobLabel(job)}`}`,
      why: "The job ended with the old process, so its return will not come.",
      evidence: [
        ...story,
        ...cite(
          isQueued ? undefined : worked,
          answers.lastRunning ? "was running the job" : "asked for its pillar, as a state run does first",
        ),
        ...cite(start, `started again${start && job.hasStart ? offset(start, published, "the publish") : ""}`),
      ],
      alsoFits: ["return-lost"],
      suspects: disruptions(true),
      check: [
        { command: onMinion(minion, "saltutil.running"), note: "is the job still running? One can outlive a restart" },
        ...lookUp(job, "did a return come after all?"),
        minionLog("why it restarted"),
      ],
      fix: [
        {
          note: "see how far the job got before you run it again; if the job restarts the minion, do that last and in the background",
        },
      ],
    };
  },
};
