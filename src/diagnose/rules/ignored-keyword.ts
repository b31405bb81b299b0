import { digest } from "../../salt/fingerprint.js";
import { isLiteral } from "../../salt/sls/template.js";
import type { Advice } from "../advice.js";
import { misspeltArguments } from "../places/keywords.js";
import { pastedFiles } from "../places/pasted-files.js";
import { placeIn } from "../places/sls-files.js";
import type { Occurrence, SurveyRule } from "../rule.js";

const RAN = /^\s*ID: \S/;

export const ignoredKeyword: SurveyRule = {
  code: "ignored-keyword",
  severity: "warning",
  scope: "error",
  summary: "A pasted state has a misspelt keyword, which Salt ignored.",
  meaning:
    "Many states take any argument without complaint, so the run is green and the requisite or option has no effect.",
  detection:
    "An SLS is pasted beside a run of its state in which nothing failed, and one of the state's arguments is a slip away from a name that it knows. A state tree is never searched for this.",
  remedy: "Spell the keyword as Salt does.",
  survey(context) {
    const { facts, version } = context;
    if (facts.failures > 0 || !facts.blocks.some(({ kind }) => kind === "sls")) return [];
    const ran = new Map(
      context.pasted.find(["output"], RAN).map(({ text, place }) => [text.trim().slice("ID: ".length), place]),
    );
    return pastedFiles(facts.blocks, facts.sourceNames).flatMap(({ path, lines, lineOf, isPillar, isConfig }) => {
      const file = {
        path,
        name: undefined,
        saltenv: undefined,
        isPillar: isPillar || isConfig,
        lines: () => lines,
        lineOf,
      };
      const sls = context.slsFiles.read(file);
      return sls.states.flatMap((state) => {
        const place = ran.get(state.id);
        if (place === undefined || !isLiteral(state.module)) return [];
        return misspeltArguments(state, version).map(({ entry, meant, isKeyword }): Occurrence => {
          const citation = {
            provenance: { at: 0, timing: "guess" as const, place },
            note: "the state ran without a complaint",
          };
          const id = state.module === "cmd" && /\s/.test(state.id) ? "a command's state" : `the state ${state.id}`;
          const advise = (): Advice => ({
            title: `${id} has ${entry.key}, which Salt ignores: ${isKeyword ? "it is" : "it is probably"} ${meant}`,
            why: `${state.module}.${state.function} takes any argument without complaint, so the state ran as if that one were not there.`,
            evidence: [citation],
            places: [placeIn(sls, entry.index, `is not ${meant}`)],
            check: [],
            fix: [{ note: `change ${entry.key} to ${meant}` }],
          });
          return {
            rule: ignoredKeyword,
            subject: digest(`${state.id} ${entry.key}`),
            confidence: isKeyword ? "high" : "medium",
            citation,
            advise,
          };
        });
      });
    });
  },
};
