import type { Diagnosis } from "../diagnose/diagnose.js";
import { count, targetName } from "../diagnose/phrases.js";
import type { Provenance } from "../input/observation.js";
import type { Job } from "../store/job.js";
import { type Locate, secondsBetween } from "./provenance.js";
import type { Outcome } from "./rows.js";
import type { JobMinion, TimelineEntry } from "./types.js";

type Step = Pick<TimelineEntry, "kind" | "minion" | "text" | "outcome"> & { provenance: Provenance };

/** What a picture of one minion's part in a job needs, beyond how long it took. */
export function momentsOf(
  { awaited }: Diagnosis,
  job: Job,
  { minion }: Outcome,
): Pick<JobMinion, "sent" | "restarted"> | undefined {
  if (!job.hasStart) return undefined;
  const sent = job.batch && secondsBetween(job.start, job.startFor(minion.index));
  const start = awaited.get(job)?.get(minion)?.silence.startAfter(job.startFor(minion.index));
  const restarted = start && secondsBetween(job.start, start);
  return sent || restarted ? { ...(sent ? { sent } : {}), ...(restarted ? { restarted } : {}) } : undefined;
}

/** Each step of a job, in the order of time. */
export function timelineOf(
  { context, awaited }: Diagnosis,
  job: Job,
  outcomes: Outcome[],
  locate: Locate,
): TimelineEntry[] {
  const steps: Step[] = [];
  const add = (
    provenance: Provenance | undefined,
    kind: Step["kind"],
    text: string,
    minion: string | null = null,
    outcome?: Step["outcome"],
  ): void => {
    if (provenance) steps.push({ provenance, kind, minion, text, ...(outcome && { outcome }) });
  };
  const waves = job.shows.witness === "command" ? undefined : job.batch?.waves;
  for (const [index, { provenance, minions }] of waves?.entries() ?? [])
    add(provenance, "publish", `wave ${index + 1}, to ${count(minions.length, "minion")}`);
  if (!waves && job.hasStart)
    add(
      job.start,
      "publish",
      job.kind === "minion" ? `to ${targetName(job)}: ${count(job.size, "minion")}` : "started on the master",
    );
  for (const { provenance, name, target } of job.runner?.stepStarts ?? [])
    add(provenance, "step", target === undefined ? name : `${name}, on ${target.slice(0, 100)}`);
  const own = job.runner?.returned;
  if (own)
    add(own.provenance, "return", own.result.failures[0]?.message ?? own.result.outcome, null, own.result.outcome);
  const shown = new Set(outcomes.map(({ minion }) => minion.index));
  for (const probe of context.probingOf(job).all) {
    const unanswered = probe.size - probe.answered;
    add(
      probe.start,
      "probe",
      `find_job asks ${count(probe.size, "minion")}${unanswered > 0 ? `; ${unanswered} did not answer` : ""}`,
      null,
      unanswered > 0 ? "unanswered" : undefined,
    );
    for (const row of probe.replies.rows()) {
      if (row.reply === "none" || !shown.has(row.minion)) continue;
      const answer = row.reply === "running" || row.reply === "not-running" ? row.reply : "answered";
      add(row, "answer", answer.replace("-", " "), context.facts.minionAt(row.minion).id, answer);
    }
  }
  for (const { minion, status, note, returned } of outcomes) {
    const { progress, gaveUp, duplicate } = job.details?.get(minion.index) ?? {};
    for (const { provenance, step, state } of progress?.steps ?? [])
      add(
        provenance,
        "progress",
        step === 0 ? "started" : `${step}/${progress?.of ?? "?"} ${state ?? ""}`.trim(),
        minion.id,
      );
    add(returned, "return", note ? `${status}: ${note}` : status, minion.id, status);
    add(duplicate?.provenance, "return", "returned again", minion.id);
    add(gaveUp?.provenance, "gave-up", "Salt says that it did not return", minion.id);
    add(awaited.get(job)?.get(minion)?.silence.startAfter(job.start), "start", "the minion started", minion.id);
  }
  const { gaveUp } = context.probingOf(job);
  const hasGivenUp = gaveUp && context.facts.listenedSince(gaveUp.probe.start) >= gaveUp.at - gaveUp.probe.start.at;
  if (hasGivenUp && outcomes.some(({ returned }) => !returned || returned.at > gaveUp.at))
    add(
      { ...gaveUp.probe.start, at: gaveUp.at },
      "gave-up",
      "the salt command stops waiting (inferred from the last find_job)",
    );
  steps.sort((a, b) => a.provenance.at - b.provenance.at || a.provenance.place - b.provenance.place);
  return steps.map(({ provenance, ...step }) => ({
    seconds: secondsBetween(job.start, provenance),
    ...step,
    ...locate(provenance.place),
  }));
}
