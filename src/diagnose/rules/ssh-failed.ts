import { frames, says, when } from "../../salt/reasons/clues.js";
import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";

const RAN_THERE = frames(/_salt\/salt-call:/, "Salt began to run on the host");

export const sshFailed: FailureRule = {
  code: "ssh-failed",
  severity: "error",
  scope: "error",
  summary: "salt-ssh could not run the job on the host.",
  meaning:
    "It could not connect or log in, or what it deploys there did not start. Such a host has no minion, so only `salt-ssh` reaches it.",
  detection:
    "The result is an object with `_error`, or with only `retcode`, `stderr` and `stdout`; or one of salt-ssh's own messages.",
  remedy: "`salt-ssh ID -r true` tests the login alone, and `-l trace` shows what ssh itself says.",
  advise: ({ failure: { message, exitCode }, minion }) => ({
    title: `salt-ssh could not run the job${exitCode ? ` (exit status ${exitCode})` : ""}: ${message}`,
    why: "The connection, the login, or the Python that salt-ssh starts on the host failed, so the job gave no result.",
    suspects: [
      {
        name: "login-fails",
        title: "ssh cannot connect or log in with what the roster gives",
        fault: "link",
        favouredBy: [when(() => exitCode === 255, "255 is ssh's own exit status")],
        ruledOutBy: [RAN_THERE],
        fix: [{ note: "correct the host, port, user or key in the roster" }],
      },
      {
        name: "python-unfit",
        title: "the host's Python cannot run the Salt that is copied there",
        fault: "host",
        favouredBy: [says(/\b(?:Syntax|Import|ModuleNotFound)Error\b/), RAN_THERE],
        check: { command: onMinion(minion, "-r", "python3 -V"), note: "the host's Python" },
        fix: [
          { note: "install a Python 3 that the master's release of Salt supports" },
          { command: onMinion(minion, "--wipe", "--regen-thin", "test.ping"), note: "copies Salt there afresh" },
        ],
      },
      {
        name: "shell-interferes",
        title: "the account's shell, a forced command or sudo gets in the way",
        fault: "host",
        check: { command: onMinion(minion, "-l", "trace", "test.ping"), note: "shows what ssh and the host say" },
        fix: [
          {
            note: "give the account a POSIX shell that prints nothing at login, and sudo with no password or terminal",
          },
        ],
      },
    ],
    check: [{ command: onMinion(minion, "-r", "true"), note: "tests the login alone, with no Python" }],
    fix: [],
  }),
};
