import type { Job } from "../../correlate/job.js";
import { masterLog } from "../commands.js";
import { count, jobName } from "../phrases.js";
import type { Advice, Rule, Strike } from "../rule.js";
import type { Silence } from "../silence.js";

const FEWEST_MINIONS = 10;
/** Causes that only say that nothing came. The others explain themselves, however many minions they strike. */
const UNEXPLAINED = ["offline", "unknown", "return-lost"];

export const massSilence: Rule = {
  code: "mass-silence",
  severity: "error",
  summary: "Most of a job's minions were silent at once.",
  meaning: "Hosts seldom fail together. Suspect what they share: the master, its key rotation, the network, or a site.",
  detection:
    "At least ten of a job's minions, and at least half of them, are silent for no reason of their own. This one finding then stands for them all; each keeps its cause in the job's rows.",
  remedy:
    "Check the master's load, its log and its connections on ports 4505 and 4506. `--group-by` shows whether the silent minions share a site.",
};

/** Gives the job's strikes back, with those that only add up to one outage turned into that outage. */
export function massSilenceOf(job: Job, silent: { strike: Strike; silence: Silence }[]): Strike[] {
  const isUnexplained = ({ strike, silence }: (typeof silent)[number]): boolean =>
    UNEXPLAINED.includes(strike.rule.code) ||
    (strike.rule.code === "missing-cache" && strike.confidence === "low" && !silence.provedUp);
  const unexplained = silent.filter(isUnexplained);
  const size = Math.max(job.size, silent.length);
  if (unexplained.length < FEWEST_MINIONS || unexplained.length * 2 < size) return silent.map(({ strike }) => strike);
  const citation = {
    mark: job.start,
    note: `${unexplained.length} of ${count(size, "minion")} were silent in ${jobName(job)}`,
  };
  const advise = (): Advice => ({
    title: `${unexplained.length} of ${count(size, "minion")} were silent at once`,
    why: "Hosts seldom fail together, so suspect the master or the network before the minions.",
    evidence: [
      citation,
      ...(unexplained[0]?.silence.story.slice(1) ?? []).map(({ mark, note }) => ({
        mark,
        note: `${unexplained[0]?.silence.minion.id}, for one: ${note}`,
      })),
    ],
    alsoFits: [...new Set(unexplained.map(({ strike }) => strike.rule.code))],
    check: [
      {
        command: ["ss", "-tn", "state", "established", "sport = :4505"],
        note: "on the master: one line for each connected minion",
      },
      masterLog("a restart, a key rotation, or overload"),
    ],
    fix: [{ note: "mend what they share; if the master has just restarted, wait until they have signed in again" }],
  });
  return silent.map((each) =>
    isUnexplained(each)
      ? { ...each.strike, rule: massSilence, subject: "fleet", confidence: "high", citation, advise }
      : each.strike,
  );
}
