import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";

export const functionUnavailable: FailureRule = {
  code: "function-unavailable",
  severity: "error",
  scope: "error",
  summary: "The minion has no such function.",
  meaning:
    "The name is mistyped, the module did not load for want of a library or program, a custom module is not synced, or this release has moved the module to a Salt extension.",
  detection: "The return says `'…' is not available` or `__virtual__ returned False`.",
  remedy:
    "List the module's functions with `sys.list_functions`. Install what it needs, or sync custom modules with `saltutil.sync_modules`.",
  advise({ failure, job, minion }) {
    const module = /^(?:runner\.|wheel\.)?(\w+)\./.exec(failure.fun ?? job?.fun ?? "")?.[1];
    return {
      title: failure.message,
      why: "The name is mistyped, or its module did not load or is not installed there.",
      check: [
        minion
          ? {
              command: onMinion(minion, "sys.list_functions", ...(module ? [module] : [])),
              note: "the functions that this module has on the minion",
            }
          : { command: ["salt-run", "-d"], note: "lists the runners" },
      ],
      fix: [
        { note: "if the module has other functions, use the name as it is listed there" },
        {
          command: ["salt-call", "--local", "-l", "debug", "sys.doc", module ?? "MODULE"],
          note: "on the host, if the module has no functions at all: says why the module did not load; salt-pip installs a missing library",
        },
        ...(minion ? [{ command: onMinion(minion, "saltutil.sync_modules"), note: "if it is a custom module" }] : []),
      ],
    };
  },
};
