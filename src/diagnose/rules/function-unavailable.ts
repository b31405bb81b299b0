import type { ParsedError } from "../../salt/errors/parsed-error.js";
import { missingFunction } from "../../salt/reasons/missing-function.js";
import type { Facts } from "../../salt/reasons/scene.js";
import { listFunctions } from "../../salt/reasons/wrong-function.js";
import type { FailureRule } from "../rule.js";

const SUSPECTS = { execution: missingFunction("execution"), runner: missingFunction("runner") };
const NAMED = /^\s*(?:Function |Module )?['"]?(?<name>[\w.-]{1,200})['"]? (?<isModule>__virtual__)?/;

/** The function and the module that are missing. Where Salt names only the module, the call gives the function. */
export function missingIn({ message, fun }: ParsedError, called: string | undefined): Facts {
  const { name, isModule } = NAMED.exec(message)?.groups ?? {};
  const own = (fun ?? called)?.replace(/^(?:runner|wheel)\./, "");
  const isOnlyModule = isModule !== undefined || message.startsWith("Module ");
  const whole = name && !isOnlyModule ? name : !name || own?.startsWith(`${name}.`) ? own : undefined;
  return { function: whole, module: (whole ?? name)?.split(".")[0] };
}

export const functionUnavailable: FailureRule = {
  code: "function-unavailable",
  severity: "error",
  scope: "error",
  summary: "The minion has no such function.",
  meaning:
    "The name is wrong, its module did not load or is not synced, or this release of Salt does not have it. The names of Salt's releases tell these apart.",
  detection: "The return says `'…' is not available` or `__virtual__ returned False`.",
  remedy:
    "List the module's functions with `sys.list_functions`. Install what it needs, or sync custom modules with `saltutil.sync_modules`.",
  advise({ failure, job, minion }) {
    const use = minion ? "execution" : "runner";
    return {
      title: failure.message,
      symptom: failure.message.replace(/\.$/, ""),
      why: "The name is mistyped, or its module did not load or is not installed there.",
      facts: missingIn(failure, job?.fun),
      suspects: SUSPECTS[use],
      check: [listFunctions(use)],
      fix: [],
    };
  },
};
