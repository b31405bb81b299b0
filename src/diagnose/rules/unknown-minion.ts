import { exactGlob, hasWildcard } from "../../salt/glob.js";
import { REFUSALS } from "../../store/activity.js";
import { type Advice, type Citation, cite } from "../advice.js";
import type { RuleContext } from "../context.js";
import { jobName } from "../phrases.js";
import type { Occurrence, SurveyRule } from "../rule.js";

function advise(context: RuleContext, id: string, citation: Citation): Advice {
  const minion = context.facts.findMinion(id);
  const refusal = minion?.activity.lastUpTo(REFUSALS);
  const pending = refusal?.kind === "pend" ? refusal : minion?.keyRecords?.get("pending");
  const otherwise = hasWildcard(id)
    ? "A list takes exact ids, not wildcards."
    : "The name is mistyped, or its key was deleted.";
  return {
    title: `the target names ${id}, which has no accepted key`,
    why: `The job was not sent to it. ${pending ? "Its key waits to be accepted." : otherwise}`,
    evidence: [citation, ...cite(pending, "its key is pending")],
    check: [{ command: ["salt-key", "-L"], note: "the ids that the master knows" }],
    fix: [
      pending
        ? { command: ["salt-key", "-a", exactGlob(id)], note: "after comparing its fingerprint with the host's" }
        : { note: "correct the list, or accept the minion's key" },
    ],
  };
}

export const unknownMinion: SurveyRule = {
  code: "unknown-minion",
  severity: "warning",
  scope: "minion",
  summary: "A list target names an id that has no accepted key.",
  meaning:
    'The job is never sent to that name, although the `salt` command prints "Minion did not return" for it. The name is mistyped, its key is pending or deleted, or it is a wildcard, which a list does not expand.',
  detection: "The name is in the publish's `missing` field, no syndic lists it, and it did not return.",
  remedy: "Compare the list with `salt-key -L`. Correct the name, or accept the key.",
  survey: (context) =>
    context.eventful.flatMap((job) =>
      context.strangersIn(job).map((id): Occurrence => {
        const citation = { provenance: job.start, note: `${jobName(job)} names ${id}, and the master has no such key` };
        return {
          rule: unknownMinion,
          subject: id,
          minion: id,
          job,
          confidence: "high",
          citation,
          advise: () => advise(context, id, citation),
        };
      }),
    ),
};
