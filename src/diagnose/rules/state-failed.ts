import { lookUp, onMinion, slsArguments } from "../commands.js";
import { count, jobLabel, someOf } from "../phrases.js";
import type { FailureRule } from "../rule.js";

export const stateFailed: FailureRule = {
  code: "state-failed",
  severity: "error",
  scope: "error",
  summary: "A state ran and failed.",
  meaning:
    "The finding names the state that failed by itself, with its real error, which for a command is in `changes.stderr`. States that failed only through requisites are counted under it. In an orchestration the state is a step.",
  detection:
    "A state has `result: false`, whatever the return's `success` and `retcode` say. A dry run's `result: null` is no failure.",
  remedy: "Mend what the error names. `state.sls_id` runs that one state with its requisites.",
  advise({ failure: { stateId, fun, sls, message, followers = 0, isUnseen }, job, minion }) {
    const check = lookUp(job, "the whole output");
    if (!minion) {
      const skipped = job.runner?.stepResults?.filter((step) => step.status === "skipped").map((step) => step.id) ?? [];
      return {
        title: `${jobLabel(job)} broke at step '${stateId ?? "?"}': ${message}`,
        why:
          skipped.length > 0
            ? `${count(skipped.length, "later step")} never ran: ${someOf(skipped, 5)}.`
            : "No other step depended on it.",
        check,
        fix: [{ note: "mend the step's own failure, then run the orchestration again" }],
      };
    }
    const args = slsArguments(sls ?? job.sls);
    const canRerun = args && stateId && /^\w[^=…*]*$/.test(stateId);
    return {
      title: isUnseen
        ? `a state failed: ${message}`
        : `state '${stateId}' (${[fun, sls].filter(Boolean).join(" in ")}) failed: ${message}`,
      why: followers > 0 ? `${count(followers, "more state")} failed only because this one did.` : "",
      check,
      fix: [
        canRerun
          ? {
              command: onMinion(minion, "state.sls_id", stateId, ...args, "test=True"),
              note: "after mending the cause, tries just this state; drop test=True to apply it",
            }
          : { note: "mend what the error names, then run the job again" },
      ],
    };
  },
};
