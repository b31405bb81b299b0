import { LIFE } from "../../correlate/history.js";
import { asCompound, matchesById, quirkOf } from "../../salt/targets.js";
import { matchOnMinion, onMinion } from "../commands.js";
import { targetName } from "../phrases.js";
import { cite, type SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";

function isNested({ job, inquiry }: Silence): boolean {
  const isOwnAndNested = (name: string, expression: string): boolean => name === job.nodegroup && expression.includes("N@");
  const isDefinedSo = inquiry.facts.definitions.some((each) => each.about === "nodegroup" && isOwnAndNested(each.name, each.expression));
  return isDefinedSo || (job.target !== undefined && quirkOf(job.target)?.kind === "word-list");
}

export const targetMismatch: SilenceRule = {
  code: "target-mismatch",
  severity: "error",
  summary: "The master matched the minion to a target, and the minion did not.",
  meaning: "The master's list is only a forecast: each minion evaluates the target for itself. They can disagree on a compound, nodegroup or regular expression, for instance when their releases differ, or when a nested nodegroup reaches the minions as a list of words.",
  detection: "It is up and ignored a compound, nodegroup or pattern target for which the master listed it. In printed output, it answered other targets just before and after.",
  remedy: "Ask the minion with `match.compound`. Write the target in a simpler form, flatten nested nodegroups, or bring master and minions to one release.",
  fits(silence) {
    const { job, provedUp, minion, words } = silence;
    if (!job.target || matchesById(job.target) || silence.worked || silence.answeredTargetBefore) return undefined;
    if (isNested(silence) && !words.unanswered && minion.history.lastUpTo(LIFE)) return job.target.isWordList ? "high" : "medium";
    return provedUp && (words.notRunning ? "medium" : "low");
  },
  advise(silence) {
    const { minion, job, story, provedUp, inquiry, published } = silence;
    const nested = isNested(silence);
    const definition = inquiry.facts.definitions.find((each) => each.about === "nodegroup" && each.name === job.nodegroup);
    const preview = job.nodegroup === undefined ? ["-C", job.target ? asCompound(job.target) : ""] : ["-N", job.nodegroup];
    const canPreview = matchOnMinion(minion, job, "").length > 0 || /^\w/.test(job.nodegroup ?? "");
    return {
      title: `${minion.id} is up, but ignores ${targetName(job)}`,
      why: nested
        ? `This nodegroup holds another one. Releases before 3001${inquiry.version ? ` (here ${inquiry.version})` : ""} publish it as a list of words, which the master matches and some minions do not.`
        : "The master's list is only a forecast. The minion evaluated the target itself, and found that it does not match.",
      evidence: [
        ...story,
        ...(provedUp ? [provedUp] : cite(minion.history.lastUpTo(LIFE, published.at), "answered another target")),
        ...cite(definition?.mark, "the nodegroup's definition"),
      ],
      alsoFits: nested ? [] : ["return-lost"],
      check: [
        ...matchOnMinion(minion, job, nested ? "True shows that only the published form is at fault" : "the minion's own verdict"),
        ...(canPreview ? [{ command: ["salt", ...preview, "--preview-target"], note: "the master's forecast; sends nothing" }] : []),
        { command: onMinion(minion, "test.version"), note: "compare with the master's release" },
      ],
      fix: [{ note: nested ? "write the inner nodegroup's expression out in the outer one, or target it with -C; or upgrade Salt to 3001 or later" : "write the target more simply, or bring master and minion to one release" }],
    };
  },
};
