import type { Step } from "../salt/reasons/steps.js";
import type { Advice } from "./advice.js";
import { lookUp, stillAtWork } from "./commands.js";
import { jobLabel, sentences } from "./phrases.js";
import type { Silence } from "./silence.js";

const MAY_BE_SLOW =
  "The only evidence is how long it has been silent. Until Salt asks whether it still runs the job, a slow minion looks the same as one that is down.";

export const WAIT_LONGER: Step = {
  note: "while the job still runs, wait, and do not start it again; --timeout tells saltscope how long a job may take",
};

/** What settles whether an overdue minion is slow, down, or has lost the job. */
export const askOverdue = ({ minion, job }: Silence): Step[] => [
  ...stillAtWork(
    minion,
    job,
    "a pid means that it is still at work, an empty answer that the job is gone, and no answer that it is down",
  ),
  ...lookUp(job, "has its return come since?"),
];

/** The advice for a cause that rests on elapsed time alone. Whatever the cause, the minion is to be asked first. */
export function asOverdue(advice: Advice, silence: Silence): Advice {
  return {
    ...advice,
    why: sentences(MAY_BE_SLOW, advice.why),
    check: [...askOverdue(silence), ...advice.check],
    fix: [WAIT_LONGER, ...advice.fix],
  };
}

export const overdueTitle = ({ minion, job }: Silence): string =>
  `${minion.id} has not returned ${jobLabel(job)}, and may be down or only slow`;
