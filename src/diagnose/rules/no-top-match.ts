import type { Suspect } from "../../salt/reasons/reason.js";
import type { FailureRule } from "../rule.js";
import { FETCH_TOP, TOP_SUSPECTS } from "../suspects/file-server.js";
import { oddDefinitions } from "./suspicious-target.js";

export const noTopMatch: FailureRule = {
  code: "no-top-match",
  severity: "error",
  scope: "error",
  summary: "The top file gives this minion no states.",
  meaning: "A highstate found no entry in `top.sls` that matches the minion, or no top file in its saltenv.",
  detection:
    "The run's only state is the failed `no.None`, with `No Top file or … matches found` or `No states found for this minion`.",
  remedy:
    "Compare the top file's targets with the minion's id and grains. If an entry is a nodegroup, check its definition: a list takes no wildcards.",
  advise({ context }) {
    const odd = oddDefinitions(context).slice(0, 1);
    const oddTargets = odd.map(({ advise, citation }): Suspect => {
      const { title, why, check, fix } = advise();
      const sign = { note: citation.note, place: citation.provenance.place };
      return { name: "target-odd", title, why, fault: "states", favouredBy: [() => [sign]], check, fix };
    });
    return {
      title: "the highstate found no top file, or no entry in it for this minion",
      symptom: "the highstate has no states for this minion",
      why: "With no SLS named, Salt runs what top.sls gives the minion.",
      remarks: "No state ran.",
      alsoFits: odd.map(({ rule }) => rule.code),
      suspects: [...oddTargets, ...TOP_SUSPECTS],
      check: [FETCH_TOP],
      fix: [],
    };
  },
};
