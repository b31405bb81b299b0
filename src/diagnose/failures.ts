import type { Provenance } from "../input/observation.js";
import type { Failure } from "../salt/failure.js";
import { digest, fingerprint } from "../salt/fingerprint.js";
import { reasonByRule } from "../salt/reasons/match.js";
import type { ReturnResult } from "../salt/returns.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import { type Advice, type Citation, cite, type Suggestion } from "./advice.js";
import { FAILURE_RULES } from "./catalog.js";
import { lookUp, slsArguments } from "./commands.js";
import type { RuleContext } from "./context.js";
import { jobName, sentences } from "./phrases.js";
import { adviceOfReason } from "./reason-advice.js";
import { rerunOf } from "./reruns.js";
import type { FailedReturn, Occurrence } from "./rule.js";
import { runnerRecovery } from "./runner-reruns.js";
import { withSameCall } from "./same-call.js";

const CLAIMS = {
  onfail: "Salt reported retcode 0, as it does when an onfail state handled the failure.",
  unchecked: "Salt reported success, which in scheduled runs and old releases only means that no exception was raised.",
};

const distinct = (steps: Suggestion[]): Suggestion[] =>
  steps.filter(
    ({ command }, at) => !command || steps.findIndex((other) => other.command?.join() === command.join()) === at,
  );

/** The rule's advice, in which a reason's title, check and fix replace the general ones. */
export function failureAdvice(failed: FailedReturn, citation: Citation): Advice {
  const { failure, job, minion } = failed;
  const { lead, lasting, knowsMore, ...own } = FAILURE_RULES[failure.cause].advise(failed);
  const [sls, saltenv] = slsArguments(failure.sls ?? job?.sls) ?? [];
  const known = {
    jid: job?.jid,
    sls,
    saltenv: saltenv?.split("=")[1],
    id: failure.stateId,
    function: failure.fun ?? job?.fun,
  };
  const told =
    failure.reason && !knowsMore ? adviceOfReason(failure.reason, { minion, isOnMaster: !minion, known }) : undefined;
  const { title, why, check, fix } = told ? { ...told, title: lead ? `${lead}: ${told.title}` : told.title } : own;
  const advice = {
    ...own,
    title,
    why: sentences(why, lasting?.why),
    evidence: [citation, ...(own.evidence ?? [])],
    check: distinct(check),
    fix: [...fix, ...(lasting?.fix ?? [])],
  };
  return withSameCall(advice, job, job?.origin === "salt-ssh" || failure.cause === "ssh-failed");
}

function adviceOf(failed: FailedReturn & { job: Job }, result: ReturnResult, citation: Citation): Advice {
  const { job, minion, context } = failed;
  const advice = failureAdvice(failed, citation);
  const later = minion && context.reruns.firstSuccess(rerunOf(job), minion.index);
  const trimmed = result.isTrimmed ? "The master trimmed this return on the bus (VALUE_TRIMMED)." : undefined;
  return {
    ...advice,
    why: sentences(advice.why, result.claimedSuccess && CLAIMS[result.claimedSuccess], trimmed),
    evidence: [
      ...advice.evidence,
      ...(later ? cite(later.start, `a later ${jobName(later)} worked on ${minion.id}`) : []),
    ],
    check: distinct([...(trimmed ? lookUp(job, "the whole return, from the job cache") : []), ...advice.check]),
  };
}

export function subjectOf(
  context: RuleContext,
  failure: Failure,
  fun: string | undefined,
  minion: Pick<Minion, "id"> | undefined,
): string {
  const print = fingerprint(failure, fun, minion?.id ?? "", context.generalized);
  const subject = context.digests.get(print) ?? digest(print);
  context.digests.set(print, subject);
  return minion ? subject : `master-${subject}`;
}

/** A lock that the refused job itself holds shows that the job came twice. */
function withReasonByRule(failure: Failure, job: Job): Failure {
  const isOwnLock = failure.lockedBy !== undefined && failure.lockedBy === job.jid;
  return isOwnLock ? { ...failure, reason: reasonByRule("job-arrived-twice") } : failure;
}

/** One occurrence for each distinct error in a failed return. */
export function failureOccurrences(
  context: RuleContext,
  job: Job,
  minion: Minion | undefined,
  result: ReturnResult,
  returned: Provenance,
): Occurrence[] {
  const occurrences = new Map<string, Occurrence>();
  const { stateLines } = (minion ? job.details?.get(minion.index) : job.runner) ?? {};
  for (const failure of result.failures.map((each) => withReasonByRule(each, job))) {
    const subject = subjectOf(context, failure, job.fun, minion);
    const citation = {
      provenance: stateLines?.get(failure.stateId ?? "") ?? returned,
      note: minion ? `${minion.id} failed ${jobName(job)}` : `${jobName(job)} failed on the master`,
    };
    if (occurrences.has(failure.cause + subject)) continue;
    occurrences.set(failure.cause + subject, {
      rule: FAILURE_RULES[failure.cause],
      subject,
      minion: minion?.id,
      job,
      outcome: { status: "failed", cause: failure.cause },
      failure,
      reason: failure.reason,
      confidence: failure.isUnseen ? "medium" : "high",
      citation,
      advise: () => adviceOf({ failure, job, minion, context }, result, citation),
      recovery: minion ? { by: "rerun", ...rerunOf(job) } : runnerRecovery(context, job),
    });
  }
  return [...occurrences.values()];
}

/** Printed output that ends with Salt's error line, where no minion's own text says which one failed. */
export function unplacedFailure(job: Job, provenance: Provenance): Occurrence {
  const citation = { provenance, note: "the command said that a minion returned a non-zero exit code" };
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
