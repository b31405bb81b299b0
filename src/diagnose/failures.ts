import type { Job } from "../correlate/job.js";
import type { Minion } from "../correlate/minion.js";
import type { Mark } from "../input/observation.js";
import { fingerprint } from "../salt/fingerprint.js";
import type { Verdict } from "../salt/returns.js";
import { hashText } from "../salt/values.js";
import { FAILURE_RULES } from "./catalog.js";
import { lookUp } from "./commands.js";
import type { Inquiry } from "./inquiry.js";
import { jobName } from "./phrases.js";
import { type Advice, cite, type FailedRun, type Strike } from "./rule.js";

const CLAIMS = {
  onfail: "Salt reported retcode 0, as it does when an onfail state handled the failure.",
  unchecked: "Salt reported success, which in scheduled runs and old releases only means that nothing threw.",
};

function adviceOf(run: FailedRun, verdict: Verdict, strike: Strike): Advice {
  const { job, minion, inquiry, failure } = run;
  const advice = FAILURE_RULES[failure.cause].advise(run);
  const later = minion && inquiry.laterSuccess(job, minion.index);
  const trimmed = verdict.isTrimmed ? "The master trimmed this return on the bus (VALUE_TRIMMED)." : undefined;
  return {
    ...advice,
    why: [advice.why, verdict.claimedSuccess && CLAIMS[verdict.claimedSuccess], trimmed].filter(Boolean).join(" "),
    evidence: [
      strike.citation,
      ...(advice.evidence ?? []),
      ...(later ? cite(later.start, `a later ${jobName(later)} worked on ${minion.id}`) : []),
    ],
    check: [...(trimmed ? lookUp(job, "the whole return, from the job cache") : []), ...advice.check].filter(
      (step, index, steps) =>
        !step.command || steps.findIndex((other) => other.command?.join() === step.command?.join()) === index,
    ),
  };
}

/** One strike for each distinct error in a failed return. */
export function failureStrikes(
  inquiry: Inquiry,
  job: Job,
  minion: Minion | undefined,
  verdict: Verdict,
  mark: Mark,
): Strike[] {
  const strikes = new Map<string, Strike>();
  for (const failure of verdict.failures) {
    const print = fingerprint(failure, job.fun, minion?.id ?? "", inquiry.generalized);
    // Two hashes, of the text and of its reverse, since one error must never hide behind another.
    const hashes = [print, print.split("").reverse().join("")].map((text) => (hashText(text) >>> 0).toString(36));
    const subject = `${minion ? "" : "master-"}${hashes.join("")}`;
    const strike: Strike = {
      rule: FAILURE_RULES[failure.cause],
      subject,
      minion: minion?.id,
      job,
      failure,
      confidence: failure.message.endsWith("is not in the input") ? "medium" : "high",
      citation: { mark, note: minion ? `${minion.id} failed ${jobName(job)}` : `${jobName(job)} failed on the master` },
      advise: () => adviceOf({ failure, job, minion, inquiry }, verdict, strike),
      hasRecovered: minion && (() => inquiry.laterSuccess(job, minion.index) !== undefined),
    };
    if (!strikes.has(failure.cause + subject)) strikes.set(failure.cause + subject, strike);
  }
  return [...strikes.values()];
}

/** Printed output that ends with Salt's error line, where no minion's own text says which one failed. */
export function unplacedFailure(job: Job, mark: Mark): Strike {
  const citation = { mark, note: "the command said that a minion returned a non-zero exit code" };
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
