import { cite } from "../advice.js";
import { onMinion } from "../commands.js";
import { jobName } from "../phrases.js";
import type { FailureRule } from "../rule.js";
import { LOCK_SUSPECTS } from "../suspects/state.js";

export const stateLocked: FailureRule = {
  code: "state-locked",
  severity: "error",
  scope: "error",
  summary: "Another state run was in progress, so this one did not start.",
  meaning: "A minion runs one state job at a time. The other is often a scheduled highstate, or a run that hangs.",
  detection: 'The state run returned `The function "…" is running as PID …`, which names the jid that holds the lock.',
  remedy:
    "Run the job again with `queue=True`, so that it waits its turn. If the other run hangs, end it with `saltutil.term_job`.",
  advise({ failure: { lockedBy }, minion, context }) {
    const holder = lockedBy === undefined ? undefined : context.facts.jobs.get(lockedBy);
    const hasEnded = minion !== undefined && holder?.hasReturned(minion.index) === true;
    const end =
      lockedBy && /^\d+(_\d+)?$/.test(lockedBy) && !hasEnded
        ? [{ command: onMinion(minion, "saltutil.term_job", lockedBy), note: "only if that run hangs" }]
        : [];
    return {
      lead: "a state run was refused",
      title: `a state run was refused while ${holder ? jobName(holder) : lockedBy === "req" ? "a run that the minion started itself" : lockedBy ? `job ${lockedBy}` : "another"} held the lock`,
      why: `No state ran. ${hasEnded ? "The other run has ended since." : "A minion runs one state job at a time."}`,
      suspects: hasEnded ? [] : LOCK_SUSPECTS,
      evidence: cite(holder?.start, "the job that held the lock"),
      check: [{ command: onMinion(minion, "saltutil.running"), note: "is the other run still going?" }],
      fix: [{ note: "run the job again, with queue=True so that it waits its turn" }, ...end],
    };
  },
};
