import type { Sighting } from "../input/observation.js";
import { fingerprint } from "../salt/fingerprint.js";
import type { ReturnResult } from "../salt/returns.js";
import { hashText } from "../salt/values.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import { type Advice, cite } from "./advice.js";
import { FAILURE_RULES } from "./catalog.js";
import { lookUp } from "./commands.js";
import { callOf, type RuleContext } from "./context.js";
import { jobName } from "./phrases.js";
import type { FailedReturn, Occurrence } from "./rule.js";

const CLAIMS = {
  onfail: "Salt reported retcode 0, as it does when an onfail state handled the failure.",
  unchecked: "Salt reported success, which in scheduled runs and old releases only means that nothing threw.",
};

function adviceOf(run: FailedReturn, result: ReturnResult, occurrence: Occurrence): Advice {
  const { job, minion, context, failure } = run;
  const advice = FAILURE_RULES[failure.cause].advise(run);
  const later = minion && context.laterSuccess(callOf(job), job.start.at, minion.index);
  const trimmed = result.isTrimmed ? "The master trimmed this return on the bus (VALUE_TRIMMED)." : undefined;
  return {
    ...advice,
    why: [advice.why, result.claimedSuccess && CLAIMS[result.claimedSuccess], trimmed].filter(Boolean).join(" "),
    evidence: [
      occurrence.citation,
      ...(advice.evidence ?? []),
      ...(later ? cite(later.start, `a later ${jobName(later)} worked on ${minion.id}`) : []),
    ],
    check: [...(trimmed ? lookUp(job, "the whole return, from the job cache") : []), ...advice.check].filter(
      (step, index, steps) =>
        !step.command || steps.findIndex((other) => other.command?.join() === step.command?.join()) === index,
    ),
  };
}

/** One occurrence for each distinct error in a failed return. */
export function failureOccurrences(
  context: RuleContext,
  job: Job,
  minion: Minion | undefined,
  result: ReturnResult,
  sighting: Sighting,
): Occurrence[] {
  const occurrences = new Map<string, Occurrence>();
  for (const failure of result.failures) {
    const print = fingerprint(failure, job.fun, minion?.id ?? "", context.generalized);
    // Two hashes, of the text and of its reverse, since one error must never hide behind another.
    const hashes = [print, print.split("").reverse().join("")].map((text) => (hashText(text) >>> 0).toString(36));
    const subject = `${minion ? "" : "master-"}${hashes.join("")}`;
    const occurrence: Occurrence = {
      rule: FAILURE_RULES[failure.cause],
      subject,
      minion: minion?.id,
      job,
      outcome: { status: "failed", cause: failure.cause },
      failure,
      confidence: failure.isUnseen ? "medium" : "high",
      citation: {
        sighting,
        note: minion ? `${minion.id} failed ${jobName(job)}` : `${jobName(job)} failed on the master`,
      },
      advise: () => adviceOf({ failure, job, minion, context }, result, occurrence),
      recovery: minion && { by: "rerun", after: job.start.at, call: callOf(job) },
    };
    if (!occurrences.has(failure.cause + subject)) occurrences.set(failure.cause + subject, occurrence);
  }
  return [...occurrences.values()];
}

/** Printed output that ends with Salt's error line, where no minion's own text says which one failed. */
export function unplacedFailure(job: Job, sighting: Sighting): Occurrence {
  const citation = { sighting, note: "the command said that a minion returned a non-zero exit code" };
  return {
    rule: FAILURE_RULES["nonzero-exit"],
    subject: `unplaced-${job.key}`,
    job,
    confidence: "medium",
    citation,
    advise: () => ({
      title: `${jobName(job)} failed on at least one minion`,
      why: "Printed output has no exit codes, so it does not show which minion it was.",
      evidence: [citation],
      check: job.jid ? [{ command: ["salt-run", "jobs.list_job", job.jid], note: "each minion's retcode" }] : [],
      fix: [
        {
          note: "run the command again with --show-jid; salt-run jobs.list_job with that jid shows each minion's retcode",
        },
      ],
    }),
  };
}
