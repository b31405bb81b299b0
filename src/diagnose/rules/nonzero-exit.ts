import { runsShell } from "../../salt/functions.js";
import { lookUp } from "../commands.js";
import type { FailureRule } from "../rule.js";

export const nonzeroExit: FailureRule = {
  code: "nonzero-exit",
  severity: "error",
  scope: "error",
  summary: "The function, or the command that it ran, reported failure.",
  meaning:
    "For `cmd.run` the retcode is the shell's exit status. The finding shows the line of output that reads most like an error.",
  detection:
    "The retcode is not 0, or `success` is false, and no other cause fits. A function that merely answers `false` has not failed, unless it starts or stops a service. On Windows, `pkg.install` and `pkg.remove` have failed if they give a package that status.",
  remedy:
    "Read the whole output with `jobs.lookup_jid`. If that status is no error for your command, pass `success_retcodes`.",
  advise: ({ failure, job }) => ({
    title: `${failure.fun ?? job?.fun ?? "the function"} ${failure.exitCode ? `exited with ${failure.exitCode}` : "failed"}: ${failure.message}`,
    why: "",
    lead: `${failure.fun ?? job?.fun ?? "the function"} ${failure.exitCode ? `exited with ${failure.exitCode}` : "failed"}`,
    check: lookUp(job, "the whole output"),
    fix: runsShell(failure.fun ?? job?.fun)
      ? [
          {
            note: "run the command on the host as the minion's user: Salt gives it no login shell, so PATH and other variables may differ",
          },
          ...(failure.exitCode
            ? [{ note: `if that status is no error for this command, pass success_retcodes=[${failure.exitCode}]` }]
            : []),
        ]
      : [{ note: "run the same function on the host with salt-call -l debug, which shows each command that it runs" }],
  }),
};
