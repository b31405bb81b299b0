import { setupIs } from "../../salt/reasons/clues.js";
import { masterLog, refreshPillar } from "../../salt/reasons/steps.js";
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
  advise: ({ failure: { message, sls } }) => ({
    title: sls ? `pillar SLS ${sls} does not render` : `the pillar does not render: ${message}`,
    why: "The fault is in the pillar, not in the states, and only the log of the machine that renders it has the details. No state runs while the pillar has errors.",
    suspects: [
      {
        name: "pillar-template",
        title: "its Jinja reads a grain, a file or another pillar key that is not there at that time",
        fault: "pillar",
        fix: [
          {
            note: "give the lookup a default; one pillar file cannot read another's keys, so share them with import_yaml",
          },
        ],
      },
      {
        name: "pillar-yaml",
        title: "it is not valid YAML once Jinja has run",
        fault: "pillar",
        fix: [{ note: "mend the indentation, and quote values that hold a colon or begin with a sign such as * or %" }],
      },
      {
        name: "pillar-source",
        title: "a renderer or an external pillar fails, such as gpg, vault or git",
        fault: "master",
        fix: [{ note: "give the user that renders the pillar the keys and libraries that it needs" }],
      },
    ],
    check: [
      masterLog("the real error"),
      { host: "salt-call -l debug pillar.ls", only: setupIs("masterless"), note: "prints the real error" },
    ],
    fix: [refreshPillar("after correcting the pillar")],
  }),
};
