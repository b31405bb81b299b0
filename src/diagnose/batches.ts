import { MINUTE, SECOND } from "../salt/time.js";
import type { Job } from "../store/job.js";
import type { RuleContext } from "./context.js";

/** A batch run: the opening ping on the real target, and the jobs that went to those who answered. */
export interface Batch {
  ping: Job | undefined;
  waves: Job[];
}

/** The first wave leaves when the ping is over, which takes at most two rounds of waiting. */
const LONGEST_PING = MINUTE;
/** Nobody types a list of exactly the minions that answered within this time of the last answer. */
const AT_ONCE = SECOND;
const MOST_OPEN = 20;

interface Opening extends Batch {
  ping: Job;
  sent: Set<string>;
}

function continues(context: RuleContext, opening: Opening, job: Job, names: string[]): boolean {
  const { ping, waves, sent } = opening;
  const [first] = waves;
  const isSameCall = first
    ? first.fun === job.fun && first.call?.hash === job.call?.hash
    : job.start.at - ping.start.at < LONGEST_PING;
  const hasAnswered = (id: string): boolean => ping.hasReturned(context.facts.findMinion(id)?.index ?? -1);
  return isSameCall && ping.user === job.user && names.every((id) => !sent.has(id) && hasAnswered(id));
}

/** One list job after a ping may be anybody's, unless it went to all who answered just as the ping ended. */
function isBatch(context: RuleContext, { ping, waves, sent }: Opening): boolean {
  const [first] = waves;
  if (!first) return false;
  const pingEnd = Math.max(ping.lastReturn?.at ?? 0, context.probingOf(ping).gaveUp?.at ?? 0);
  const isPrompt = first.start.at - pingEnd < (ping.answered < ping.size || waves.length > 1 ? 2 : 0.5) * AT_ONCE;
  return (
    first.batch?.waves !== undefined ||
    (sent.size === ping.answered ? isPrompt || waves.length > 1 : isPrompt && waves.length > 1)
  );
}

/** Nothing on the bus links a batch's jobs, so they are known by their pattern. */
export function batchesOf(context: RuleContext): Batch[] {
  const openings: Opening[] = [];
  const withoutPing: Batch[] = [];
  for (const job of context.eventful) {
    const names = job.batch?.waves?.flatMap((wave) => wave.minions) ?? job.target?.names;
    const isWave =
      names !== undefined &&
      names.length > 0 &&
      job.shows.witness === "master" &&
      (job.fun !== "test.ping" || job.batch?.waves !== undefined);
    const opening = isWave
      ? openings.slice(-MOST_OPEN).findLast((each) => continues(context, each, job, names))
      : undefined;
    opening?.waves.push(job);
    for (const id of opening ? (names ?? []) : []) opening?.sent.add(id);
    if (!opening && job.batch?.waves) withoutPing.push({ ping: undefined, waves: [job] });
    else if (job.fun === "test.ping" && job.hasStart && !opening)
      openings.push({ ping: job, waves: [], sent: new Set() });
  }
  const found: Batch[] = openings
    .filter((opening) => isBatch(context, opening))
    .map(({ ping, waves }) => ({ ping, waves }));
  return [...found, ...withoutPing];
}
