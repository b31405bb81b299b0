import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";

export const conflictingIds: FailureRule = {
  code: "conflicting-ids",
  severity: "error",
  scope: "error",
  summary: "Two SLS files define one state ID, so no state ran.",
  meaning:
    "IDs must be unique across a whole run. A highstate with no `saltenv` merges the top files of every environment, so one SLS that exists in two of them conflicts with itself.",
  detection:
    "The state run returned `Detected conflicting IDs`. An ID that is repeated within one file is a `render-error`.",
  remedy:
    "For one SLS in two environments, pass `saltenv=`, set `saltenv` on the minion, or set `state_top_saltenv` so that only one top file counts. Otherwise rename one ID, or use `extend`.",
  advise({ failure: { message, definedIn = [] }, minion }) {
    const [[firstEnv, firstName] = [], [secondEnv, secondName] = []] = definedIn.map((sls) => sls.split(":"));
    const check = [
      { command: onMinion(minion, "state.show_top"), note: "which SLS files it gets, from which saltenvs" },
    ];
    const [firstFile, secondFile] = [firstName, secondName].map((name) =>
      name?.replaceAll("/", ".").replace(/\.init$/, ""),
    );
    if (firstName !== secondName && firstFile === secondFile) {
      return {
        title: `${message}, because one file is included under two names`,
        why: `No state ran. Salt takes ${firstName} and ${secondName} for two SLS files, and loads the same one twice.`,
        check,
        fix: [{ note: `write ${firstFile} in the top file and in every include` }],
      };
    }
    if (!firstName || firstName !== secondName || firstEnv === secondEnv) {
      return {
        title: message,
        why: "No state ran. An ID may stand only once in a run.",
        check,
        fix: [
          {
            note: "rename one of the two, and keep what it manages with - name:; if both are the same state, keep one and include its SLS",
          },
        ],
      };
    }
    return {
      title: message,
      why: `No state ran. This is one SLS, ${firstName}, in two saltenvs: with no saltenv given, a highstate merges the top files of ${firstEnv} and ${secondEnv}.`,
      check,
      fix: [
        {
          command: onMinion(minion, "state.highstate", `saltenv=${firstEnv}`, "test=True"),
          note: "one saltenv for this run; drop test=True to apply it",
        },
        { note: `to fix it for good: set state_top_saltenv: ${firstEnv} on the master, or saltenv on the minion` },
      ],
    };
  },
};
