import { runsStates } from "../../salt/functions.js";
import { minionLog } from "../../salt/reasons/steps.js";
import { cite } from "../advice.js";
import { lookUp, onMinion } from "../commands.js";
import { jobLabel } from "../phrases.js";
import { rerunOf } from "../reruns.js";
import type { SilenceRule } from "../rule.js";
import { disruptions } from "../suspects/disruption.js";
import { answerBeyondCache } from "./stale-cache.js";

export const returnLost: SilenceRule = {
  code: "return-lost",
  severity: "error",
  scope: "minion",
  recoversBy: "published-job",
  summary: "The minion is up and no longer runs the job, yet no return came.",
  meaning:
    "The job's process died, as under the out-of-memory killer, or the return could not be delivered to a busy master. If the minion was never seen running the job, the publish may not have reached it. The work may or may not have been done.",
  detection:
    "It told `find_job` that it is not running the job, though it was seen running it, the target names it, or it has answered that target before. Or it began a state run, and a later one has worked. Or its own log says that sending the return failed.",
  remedy:
    "Look in the minion's log and the kernel's around that time. If returns time out, raise the master's `worker_threads`. With `cache_jobs: True` a minion keeps the returns that it could not send.",
  // A state run that died half way is not made good by an answer to a ping.
  recoveryOf: ({ job, answers, detail }) =>
    answers.lastRunning && runsStates(job.fun) && !detail.log?.["return-failed"]
      ? { by: "rerun", ...rerunOf(job) }
      : undefined,
  isUnexplained: () => true,
  fits(silence) {
    const { answers, detail } = silence;
    if (detail.log?.["return-failed"]) return "high";
    if (!answers.notRunning)
      return silence.reason?.isJobGone && (silence.worked || silence.isQueued) ? "medium" : undefined;
    if (answers.lastRunning) return "high";
    if (silence.worked || silence.matchesByName) return "medium";
    return silence.answeredTargetBefore && !answerBeyondCache(silence) ? "low" : undefined;
  },
  advise({ minion, job, story, worked, answers, detail, answeredTargetBefore, matchesByName }) {
    const couldNotSend = detail.log?.["return-failed"] !== undefined;
    const cached =
      job.jid && /^\d/.test(job.jid)
        ? [
            {
              command: onMinion(minion, "saltutil.find_cached_job", job.jid),
              note: "shows the lost return, if the minion has cache_jobs: True",
            },
          ]
        : [];
    return {
      title: couldNotSend
        ? `${minion.id} ran ${jobLabel(job)} but could not send its return`
        : `${minion.id} is up, but its return for ${jobLabel(job)} never came`,
      why: couldNotSend
        ? "The master did not acknowledge the return in time, so the work was done but is not on record."
        : worked
          ? "The job's process died, as when memory runs out, or its return was not delivered. The work may be partly done."
          : "The publish did not reach it, the job died at once, or its return was not delivered.",
      evidence: [
        ...story,
        ...cite(worked, "was running the job"),
        ...cite(couldNotSend ? answers.notRunning : undefined, "told find_job that it is not running the job"),
        ...cite(worked ? undefined : answeredTargetBefore, "answered the same target earlier"),
      ],
      suspects: disruptions(),
      alsoFits: worked || matchesByName ? [] : ["stale-cache"],
      check: [
        ...cached,
        minionLog(
          couldNotSend
            ? "look for requests to the master that timed out"
            : "look for a crash or a failed return, and in dmesg for a lack of memory",
        ),
        ...lookUp(job, "did it arrive late?"),
      ],
      fix: [
        {
          note: couldNotSend
            ? "check the path to the master's port 4506 and the master's load; raise worker_threads if it is busy"
            : "find out whether the work was done before you run the job again",
        },
      ],
    };
  },
};
