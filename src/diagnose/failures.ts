import type { Message, Provenance } from "../input/observation.js";
import { quotedLine } from "../salt/errors/identity.js";
import type { Failure } from "../salt/errors/parsed-error.js";
import { digest, fingerprint, subjectOf } from "../salt/fingerprint.js";
import { runsShell } from "../salt/functions.js";
import { reasonByRule } from "../salt/reasons/match.js";
import type { ReturnResult } from "../salt/returns.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import { type Advice, type Citation, type Confidence, cite } from "./advice.js";
import { FAILURE_RULES } from "./catalog.js";
import { lookUp } from "./commands.js";
import type { RuleContext } from "./context.js";
import { fullerAccountOf } from "./fuller-account.js";
import { count, jobName, sentences } from "./phrases.js";
import { adviceOfReason } from "./reason-advice.js";
import { rerunOf } from "./reruns.js";
import type { FailedReturn, Occurrence } from "./rule.js";
import { runnerRecovery } from "./runner-reruns.js";

const CLAIMS = {
  onfail: "Salt reported retcode 0, as it does when an onfail state handled the failure.",
  "by-value": "Salt reported success, since this function tells of that failure only in what it returns.",
  unchecked: "Salt reported success, which in scheduled runs and old releases only means that no exception was raised.",
};

/** The rule's advice, in which a reason's title, suspects, check and fix replace the general ones. */
export function failureAdvice(failed: FailedReturn, citation: Citation): Advice {
  const { failure } = failed;
  const { lead, evidence = [], ...own } = FAILURE_RULES[failure.cause].advise(failed);
  const told = failure.reason && adviceOfReason(failure.reason);
  const advice = told
    ? { ...own, ...told, symptom: undefined, title: lead ? `${lead}: ${told.title}` : told.title }
    : own;
  return { ...advice, evidence: [citation, ...evidence] };
}

/** An error with no reason is only quoted. A command's own complaint is its cause; of any other, that is not known. */
export function confidenceOf({ cause, reason, isUnseen, awaits, lacksOutput, fun, exitCode }: Failure): Confidence {
  if (isUnseen) return "medium";
  const isOnlyQuoted =
    cause === "state-failed" || cause === "exception" || cause === "render-error" || cause === "ssh-failed";
  // An orchestration's step only passes on what its minions did.
  const isStep = fun === "salt.state" || fun === "salt.function";
  const isCommands = runsShell(fun) && exitCode !== undefined && !lacksOutput;
  return reason || isStep || (!awaits && (!isOnlyQuoted || isCommands)) ? "high" : "low";
}

/** What fails on a few minions and works on the rest lies in how they differ. */
function contrastIn(context: RuleContext, job: Job): string | undefined {
  const worked = context.successesIn(job)?.count ?? 0;
  return worked * 2 > job.answered
    ? `The same job worked on ${count(worked, "other minion")}, so look at what differs here.`
    : undefined;
}

function adviceOf(
  failed: FailedReturn & { job: Job },
  result: ReturnResult,
  citation: Citation,
  logged?: Message,
): Advice {
  const { job, minion, context } = failed;
  const advice = failureAdvice(failed, citation);
  const later = minion && context.reruns.firstSuccess(rerunOf(job, failed.failure), minion.index);
  const trimmed = result.isTrimmed ? "The master trimmed this return on the bus (VALUE_TRIMMED)." : undefined;
  const claim = result.claimedSuccess && CLAIMS[result.claimedSuccess];
  return {
    ...advice,
    remarks: sentences(advice.remarks, minion && contrastIn(context, job), claim, trimmed),
    evidence: [
      ...advice.evidence,
      ...(logged ? cite(logged.provenance, `the log says: ${quotedLine(logged)}`) : []),
      ...(later ? cite(later.start, `a later ${jobName(later)} worked on ${minion.id}`) : []),
    ],
    check: [...(trimmed ? lookUp(job, "the whole return, from the job cache") : []), ...advice.check],
  };
}

export function errorSubject(
  context: RuleContext,
  failure: Failure,
  fun: string | undefined,
  minion: Pick<Minion, "id"> | undefined,
): string {
  const print = fingerprint(failure, fun, minion?.id ?? "", context.generalized);
  const key = `${failure.cause} ${minion === undefined} ${print}`;
  const subject =
    context.digests.get(key) ?? `${subjectOf(failure, fun, minion?.id)}\n${minion ? "" : "master-"}${digest(print)}`;
  context.digests.set(key, subject);
  return subject;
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
  for (const own of result.failures.map((each) => withReasonByRule(each, job))) {
    const subject = errorSubject(context, own, job.fun, minion);
    // Salt repeats the error of an imported file for each SLS that imports it.
    const key = own.cause + (own.cause === "render-error" && own.file ? `${own.file.path}:${own.file.line}` : subject);
    if (occurrences.has(key)) continue;
    const citation = {
      provenance: stateLines?.get(own.stateId ?? "") ?? returned,
      note: minion ? `${minion.id} failed ${jobName(job)}` : `${jobName(job)} failed on the master`,
    };
    const { failure = own, logged } = fullerAccountOf(context, own, citation.provenance) ?? {};
    occurrences.set(key, {
      rule: FAILURE_RULES[failure.cause],
      subject,
      minion: minion?.id,
      job,
      outcome: { status: "failed", cause: failure.cause },
      failure,
      reason: failure.reason,
      confidence: confidenceOf(failure),
      citation,
      advise: () => adviceOf({ failure, job, minion, context }, result, citation, logged),
      recovery: minion ? { by: "rerun", ...rerunOf(job, failure) } : runnerRecovery(context, job),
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
