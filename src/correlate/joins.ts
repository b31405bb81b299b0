import { type MinionStatement, sourceOf, UNNAMED_MINION } from "../input/observation.js";
import { MINUTE, SECOND } from "../salt/time.js";
import { addTo } from "../salt/values.js";
import type { Job } from "./job.js";
import type { Minion } from "./minion.js";
import type { Recorder } from "./recorder.js";

const LONGEST_WAIT_FOR_RETURN = 30 * MINUTE;

/** A scheduled or `salt-call` run reports progress under one jid and returns under another. */
function joinOwnRuns({ facts }: Recorder): void {
  const isLone = (job: Job): boolean =>
    job.size === 1 && job.kind === "minion" && !job.hasStart && job.probes.length === 0;
  const lone = [...facts.jobs.values()].filter(isLone);
  const phantoms = lone.filter((job) => job.hasProgress && job.answered === 0);
  if (phantoms.length === 0) return;
  const runsOf = new Map<number, Job[]>();
  for (const job of lone.sort((a, b) => a.first.at - b.first.at)) {
    const isOwnRun =
      (job.origin === "schedule" || job.origin === "salt-call") && !job.hasProgress && job.fun?.startsWith("state.");
    const entry = isOwnRun ? job.ledger.entries()[0] : undefined;
    if (entry && job.details?.get(entry.minion)?.verdict?.failures[0]?.cause !== "state-locked")
      addTo(runsOf, entry.minion, job);
  }
  for (const phantom of phantoms.sort((a, b) => b.lastAt - a.lastAt)) {
    const [minion, detail] = phantom.details?.entries().next().value ?? [];
    const runs = runsOf.get(minion ?? -1) ?? [];
    const index = runs.findLastIndex((job) => job.first.at < phantom.lastAt - SECOND) + 1;
    const run = runs[index];
    if (minion === undefined || !run || run.first.at - phantom.lastAt > LONGEST_WAIT_FOR_RETURN) continue;
    runs.length = index;
    run.detailOf(minion).progress = detail?.progress;
    run.hasProgress = true;
    run.first = phantom.first;
    facts.forget(phantom);
  }
}

export function recordStatement(
  recorder: Recorder,
  job: Job,
  minion: Minion,
  { says, mark, ret }: MinionStatement,
): void {
  if (job.isProbe || job.folded?.roster.has(minion.index)) return;
  job.ledger.add(minion.index, !job.isListWhole);
  const detail = job.detailOf(minion.index);
  detail.log = { ...detail.log, [says]: mark };
  if (ret && !job.hasReturned(minion.index)) detail.verdict = recorder.judge(job, ret, false);
}

/** A minion's log seldom names the minion, but a job in it that went to one minion alone does. */
function joinMinionLogs(recorder: Recorder): void {
  const { facts } = recorder;
  const jobs = [...facts.jobs.values()].filter((job) => job.unownedLog);
  const ownerOfSource = new Map<number, Minion>();
  const soleCandidate = (job: Job, statement: MinionStatement): Minion | undefined => {
    const entries = job.ledger
      .entries()
      .filter(({ reply }) => job.size === 1 || (statement.says === "return-failed" && reply === "none"));
    return entries.length === 1 && entries[0] ? facts.minionAt(entries[0].minion) : undefined;
  };
  for (const job of jobs) {
    for (const statement of job.unownedLog ?? []) {
      const owner = statement.minion === undefined ? soleCandidate(job, statement) : facts.minion(statement.minion);
      if (owner) ownerOfSource.set(sourceOf(statement.mark.place), owner);
    }
  }
  for (const job of jobs) {
    const statements = job.unownedLog ?? [];
    const own = statements.map((statement) => soleCandidate(job, statement)).find(Boolean);
    const known = own ?? ownerOfSource.get(sourceOf(statements[0]?.mark.place ?? 0));
    const isStranger = job.size > 0 && (!known || !job.ledger.has(known.index));
    if (!isStranger && !job.isProbe)
      for (const statement of statements)
        recordStatement(recorder, job, known ?? facts.minion(UNNAMED_MINION), statement);
    if (!isStranger) job.unownedLog = undefined;
  }
}

/** Joins the facts that belong together but share no jid or id. It may be run again as more arrives. */
export function joinFacts(recorder: Recorder): void {
  joinOwnRuns(recorder);
  if (recorder.facts.hasUnownedLogs) joinMinionLogs(recorder);
}
