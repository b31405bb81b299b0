import { masterLog } from "../../salt/reasons/steps.js";
import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";

export const pillarError: FailureRule = {
  code: "pillar-error",
  severity: "error",
  scope: "error",
  summary: "The master could not render the minion's pillar, so no state ran.",
  meaning:
    "The fault is in a pillar file or an external pillar, on the master. The minion is told only which file, since the error may hold secrets.",
  detection: "The state run returned `Pillar failed to render`, or retcode 5.",
  remedy: "Read the real error in the master's log, correct the pillar file, and refresh the minion's pillar.",
  advise: ({ failure: { message, sls }, minion }) => ({
    title: sls ? `pillar SLS ${sls} does not render on the master` : `pillar does not render on the master: ${message}`,
    why: "The fault is in the pillar, not in the states, and only the master's log has the details. No state runs while the pillar has errors.",
    check: [masterLog("the real error")],
    fix: [{ command: onMinion(minion, "saltutil.refresh_pillar"), note: "after correcting the pillar file" }],
  }),
};
