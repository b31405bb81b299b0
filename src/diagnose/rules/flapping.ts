import { minionLog } from "../../salt/reasons/steps.js";
import { formatDuration, MINUTE, SECOND } from "../../salt/time.js";
import type { MinionEvent } from "../../store/activity.js";
import type { Advice } from "../advice.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { isReconnect } from "../starts.js";

const FEWEST_STARTS = 3;
const WITHIN = 10 * MINUTE;

export const flapping: SurveyRule = {
  code: "flapping",
  severity: "warning",
  scope: "minion",
  summary: "The minion starts again and again.",
  meaning:
    "It crashes or is killed and its service manager starts it anew, or a state or a reactor restarts it at each start. It misses the jobs that are sent while it is down.",
  detection: "Three starts within ten minutes. A minion that only reconnects has not started.",
  remedy: "See in the journal how each run of the service ended.",
  survey: (context) =>
    context.facts.minions.flatMap((minion): Occurrence[] => {
      if (Math.max(minion.starts, minion.legacyStarts) < FEWEST_STARTS) return [];
      const starts = minion.activity
        .all(minion.startKinds)
        .filter((start) => start.timing !== "guess" && !isReconnect(context, minion, start));
      const endsRun = (at: number): boolean =>
        (starts[at]?.at ?? Number.NaN) - (starts[at - FEWEST_STARTS + 1]?.at ?? Number.NaN) <= WITHIN;
      const close = starts.filter((_, at) => endsRun(at) || endsRun(at + 1) || endsRun(at + 2));
      if (close.length === 0) return [];
      const [first, last] = [close[0], close.at(-1)] as [MinionEvent, MinionEvent];
      const citation = {
        provenance: last,
        note: `started ${close.length} times in ${formatDuration((last.at - first.at) / SECOND)}`,
      };
      const advise = (): Advice => ({
        title: `${minion.id} starts again and again`,
        why: "It crashes or is killed and is started anew, or a state or a reactor restarts it. It misses the jobs that are sent in between.",
        evidence: [{ provenance: first, note: "the first of these starts" }, citation],
        check: [
          {
            minion: "journalctl -u salt-minion -n 100",
            note: "how each run ended; status 9/KILL is often a lack of memory",
          },
          minionLog("a traceback before each start, or a SIGTERM if something restarts it"),
        ],
        fix: [
          {
            note: "if it gets a SIGTERM, find the state, reactor or watchdog that sends it; otherwise give saltscope that log",
          },
        ],
      });
      const repeats = { count: close.length, first };
      return [{ rule: flapping, subject: minion.id, minion: minion.id, confidence: "high", citation, repeats, advise }];
    }),
};
