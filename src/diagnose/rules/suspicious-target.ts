import type { Step } from "../../salt/reasons/steps.js";
import { maskSecrets } from "../../salt/secrets.js";
import { asCompound, parseTarget, type Quirk, quirkOf, type Target } from "../../salt/targets.js";
import { clip, hashText } from "../../salt/values.js";
import type { TargetDefinition } from "../../store/facts.js";
import type { Job } from "../../store/job.js";
import type { Advice, Citation } from "../advice.js";
import type { RuleContext } from "../context.js";
import { jobName, someOf } from "../phrases.js";
import { placeIn } from "../places/sls-files.js";
import { topEntries } from "../places/top-entries.js";
import { faultOf, knownMinion } from "../places/top-targets.js";
import { workOf } from "../reruns.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { noMatchAdvice } from "../suspects/target.js";

const NO_MATCH = "No minions matched the target";

type Oddity = Quirk | { kind: "no-match"; intended?: undefined };

const TEXTS: Record<Oddity["kind"], [what: string, why: string, fix: string]> = {
  "wildcard-in-list": [
    "has a wildcard in a list",
    "A list (-L, L@) takes exact ids, so an entry with a wildcard matches nobody.",
    "write the full ids, or join the globs with the word or",
  ],
  "comma-in-glob": [
    "has a comma in a glob",
    "To a minion a comma in a glob is an ordinary character, so this matches only an id that holds one.",
    "use a list for exact ids, or join the globs with the word or",
  ],
  "glued-parenthesis": [
    "has a parenthesis that touches a word",
    "A compound target is split on spaces, so the parenthesis becomes part of a glob.",
    "put spaces around each parenthesis",
  ],
  "bad-grammar": [
    "is not a valid compound expression",
    "Salt matches nobody for an expression that it cannot evaluate.",
    "put the word and, or the word or, between the terms, and balance the parentheses",
  ],
  "word-list": [
    "is a nested nodegroup, sent as a list of words",
    "Releases before 3001 publish it in that form. The master matches it, and some minions do not.",
    "write the inner nodegroup's expression out in the outer one, or upgrade Salt",
  ],
  "no-match": [
    "matched no minion",
    "Nothing was sent: no accepted key, or no cached data, fits it.",
    "compare it with salt-key -L, and quote it so that the shell leaves it alone",
  ],
};

function occurrenceOf(target: Target, oddity: Oddity, owner: string, citation: Citation, job?: Job): Occurrence {
  const written = clip(maskSecrets(asCompound(target).slice(0, 1000)), 200);
  const [what, why, fix] = TEXTS[oddity.kind];
  const intended =
    oddity.intended && oddity.intended.length < 200 && !oddity.intended.startsWith("-") ? oddity.intended : undefined;
  const preview: Step = intended
    ? {
        command: ["salt", "-C", intended, "--preview-target"],
        note: "which minions the corrected target would match; sends nothing",
      }
    : { command: ["salt-key", "-L"], note: "the ids that the master knows" };
  return {
    rule: suspiciousTarget,
    subject: `${oddity.kind}-${(hashText(written) >>> 0).toString(36)}`,
    job,
    confidence: "high",
    citation,
    advise: () => ({
      title: `${owner} ${written} ${what}`,
      why: target.fault && oddity.kind === "bad-grammar" ? `${why} Here ${target.fault}.` : why,
      evidence: [citation],
      check: [preview],
      fix: [{ note: intended ? `${fix}: '${intended}'` : fix }],
      ...(oddity.kind === "no-match" && noMatchAdvice(target, written)),
    }),
  };
}

function definedTarget(definition: TargetDefinition): Target | undefined {
  return parseTarget(definition.expression, definition.about === "nodegroup" ? "compound" : definition.matcher);
}

/** The nodegroups and top file entries of a paste that cannot match what they seem to. */
export function oddDefinitions({ facts }: RuleContext): Occurrence[] {
  return facts.definitions.flatMap((definition) => {
    const target = definedTarget(definition);
    const quirk = target && quirkOf(target);
    const owner = definition.about === "nodegroup" ? `nodegroup ${definition.name} =` : "the top file's entry";
    // A quoted key with a list under it may be any YAML, so only the plainest faults count against a top file.
    if (!target || !quirk || (definition.about === "top-entry" && quirk.kind === "bad-grammar")) return [];
    return [
      occurrenceOf(target, quirk, owner, {
        provenance: definition.provenance,
        note: `${owner} ${clip(maskSecrets(definition.expression), 200)}`,
      }),
    ];
  });
}

