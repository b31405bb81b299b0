import { runsShell } from "../../salt/functions.js";
import { lookUp } from "../commands.js";
import type { FailureRule } from "../rule.js";
import { commandAdvice } from "../suspects/command.js";

export const nonzeroExit: FailureRule = {
  code: "nonzero-exit",
  severity: "error",
  scope: "error",
  summary: "The function, or the command that it ran, reported failure.",
  meaning:
    "For `cmd.run` the retcode is the shell's exit status. The finding shows the line of output that reads most like an error.",
  detection:
    "The retcode is not 0, or `success` is false, and no other cause fits. Or the function is one that tells of a failure only in its value, as `cmd.script`, `cp.get_file`, `http.query` and `service.restart` do. Any other that merely answers `false` has not failed.",
  remedy:
    "Read the whole output with `jobs.lookup_jid`. If that status is no error for your command, pass `success_retcodes`.",
  advise({ failure, job }) {
    const fun = failure.fun ?? job?.fun;
    const lead = `${fun ?? "the function"} ${failure.exitCode ? `exited with ${failure.exitCode}` : "failed"}`;
    const debug = "run the same function on the host with -l debug, which shows each command that it runs";
    return {
      title: `${lead}: ${failure.message}`,
      why: "",
      lead,
      check: lookUp(job, "the whole output"),
      ...(runsShell(fun) ? commandAdvice(failure) : { fix: [{ note: debug, gives: "debug-log" }] }),
    };
  },
};
