import { callOf } from "../salt/names/call.js";
import { CLEAR_OUT, leftInClearOut } from "../salt/names/history.js";
import { reasonByRule } from "../salt/reasons/match.js";
import { compareReleases } from "../salt/versions.js";
import type { RuleContext } from "./context.js";
import type { Occurrence } from "./rule.js";
import { missingIn } from "./rules/function-unavailable.js";

/**
 * Gives the reason `moved-to-extension` to a missing function whose module has left Salt, unless the host's release is
 * known to be older. An error's text alone cannot tell that. Its suspects are the same either way.
 */
export function withLeftModule({ releases }: RuleContext, occurrence: Occurrence): Occurrence {
  const { reason, failure, message, minion, job } = occurrence;
  const error = failure ?? message;
  const isState = reason?.name === "state-unavailable";
  if (!error || (!isState && (reason || error.cause !== "function-unavailable"))) return occurrence;
  const isOnMaster = job ? minion === undefined : message?.side === "master";
  const kind = isState ? "state" : isOnMaster ? "runner" : "execution";
  const { known, moduleName } = callOf(kind, (reason?.facts ?? missingIn(error, job?.fun)).function ?? "");
  const release = (isOnMaster ? releases.master : releases.ofMinion(minion, message?.host))?.text;
  const hasLeft =
    !error.words.includes("__virtual__") &&
    known !== undefined &&
    leftInClearOut(kind, moduleName) &&
    compareReleases(release ?? CLEAR_OUT, CLEAR_OUT) >= 0;
  return hasLeft
    ? { ...occurrence, reason: { ...(reason ?? reasonByRule("")), name: "moved-to-extension" } }
    : occurrence;
}
