import { CUT_TRACEBACK } from "../../salt/errors/parse.js";
import type { Failure } from "../../salt/errors/parsed-error.js";
import { runsShell } from "../../salt/functions.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Job } from "../../store/job.js";
import type { Minion } from "../../store/minion.js";
import { lookUp, onMinion, slsArguments } from "../commands.js";
import { count, jobLabel, sentences, someOf } from "../phrases.js";
import type { FailureAdvice, FailureRule } from "../rule.js";
import { commandAdvice } from "../suspects/command.js";
import { STATE_SUSPECTS, STEP_SUSPECTS } from "../suspects/state.js";
import { tracebackSuspects } from "../suspects/traceback.js";

export const stateFailed: FailureRule = {
  code: "state-failed",
  severity: "error",
  scope: "error",
  summary: "A state ran and failed.",
  meaning:
    "The finding names the state that failed by itself, with its real error, which for a command is in `changes.stderr`. States that failed only through requisites are counted under it. In an orchestration the state is a step.",
  detection:
    "A state has `result: false`, whatever the return's `success` and `retcode` say. A dry run's `result: null` is no failure.",
  remedy:
    "Follow the reason. Without one, `salt-call -l debug` on the host shows each command that the state runs. `state.sls_id` runs that one state with its requisites.",
  advise({ failure, job, minion }) {
    if (!minion) return stepAdvice(failure, job);
    const { stateId, fun, sls, message, detail, followers = 0, awaits } = failure;
    const check = lookUp(job, "the whole output");
    if (awaits) return unseenRootAdvice(failure, awaits, minion);
    if (failure.isUnseen || stateId === undefined) {
      return {
        title: `a state failed: ${message}`,
        why: "Only that state's own block, with Result: False, says which it was and why.",
        check: [
          ...check,
          {
            command: onMinion(
              minion,
              "--state-output=mixed",
              "state.apply",
              ...(slsArguments(job?.sls) ?? []),
              "test=True",
            ),
            note: "a dry run, which prints in full only what fails",
          },
        ],
        fix: [{ note: "send that block, from ID: to Changes:" }],
      };
    }
    const args = slsArguments(sls ?? job?.sls);
    const id = /^\w[^=…*]*$/.test(stateId) ? stateId : undefined;
    const rerun = args && id ? ["state.sls_id", id, ...args] : undefined;
    const lead = `state '${stateId}' (${[fun, sls].filter(Boolean).join(" in ")}) failed`;
    const doc =
      /^\w+\.\w+$/.test(fun ?? "") && !runsShell(fun)
        ? [{ command: onMinion(minion, "sys.state_doc", fun as string), note: "its arguments, and what it needs" }]
        : [];
    return {
      title: `${lead}: ${message}${detail ? ` ${detail}` : ""}`,
      lead,
      why: message.startsWith(CUT_TRACEBACK) ? "The error is the traceback's last line, which the input lacks." : "",
      check: [...check, ...doc],
      ...(runsShell(fun) ? commandAdvice(failure) : moduleAdvice(failure)),
      remarks: followers > 0 ? `${count(followers, "more state")} failed only because this one did.` : undefined,
      afterwards: rerun && [
        {
          command: onMinion(minion, ...rerun, "test=True"),
          note: "afterwards, tries just this state; drop test=True to apply it",
        },
      ],
    };
  },
};

function moduleAdvice(failure: Failure): Pick<FailureAdvice, "suspects" | "facts" | "fix"> {
  const { suspects = [], facts } = tracebackSuspects(failure);
  const debug: Step = {
    host: "salt-call -l debug state.sls_id {id} {sls} saltenv={saltenv}",
    gives: "debug-log",
    note: "runs just this state, and shows each command and error behind it",
  };
  return { suspects: [...STATE_SUSPECTS, ...suspects], facts, fix: [debug] };
}

function stepAdvice({ stateId, message, detail }: Failure, job: Job | undefined): FailureAdvice {
  const steps = job?.runner?.stepResults ?? [];
  const skipped = steps.filter((step) => step.status === "skipped").map((step) => step.id);
  const lead = `${job ? jobLabel(job) : "an orchestration"} broke at step '${stateId ?? "?"}'`;
  // A batched step has no jid of its own.
  const hasMinions =
    message.includes("failed on minions") || steps.some((step) => step.id === stateId && step.childJid !== undefined);
  return {
    title: `${lead}: ${message}${detail ? ` ${detail}` : ""}`,
    lead,
    suspects: STEP_SUSPECTS,
    why: hasMinions
      ? "The step failed because of its minions, so the cause lies with them. A minion that the step's output shows only as False did not return."
      : "",
    check: lookUp(job, "the whole output"),
    fix: [
      {
        note: hasMinions
          ? "deal with the findings about those minions, then run the orchestration again"
          : "run the step's own job or runner by hand with -l debug, which shows its whole result",
      },
    ],
    remarks:
      skipped.length > 0 ? `${count(skipped.length, "later step")} never ran: ${someOf(skipped, 5)}.` : undefined,
  };
}

/** A paste may hold only the states that were skipped, and not the one that failed. */
function unseenRootAdvice({ stateId, followers = 0 }: Failure, requisite: string, minion: Minion): FailureAdvice {
  // Both an SLS and an ID may hold dots, so only a single dot surely divides them.
  const [, sls, id] = /^(\w[\w-]*)\.(\w[\w-]*)$/.exec(requisite) ?? [];
  return {
    title: `state '${stateId}' was skipped, because its requisite ${requisite} failed`,
    why: sentences(
      "The real error is in that state's block, which is not in the input.",
      followers > 0 ? `The same goes for ${count(followers, "more state")}.` : undefined,
    ),
    check: [
      {
        command: onMinion(minion, "state.sls_id", id ?? "ID", sls ?? "SLS", "test=True"),
        note: id ? "tries just that state" : `take SLS and ID from ${requisite}, which has the form SLS.ID`,
      },
    ],
    fix: [
      {
        note: "look further up in the output for the first Result: False whose comment names no requisite, and send that block",
      },
    ],
  };
}
