import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";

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
    check: [
      { command: onMinion(minion, "-r", "true"), note: "tests the login alone, with no Python" },
      { command: onMinion(minion, "-l", "trace", "test.ping"), note: "shows what ssh and the host say" },
    ],
    fix: [
      { note: "if the login fails, correct the host, port, user or key in the roster" },
      {
        command: onMinion(minion, "--wipe", "--regen-thin", "test.ping"),
        note: "if the login works and only Salt fails: copies Salt there afresh",
      },
    ],
  }),
};
