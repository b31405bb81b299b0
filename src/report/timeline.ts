import type { Job } from "../correlate/job.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { count, targetName } from "../diagnose/phrases.js";
import type { Mark } from "../input/observation.js";
import { type Locate, secondsBetween } from "./marks.js";
import type { Outcome } from "./rows.js";
import type { TimelineEntry } from "./types.js";

const ANSWERS: Partial<Record<string, string>> = { running: "running", "not-running": "not running" };

/** Each step of a job, in the order of time. */
export function timelineOf(
  { inquiry, standings }: Diagnosis,
  job: Job,
  outcomes: Outcome[],
  locate: Locate,
): TimelineEntry[] {
  const steps: { mark: Mark; kind: TimelineEntry["kind"]; minion: string | null; text: string }[] = [];
  const add = (
    mark: Mark | undefined,
    kind: TimelineEntry["kind"],
    text: string,
    minion: string | null = null,
  ): void => {
    if (mark) steps.push({ mark, kind, minion, text });
  };
  const waves = job.form === "terminal" ? undefined : job.waves;
  for (const [index, { mark, minions }] of waves?.entries() ?? [])
    add(mark, "publish", `wave ${index + 1}, to ${count(minions.length, "minion")}`);
  if (!waves && job.hasStart)
    add(
      job.start,
      "publish",
      job.kind === "minion" ? `to ${targetName(job)}: ${count(job.size, "minion")}` : "started on the master",
    );
  for (const { mark, name, target } of job.stepStarts ?? [])
    add(mark, "step", target === undefined ? name : `${name}, on ${target.slice(0, 100)}`);
  add(job.result?.mark, "return", job.result?.verdict.failures[0]?.message ?? job.result?.verdict.outcome ?? "");
  const shown = new Set(outcomes.map(({ minion }) => minion.index));
  for (const probe of inquiry.probingOf(job).all) {
    const unanswered = probe.ledger.size - probe.ledger.replies;
    add(
      probe.start,
      "probe",
      `find_job asks ${count(probe.size, "minion")}${unanswered > 0 ? `; ${unanswered} did not answer` : ""}`,
    );
    for (const entry of probe.ledger.entries()) {
      if (entry.reply !== "none" && shown.has(entry.minion))
        add(entry, "answer", ANSWERS[entry.reply] ?? "answered", inquiry.facts.minionAt(entry.minion).id);
    }
  }
  for (const { minion, status, note, returned } of outcomes) {
    const { progress, gaveUp, duplicate } = job.details?.get(minion.index) ?? {};
    for (const { mark, step, state } of progress?.steps ?? [])
      add(mark, "progress", step === 0 ? "started" : `${step}/${progress?.of ?? "?"} ${state ?? ""}`.trim(), minion.id);
    add(returned, "return", note ? `${status}: ${note}` : status, minion.id);
    add(duplicate?.mark, "return", "returned again", minion.id);
    add(gaveUp?.mark, "gave-up", "Salt says that it did not return", minion.id);
    add(standings.get(job)?.get(minion)?.silence.startAfter(job.start), "start", "the minion started", minion.id);
  }
  const { gaveUp } = inquiry.probingOf(job);
  const hasGivenUp = gaveUp && inquiry.facts.listenedSince(gaveUp.probe.start) >= gaveUp.at - gaveUp.probe.start.at;
  if (hasGivenUp && outcomes.some(({ returned }) => !returned || returned.at > gaveUp.at))
    add(
      { ...gaveUp.probe.start, at: gaveUp.at },
      "gave-up",
      "the salt command stops waiting (inferred from the last find_job)",
    );
  steps.sort((a, b) => a.mark.at - b.mark.at || a.mark.place - b.mark.place);
  return steps.map(({ mark, kind, minion, text }) => ({
    seconds: secondsBetween(job.start, mark),
    kind,
    minion,
    text,
    ...locate(mark.place),
  }));
}
