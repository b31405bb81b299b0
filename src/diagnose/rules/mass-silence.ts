import { masterLog } from "../../salt/reasons/steps.js";
import type { Job } from "../../store/job.js";
import type { Advice } from "../advice.js";
import { askOverdue, WAIT_LONGER } from "../overdue.js";
import { count, jobName } from "../phrases.js";
import type { Occurrence, Rule } from "../rule.js";
import type { Silence } from "../silence.js";

const FEWEST_MINIONS = 10;

export const massSilence: Rule = {
  code: "mass-silence",
  severity: "error",
  scope: "fleet",
  summary: "Most of a job's minions were silent at once.",
  meaning: "Hosts seldom fail together. Suspect what they share: the master, its key rotation, the network, or a site.",
  detection:
    "At least ten of a job's minions, and at least half of them, are silent for no reason of their own. This one finding then replaces theirs; `saltscope job` still shows each minion's cause.",
  remedy:
    "Check the master's load, its log and its connections on ports 4505 and 4506. `--group-by` shows whether the silent minions share a site.",
};

export interface SilentOccurrence {
  occurrence: Occurrence;
  silence: Silence;
  isUnexplained: boolean;
}

/** Gives the job's occurrences back, with those that only add up to one outage turned into that outage. */
export function massSilenceOf(job: Job, silent: SilentOccurrence[]): Occurrence[] {
  const unexplained = silent.filter(({ isUnexplained }) => isUnexplained);
  const size = Math.max(job.size, silent.length);
  if (unexplained.length < FEWEST_MINIONS || unexplained.length * 2 < size)
    return silent.map(({ occurrence }) => occurrence);
  const citation = {
    provenance: job.start,
    note: `${unexplained.length} of ${count(size, "minion")} were silent in ${jobName(job)}`,
  };
  // One minion that ends at once, as on an early error, makes all its peers look overdue.
  const overdue = unexplained.filter(({ silence }) => silence.isOnlyOverdue);
  const slow = overdue.length * 2 > unexplained.length ? overdue[0]?.silence : undefined;
  const advise = (): Advice => ({
    title: `${unexplained.length} of ${count(size, "minion")} ${slow ? "have not returned, and may be cut off or only slow" : "were silent at once"}`,
    why: slow
      ? "The only evidence is how long they have been silent: Salt has not asked whether they still run the job. If they do not, suspect the master or the network."
      : "Hosts seldom fail together, so suspect the master or the network before the minions.",
    evidence: [
      citation,
      ...(unexplained[0]?.silence.story.slice(1) ?? []).map(({ provenance, note }) => ({
        provenance,
        note: `${unexplained[0]?.silence.minion.id}, for example: ${note}`,
      })),
    ],
    alsoFits: [...new Set(unexplained.map(({ occurrence }) => occurrence.rule.code))],
    check: [
      ...(slow ? askOverdue(slow) : []),
      {
        master: "ss -tn state established sport = :4505",
        note: "one line for each connected minion",
      },
      masterLog("a restart, a key rotation, or overload"),
    ],
    fix: [
      ...(slow ? [WAIT_LONGER] : []),
      {
        note: "if few are connected, restore the network or the firewall between them and the master; after a restart of the master, wait until they have signed in again",
      },
    ],
  });
  return silent.map((each) =>
    each.isUnexplained
      ? {
          ...each.occurrence,
          rule: massSilence,
          subject: "fleet",
          confidence: slow ? "low" : "high",
          citation,
          advise,
          logsMayExplain: false,
        }
      : each.occurrence,
  );
}
