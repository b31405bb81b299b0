import { onMinion } from "../commands.js";
import type { FailureRule } from "../rule.js";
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
  advise({ minion, context }) {
    const odd = oddDefinitions(context)[0];
    const suspect = odd?.advise();
    return {
      title: "the top file gives no states: none of its entries matches",
      why: suspect
        ? `No state ran, most likely because ${suspect.title}. ${suspect.why}`
        : "No state ran. No entry of top.sls matches, or there is no top file in this saltenv.",
      evidence: odd ? [odd.citation] : [],
      alsoFits: suspect ? ["suspicious-target"] : [],
      check: [
        { command: onMinion(minion, "state.show_top"), note: "what the top file gives it" },
        ...(suspect?.check ?? []),
      ],
      fix: suspect?.fix ?? [{ note: "add an entry that matches it to top.sls, or correct the one that should" }],
    };
  },
};
