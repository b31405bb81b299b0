import { digest } from "../../salt/fingerprint.js";
import { formatDuration, SECOND } from "../../salt/time.js";
import { LIFE } from "../../store/activity.js";
import type { Job } from "../../store/job.js";
import { type Advice, cite } from "../advice.js";
import { HOST_CHECKS, onMinion } from "../commands.js";
import { jobLabel } from "../phrases.js";
import { MOST_BEATS, periodOf } from "../rhythm.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { endOfRun, SCHEDULE_TOLERANCE } from "../schedules.js";

const FEWEST_RUNS = 3;
const MISSED_RUNS = 3;
const SHORTEST_WAIT = 30 * SECOND;

export const scheduleStopped: SurveyRule = {
  code: "schedule-stopped",
  severity: "warning",
  scope: "minion",
  summary: "A scheduled job that kept returning has stopped.",
  meaning:
    "Nobody waits for a scheduled job, so nothing else says that it no longer runs. The minion is down, its schedule was removed or disabled, or a run hangs and keeps the next from starting. A schedule that pauses on purpose, as at weekends, looks the same.",
  detection:
    "It returned at least three times at a steady pace, and then not for three of those periods, while the capture went on.",
  remedy: "Ask the minion for its schedule and its running jobs. If it does not answer, look at the host.",
  survey: ({ schedules, facts }) =>
    schedules.flatMap((runs): Occurrence[] => {
      if (runs.length < FEWEST_RUNS) return [];
      // Most schedules are running well, and this shows it without looking up each run's return.
      const [before, latest] = runs.slice(-2) as [Job, Job];
      if (facts.listenedSince({ ...latest.first, at: latest.lastAt }) < latest.lastAt - before.lastAt) return [];
      const [period, job] = [periodOf(runs.slice(-MOST_BEATS).map(endOfRun), SCHEDULE_TOLERANCE), runs.at(-1) as Job];
      const waited = job.lastReturn ? facts.listenedSince(job.lastReturn) : 0;
      if (!period || !job.lastReturn || waited < Math.max(MISSED_RUNS * period, SHORTEST_WAIT)) return [];
      const minion = facts.minionAt(job.lastReturn.minion);
      const [pace, time] = [period, waited].map((each) => formatDuration(each / SECOND));
      const citation = {
        provenance: job.lastReturn,
        note: `the last of ${runs.length} runs, which came about every ${pace}; none came in the ${time} after it`,
      };
      const advise = (): Advice => {
        const later = minion.activity.firstAfter(LIFE, endOfRun(job) + 2 * period);
        const asked = [
          { command: onMinion(minion, "schedule.list"), note: "is it still there, and enabled?" },
          { command: onMinion(minion, "saltutil.running"), note: "does a run hang?" },
        ];
        return {
          title: `${minion.id} no longer returns its scheduled ${jobLabel(job)}`,
          why: later
            ? "It is up, so the schedule was removed or disabled, or a run hangs and keeps the next from starting."
            : "Nothing else has come from it since, so it may be down. A schedule that was removed, or a run that hangs, looks the same.",
          evidence: [citation, ...cite(later, "was heard from afterwards")],
          check: later ? asked : [...asked, ...HOST_CHECKS.slice(0, 1)],
          fix: [
            { command: onMinion(minion, "schedule.enable"), note: "if the schedule is disabled" },
            { command: onMinion(minion, "saltutil.kill_job", "JID"), note: "if a run hangs" },
          ],
        };
      };
      const subject = `${minion.id}:${digest(jobLabel(job))}`;
      const span = { from: job.lastReturn.at, to: facts.stretches.at(-1)?.to ?? job.lastReturn.at };
      const restsOn = runs.slice(-MOST_BEATS);
      return [
        { rule: scheduleStopped, subject, minion: minion.id, confidence: "medium", citation, span, restsOn, advise },
      ];
    }),
};
