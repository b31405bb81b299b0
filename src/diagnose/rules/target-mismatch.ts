import { asCompound, matchesById, quirkOf } from "../../salt/targets.js";
import { LIFE } from "../../store/activity.js";
import { cite } from "../advice.js";
import { matchOnMinion, onMinion } from "../commands.js";
import { targetName } from "../phrases.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";

function isNested({ job, context }: Silence): boolean {
  const isOwnAndNested = (name: string, expression: string): boolean =>
    name === job.nodegroup && expression.includes("N@");
  const isDefinedSo = context.facts.definitions.some(
    (each) => each.about === "nodegroup" && isOwnAndNested(each.name, each.expression),
  );
  return isDefinedSo || (job.target !== undefined && quirkOf(job.target)?.kind === "word-list");
}

const hasCommas = ({ job: { target } }: Silence): boolean =>
  target?.type === "glob" && quirkOf(target)?.kind === "comma-in-glob";

function explanationOf(silence: Silence): { why: string; fix: string; isSure: boolean } {
  const { version } = silence.context;
  if (hasCommas(silence)) {
    return {
      why: "The master splits this glob at its commas, and the minions take it whole.",
      fix: "pass -L to target a list of ids",
      isSure: true,
    };
  }
  if (isNested(silence)) {
    return {
      why: `This nodegroup holds another one. Releases before 3001${version ? ` (here ${version})` : ""} publish it as a list of answers, which the master matches and some minions do not.`,
      fix: "write the inner nodegroup's expression out in the outer one, or target it with -C; or upgrade Salt to 3001 or later",
      isSure: true,
    };
  }
  return {
    why: "The master's list is only a forecast. The minion evaluated the target itself, and found that it does not match.",
    fix: "write the target more simply, or bring master and minion to one release",
    isSure: false,
  };
}

export const targetMismatch: SilenceRule = {
  code: "target-mismatch",
  severity: "error",
  scope: "minion",
  recoversBy: "nothing",
  summary: "The master matched the minion to a target, and the minion did not.",
  meaning:
    "The master's list is only a forecast: each minion evaluates the target for itself. They can disagree on a compound, nodegroup or regular expression, for instance when their releases differ, when a glob has commas, or when a nested nodegroup reaches the minions as a list of words.",
  detection:
    "It is up and ignored a compound, nodegroup or pattern target for which the master listed it. In printed output, it answered other targets just before and after.",
  remedy:
    "Ask the minion with `match.compound`. Write the target in a simpler form, flatten nested nodegroups, or bring master and minions to one release.",
  fits(silence) {
    const { job, provedUp, minion, answers } = silence;
    if (!job.target || matchesById(job.target) || silence.worked || silence.answeredTargetBefore) return undefined;
    if (hasCommas(silence) && !answers.unanswered) return answers.notRunning ? "high" : "medium";
    if (isNested(silence) && !answers.unanswered && minion.activity.lastUpTo(LIFE))
      return job.target.isWordList ? "high" : "medium";
    return provedUp && (answers.notRunning ? "medium" : "low");
  },
  advise(silence) {
    const { minion, job, story, provedUp, context, published } = silence;
    const nested = isNested(silence);
    const { why, fix, isSure } = explanationOf(silence);
    const definition = context.facts.definitions.find(
      (each) => each.about === "nodegroup" && each.name === job.nodegroup,
    );
    const preview =
      job.nodegroup === undefined ? ["-C", job.target ? asCompound(job.target) : ""] : ["-N", job.nodegroup];
    const canPreview = matchOnMinion(minion, job, "").length > 0 || /^\w/.test(job.nodegroup ?? "");
    return {
      title: `${minion.id} ${provedUp || nested ? "is up, but ignores" : "does not match"} ${targetName(job)}`,
      why,
      evidence: [
        ...story,
        ...(provedUp ? [provedUp] : cite(minion.activity.lastUpTo(LIFE, published.at), "answered another target")),
        ...cite(definition?.provenance, "the nodegroup's definition"),
      ],
      alsoFits: isSure ? [] : ["return-lost"],
      check: [
        ...matchOnMinion(
          minion,
          job,
          nested
            ? "True means that the target is right, and only the form in which Salt sent it is wrong"
            : "whether the minion itself thinks that it matches",
        ),
        ...(canPreview
          ? [
              {
                command: ["salt", ...preview, "--preview-target"],
                note: "which minions the master expects to match; sends nothing",
              },
            ]
          : []),
        { command: onMinion(minion, "test.version"), note: "compare with the master's release" },
      ],
      fix: [{ note: fix }],
    };
  },
};