/** Salt's words for a target that matched nobody, where the input does not show the command. */
function unknownTarget({ eventful, pasted }: RuleContext): Occurrence[] {
  const jobs = eventful.filter(({ printed }) => printed?.matchedNobody);
  const job = jobs.find(({ target }) => !target);
  const [line] = jobs.length > 0 ? [] : pasted.find(["prose"], new RegExp(NO_MATCH));
  const block = line && pasted.blockAt(line.place);
  const provenance = job?.start ?? (block && { ...block.provenance, place: line.place, quote: NO_MATCH });
  if (!provenance) return [];
  const citation = { provenance, note: "Salt sent nothing" };
  const advise = (): Advice => ({
    title: "a target matched no minion",
    why: TEXTS["no-match"][1],
    evidence: [citation],
    ...noMatchAdvice(undefined, ""),
  });
  return [{ rule: suspiciousTarget, subject: "no-match", job, confidence: "low", citation, advise }];
}

/** A highstate succeeds without the states of an entry that names one of the minion's grains as if it were an id. */
function grainTakenForId(context: RuleContext): Occurrence[] {
  const { tree, facts, slsFiles, jobs } = context;
  return tree.configs.flatMap((config) => {
    const known = knownMinion(tree, config);
    const minion = known.grains.length > 0 ? facts.findMinion(known.id ?? "") : undefined;
    const isHighstate = ({ fun, sls }: Job): boolean => workOf(fun, sls) === workOf("state.highstate", undefined);
    const job =
      minion && jobs.findLast((each) => isHighstate(each) && each.replies.replyOf(minion.index) === "succeeded");
    const top = job && slsFiles.at("top.sls", false);
    if (!minion || !job || !top) return [];
    return topEntries(top).flatMap((entry): Occurrence[] => {
      const fault = faultOf(entry, known, false);
      if (fault?.name !== "top-matcher-missing" || !fault.isSure) return [];
      const citation = {
        provenance: job.replies.get(minion.index) ?? job.start,
        note: `${minion.id} ran ${jobName(job)}`,
      };
      const advise = (): Advice => ({
        title: `the top file's entry for ${someOf(entry.sls.map(({ name }) => name))} does not reach ${minion.id}, because ${fault.title}`,
        why: `${fault.why} The highstate succeeds without that entry.`,
        evidence: [citation],
        places: [placeIn(top, entry.index, "matches no id")],
        check: [{ salt: "state.show_top", note: "the SLS that the top file gives it" }],
        fix: fault.fix,
      });
      const subject = `top-${hashText(entry.target)}`;
      return [{ rule: suspiciousTarget, subject, minion: minion.id, job, confidence: "high", citation, advise }];
    });
  });
}

export const suspiciousTarget: SurveyRule = {
  code: "suspicious-target",
  severity: "warning",
  scope: "target",
  summary: "A target does not mean what it seems to.",
  meaning:
    "Salt accepts these without a warning: a wildcard in a list, commas in a glob, a parenthesis without spaces around it, a compound that it cannot evaluate, and a nested nodegroup that reaches the minions as a list of words.",
  detection:
    "Every target is parsed: those of jobs, and those of nodegroups and top files in a paste. A wildcard in a list always counts; the others count in a job only if somebody, or everybody, did not return it. Of a top file among the files, only an entry counts that names a grain of a minion which ran a highstate, and lacks `match: grain`.",
  remedy:
    "Use `-L` for exact ids and `-C 'a* or b*'` for several globs. `--preview-target` shows which minions the master would list, and sends nothing.",
  survey(context) {
    const ofJobs = context.eventful.flatMap((job) => {
      const { target } = job;
      const oddity: Oddity | undefined =
        (target && quirkOf(target)) ?? (job.printed?.matchedNobody ? { kind: "no-match" } : undefined);
      const didHarm = job.answered === 0 || job.answered < job.size || oddity?.kind === "wildcard-in-list";
      return target && oddity && didHarm
        ? [
            occurrenceOf(
              target,
              oddity,
              "the target",
              { provenance: job.start, note: `the target of ${jobName(job)}` },
              job,
            ),
          ]
        : [];
    });
    return [...oddDefinitions(context), ...ofJobs, ...unknownTarget(context), ...grainTakenForId(context)];
  },
};
