import { onMinion, slsArguments } from "../commands.js";
import type { FailureRule } from "../rule.js";

export const slsNotFound: FailureRule = {
  code: "sls-not-found",
  severity: "error",
  scope: "error",
  summary: "The file server has no such SLS in that saltenv.",
  meaning:
    "The name is mistyped, the file is in another saltenv than the minion uses, or the file server has not fetched it yet.",
  detection: "The state run returned `No matching sls found` or `Specified SLS … is not available`.",
  remedy:
    "List what the minion can see with `cp.list_states`. Correct the name, pass `saltenv=`, or update the file server.",
  advise({ failure: { message, sls }, minion }) {
    const [, saltenv] = slsArguments(sls) ?? [];
    const ownSaltenv = saltenv
      ? [{ command: onMinion(minion, "config.get", "saltenv"), note: "is it pinned to that saltenv?" }]
      : [];
    return {
      title: message,
      why: "No state ran. The name is mistyped, the file is in another saltenv, or the file server has not fetched it.",
      check: [
        {
          command: onMinion(minion, "cp.list_states", ...(saltenv ? [saltenv] : [])),
          note: "the SLS files that it can see",
        },
        ...ownSaltenv,
      ],
      fix: [
        {
          note: "use a name from that list: a.b stands for a/b.sls or a/b/init.sls under file_roots; if the file is in another saltenv, pass saltenv=",
        },
        { command: ["salt-run", "fileserver.update"], note: "if the file is new in git" },
      ],
    };
  },
};
