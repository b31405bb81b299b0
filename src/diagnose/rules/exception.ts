import { lookUp, onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";
import { tracebackSuspects } from "../suspects/traceback.js";

export const exception: FailureRule = {
  code: "exception",
  severity: "error",
  scope: "error",
  summary: "The function raised an error.",
  meaning:
    "It was called with arguments that it does not take, or met something that it could not handle. The finding shows the traceback's last line.",
  detection:
    "The return begins `The minion function caused an exception`, `ERROR:`, `ERROR executing`, `Passed invalid arguments` or `Exception occurred in runner`.",
  remedy: "Read the traceback with `jobs.lookup_jid`, and compare the call with `sys.doc`.",
  advise({ failure, job, minion }) {
    const fun = failure.fun ?? job?.fun;
    const doc =
      minion && fun && /^\w+\.\w+$/.test(fun)
        ? [{ command: onMinion(minion, "sys.doc", fun), note: "the arguments that it takes" }]
        : [];
    return {
      title: `${fun ?? "the function"} raised an error: ${failure.message}`,
      ...tracebackSuspects(failure),
      why: "The function met something that it could not handle. The last frames of its traceback name the module at fault.",
      check: [
        ...lookUp(job, "the whole traceback"),
        ...doc,
        {
          host: "salt-call --local --versions-report",
          gives: "release",
          note: "the releases of Salt and its libraries",
        },
      ],
      fix: [
        {
          note: minion
            ? "run the same function on the host with -l debug, which shows each command and request that it makes"
            : "run it again with -l debug, which shows each step that it takes",
          gives: "debug-log",
        },
      ],
    };
  },
};
