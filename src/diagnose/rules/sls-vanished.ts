import { groupBy } from "../../salt/values.js";
import type { HighstateRun, HighstateSpan } from "../../store/highstates.js";
import type { Minion } from "../../store/minion.js";
import type { Advice } from "../advice.js";
import { onMinion } from "../commands.js";
import type { RuleContext } from "../context.js";
import { someOf } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

/** `app` and `app.init` are one file. */
const namesIn = ({ slsList }: HighstateSpan): string[] => slsList.split(",").map((name) => name.replace(/\.init$/, ""));

/** `spans` are those of one minion with the same keywords. */
function vanishedFrom({ facts }: RuleContext, minion: Minion, spans: HighstateSpan[]): Occurrence[] {
  const latestFirst = spans.toSorted((a, b) => b.last.at - a.last.at);
  const seen = new Set<string>();
  return latestFirst.flatMap((span, index): Occurrence[] => {
    const gone = namesIn(span).filter((name) => !seen.has(name));
    for (const name of gone) seen.add(name);
    const later = latestFirst.slice(0, index).flatMap(({ first, last }) => (first.at > span.last.at ? first : last));
    const [without] = later.sort((a, b) => a.at - b.at);
    if (!without || gone.length === 0) return [];
    const names = someOf(gone);
    const citing = ({ at, timing, place }: HighstateRun, note: string): Occurrence["citation"] => ({
      provenance: { at, timing, place },
      note: `${minion.id}'s highstate ${note}`,
    });
    const citation = citing(without, `went well, with no state of ${names}`);
    const advise = (): Advice => ({
      title: `the highstate no longer applies ${names}`,
      why: "Every state that ran succeeded, so Salt reports nothing. The top file no longer gives it to the minion, an include is gone, or its Jinja leaves every state out.",
      evidence: [citation, citing(span.last, `still ran ${names}`)],
      check: [{ command: onMinion(minion, "state.show_top"), note: "what the top file gives it now" }],
      fix: [{ note: "unless you took it out on purpose, correct the target in the top file, or the include" }],
    });
    const job = facts.jobBySerial(without.job);
    return [
      { rule: slsVanished, subject: gone.join(), minion: minion.id, job, confidence: "medium", citation, advise },
    ];
  });
}

export const slsVanished: SurveyRule = {
  code: "sls-vanished",
  severity: "warning",
  scope: "error",
  summary: "An SLS that a minion's highstate used to apply is no longer in it.",
  meaning:
    "A mistyped target in the top file, or a lost grain or pillar key, shrinks a highstate without any error. What the SLS managed is no longer deployed.",
  detection:
    "An earlier highstate of the minion has states of that SLS, and the latest has none. Both went well, in the same saltenv and pillarenv, and neither had `exclude`, `whitelist` or `pillar`. Printed output has no times, and is not compared.",
  remedy: "Compare `state.show_top` with the top file. In a gate, which has no history, give `--expect-sls`.",
  survey: (context) =>
    [...context.facts.highstates.byMinion].flatMap(([index, spans]) =>
      spans.length < 2
        ? []
        : [...groupBy(spans, ({ keywords }) => keywords).values()].flatMap((alike) =>
            vanishedFrom(context, context.facts.minionAt(index), alike),
          ),
    ),
};
