import { ruleOf } from "../diagnose/catalog.js";
import type { Occurrence } from "../diagnose/rule.js";
import { orchestrates, runsStates } from "../salt/functions.js";
import { reasonNamed } from "../salt/reasons/catalog.js";
import { compareText, groupBy } from "../salt/values.js";
import type { Finding } from "./types.js";

/** A finding, and the occurrence that tells its story. */
export interface Ranked {
  finding: Finding;
  lead: Occurrence;
  /** When its first job began. It is infinite for a finding outside the jobs. */
  firstJobAt: number;
}

export const SEVERITIES = ["error", "warning", "info"];
const CONFIDENCES = ["high", "medium", "low"];
const ONLY_QUOTES = ["state-failed", "exception", "ssh-failed"];

/** What it costs on one minion: all jobs are lost, a whole deploy is, one piece of work is, or nothing yet. */
const HARM = { unreachable: 10, deploy: 3, other: 1, dryRun: 0.3 };

export const isOnlyQuoted = ({ code, reason }: Finding): boolean =>
  !reason && (code === "logged-error" || code === "printed-error");

/** Lower for a finding that names a cause than for one that repeats an error, or only knows that there was one. */
function vaguenessOf(finding: Finding): number {
  const { code, reason, error, confidence, jobs, minions, suspects } = finding;
  // A symptom whose cause is known, or likely, is no longer one.
  if (reason) return reasonNamed(reason)?.isSymptom && (!suspects || confidence === "low") ? 1 : 0;
  // The suspects of an unknown error that nothing favours say little more than the error does.
  if (error && suspects && (confidence !== "low" || !ONLY_QUOTES.includes(code))) return 0;
  const isBareStatus = code === "nonzero-exit" && !error;
  if (ruleOf(code)?.isVague || isBareStatus || (error && confidence !== "high") || isOnlyQuoted(finding)) return 3;
  // A step only passes on its minions' errors, and salt-ssh those of ssh.
  return (error && minions.length === 0 && jobs.length > 0) || code === "ssh-failed" ? 2 : 0;
}

/** A job that went wrong did harm, however little is known of why. A line of a log may have done none. */
const doubtOf = (finding: Finding): number => (finding.jobs.length > 0 || finding.error ? 0 : vaguenessOf(finding));

function harmOf({
  finding: { minions, recoveredMinions = [] },
  lead: { job, recovery, logsMayExplain },
}: Ranked): number {
  const isDeploy =
    orchestrates(job?.fun) || (runsStates(job?.fun) && job?.sls === undefined && job?.fun !== "state.sls_id");
  const isUnreachable = recovery?.by === "published-job" && logsMayExplain;
  const kind = isUnreachable ? "unreachable" : job?.call?.isDryRun ? "dryRun" : isDeploy ? "deploy" : "other";
  return HARM[kind] * Math.max(1, minions.length - recoveredMinions.length);
}

type Key = (ranked: Ranked) => number;

const isOver: Key = ({ finding }) => Number(finding.recovered === true);
const severity: Key = ({ finding }) => SEVERITIES.indexOf(finding.severity);

const BY_HARM: Key[] = [
  ({ finding }) => doubtOf(finding),
  ({ finding }) => Number(finding.scope !== "fleet"),
  (ranked) => -harmOf(ranked),
  ({ finding }) => -finding.count,
  ({ finding }) => Number(finding.minions.length === 0),
];

const FOR_REVIEW: Key[] = [isOver, severity, ...BY_HARM];

/** A ticket is about the first thing that went wrong, even if a later experiment failed too or the fault is over. */
const FOR_TICKET: Key[] = [
  severity,
  ({ finding }) => vaguenessOf(finding),
  ({ firstJobAt }) => firstJobAt,
  ({ finding }) => CONFIDENCES.indexOf(finding.confidence),
  isOver,
  ...BY_HARM,
];

function sorted(all: Ranked[], keys: Key[]): Finding[] {
  const rows = all.map((ranked) => ({ finding: ranked.finding, values: keys.map((key) => key(ranked)) }));
  rows.sort((a, b) => {
    const at = a.values.findIndex((value, index) => value !== b.values[index]);
    if (at >= 0) return (a.values[at] as number) - (b.values[at] as number);
    return compareText(a.finding.first ?? "", b.finding.first ?? "") || compareText(a.finding.id, b.finding.id);
  });
  return rows.map(({ finding }) => finding);
}

/**
 * Gathers the findings that are one story: those about one minion, or a cause and its effects.
 * What is over and what is open are never one story. The stories keep the order of their first findings.
 */
export function storiesOf(findings: Finding[]): [Finding, ...Finding[]][] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const chainOf = (finding: Finding): Finding[] => {
    const cause = byId.get(finding.causedBy ?? "");
    return cause && !cause.recovered === !finding.recovered ? [...chainOf(cause), finding] : [finding];
  };
  const stories = groupBy(findings, (finding) => {
    const [root = finding] = chainOf(finding);
    return root.scope === "minion" ? `${root.recovered === true} ${root.minions[0]}` : root;
  });
  return [...stories.values()].map((story) => [...new Set(story.flatMap(chainOf))] as [Finding, ...Finding[]]);
}

/** The one order of the findings, which every view keeps. */
export const rank = (all: Ranked[], isTicket: boolean): Finding[] =>
  storiesOf(sorted(all, isTicket ? FOR_TICKET : FOR_REVIEW)).flat();
