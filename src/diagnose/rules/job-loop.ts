import { digest } from "../../salt/fingerprint.js";
import { answersAtOnce } from "../../salt/functions.js";
import { formatDuration, SECOND } from "../../salt/time.js";
import { bisect, groupBy } from "../../salt/values.js";
import type { TaggedEvent } from "../../store/custom-events.js";
import type { Job } from "../../store/job.js";
import { type Advice, cite } from "../advice.js";
import { count, jobLabel, targetName } from "../phrases.js";
import { REACTION_TIME } from "../reactors/chain.js";
import type { Occurrence, SurveyRule } from "../rule.js";

const FEWEST_JOBS = 10;
/** A reactor answers within this time, and neither a person nor a timer does. */
const AT_ONCE = SECOND;

const keyOf = ({ fun, call, target }: Job): string => `${fun} ${call?.hash} ${target?.expression.slice(0, 500)}`;

/** The custom event that came last before a job went out. `events` are in the order of time. */
function eventBefore(events: TaggedEvent[], { start }: Job): TaggedEvent | undefined {
  const event = events[bisect(events.length, (index) => (events[index] as TaggedEvent).provenance.at > start.at) - 1];
  return event && start.at - event.provenance.at < REACTION_TIME ? event : undefined;
}

/** The longest run of jobs in which each went out as the one before it ended. */
function longestChain(jobs: Job[]): Job[] {
  let best: Job[] = [];
  let chain: Job[] = [];
  for (const job of jobs) {
    const last = chain.at(-1);
    const follows = last?.lastReturn && Math.abs(job.start.at - last.lastReturn.at) < AT_ONCE;
    if (follows) chain.push(job);
    else chain = [job];
    if (chain.length > best.length) best = chain;
  }
  return best;
}

export const jobLoop: SurveyRule = {
  code: "job-loop",
  severity: "warning",
  scope: "target",
  summary: "The same job goes out over and over.",
  meaning:
    "Most often a reactor runs a job that fires the very event that it reacts to, as when a state edits a file that a beacon watches. Each job may succeed, while the loop loads the master and holds up other state runs.",
  detection:
    "Ten jobs with one function, arguments and target, each published within a second of the end of the one before. Functions that answer at once, as a monitor's `test.ping` does, are left out.",
  remedy: "Find the reactor or script that sends it, and break the circle.",
  survey(context) {
    const { eventful, facts } = context;
    const published = eventful.filter(
      ({ publish, target, fun }) => publish?.timing === "stamp" && target && !answersAtOnce(fun),
    );
    return [...groupBy(published, keyOf)].flatMap(([key, alike]): Occurrence[] => {
      const chain = alike.length < FEWEST_JOBS ? [] : longestChain(alike);
      if (chain.length < FEWEST_JOBS) return [];
      const [first, last] = [chain[0], chain.at(-1)] as [Job, Job];
      const time = formatDuration((last.start.at - first.start.at) / SECOND);
      const citation = { provenance: last.start, note: `the last of ${count(chain.length, "such job")} in ${time}` };
      const minions = last.replies.rows().map(({ minion }) => facts.minionAt(minion).id);
      const events = facts.customEvents.all
        .filter(({ minion }) => minion !== undefined)
        .sort((a, b) => a.provenance.at - b.provenance.at);
      const event = eventBefore(events, last);
      const isSelfSent =
        event &&
        minions.includes(event.minion ?? "") &&
        chain.slice(1).every((job) => eventBefore(events, job)?.tag === event.tag);
      const reactor = context.reactors.triggerOf(last)?.reactor;
      const advise = (): Advice => ({
        title: `${jobLabel(first)} on ${targetName(first)} goes out over and over${isSelfSent ? `, each time after its own minion sends ${event.tag}` : ""}`,
        why: "Each job is published as the one before it ends. Most often a reactor runs a job that fires the event that it reacts to; a script that loops looks the same.",
        evidence: [
          { provenance: first.start, note: "the first of them" },
          ...cite(isSelfSent ? event.provenance : undefined, "comes before each"),
          citation,
        ],
        places: reactor && [reactor.placeOf("pattern", `reacts to it with ${reactor.path}`)],
        check: [
          { command: ["salt-run", "config.get", "reactor"], note: "the tags that the master reacts to" },
          { command: ["salt-run", "state.event", "count=20"], note: "the event that comes before each of these jobs" },
        ],
        fix: [
          {
            note: "keep the job from firing that event, or give the beacon disable_during_state_run: True; to end the loop now, empty the reactor's SLS",
          },
        ],
      });
      const repeats = { count: chain.length, first: first.start };
      const occurrence: Occurrence = {
        rule: jobLoop,
        subject: digest(key),
        job: last,
        confidence: "medium",
        citation,
        repeats,
        advise,
      };
      return minions.length > 0 ? minions.map((minion) => ({ ...occurrence, minion })) : [occurrence];
    });
  },
};
