import { ruleOf } from "../diagnose/catalog.js";
import { holdsPrintedOutput } from "../input/forms.js";
import type { Finding, Report } from "../report/types.js";
import { reasonNamed } from "../salt/reasons/catalog.js";

const CONFIDENCE_RANK = { high: 0, medium: 1, low: 2 };

const ONLY_QUOTES = ["state-failed", "exception", "ssh-failed"];

export const isOnlyQuoted = ({ code, reason }: Finding): boolean =>
  !reason && (code === "logged-error" || code === "printed-error");

/** Lower for a finding that names a cause than for one that repeats an error, or only knows that there was one. */
function vaguenessOf(finding: Finding): number {
  const { code, reason, error, confidence, jobs, minions, suspects } = finding;
  if (reason) return reasonNamed(reason)?.isSymptom ? 1 : 0;
  // The suspects of an unknown error that nothing favours say little more than the error does.
  if (error && suspects && (confidence !== "low" || !ONLY_QUOTES.includes(code))) return 0;
  if (ruleOf(code)?.isVague || (error && confidence !== "high") || isOnlyQuoted(finding)) return 3;
  // A step only passes on its minions' errors, and salt-ssh those of ssh.
  return (error && minions.length === 0 && jobs.length > 0) || code === "ssh-failed" ? 2 : 0;
}

/** A ticket is about the first thing that went wrong, even if a later experiment failed too or the fault is over. */
export function leadOf({ findings, jobs, input }: Report): Finding | undefined {
  const order = new Map(jobs.map(({ key }, index) => [key, index]));
  const firstJob = (finding: Finding): number => order.get(finding.jobs[0] ?? "") ?? jobs.length;
  const worst = findings.filter(({ severity }) => severity === findings[0]?.severity && severity !== "info");
  if (!holdsPrintedOutput(input.forms)) return worst[0];
  return worst.toSorted(
    (a, b) =>
      vaguenessOf(a) - vaguenessOf(b) ||
      firstJob(a) - firstJob(b) ||
      CONFIDENCE_RANK[a.confidence] - CONFIDENCE_RANK[b.confidence],
  )[0];
}
