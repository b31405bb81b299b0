import { quotedLine } from "../../salt/errors/identity.js";
import { CLIENT_TIMEOUT, MINUTE, SECOND } from "../../salt/time.js";
import type { Citation } from "../advice.js";
import type { RuleContext } from "../context.js";
import { count, jobName } from "../phrases.js";
import { joinOverlapping, type MasterTrouble, wasCaught } from "./trouble.js";

/** A master that catches up works off what has piled up for about this long. */
const AFTERMATH = 30 * SECOND;
const SURELY_MANY = 10;

function overload(from: number, to: number, citation: Citation): MasterTrouble {
  return {
    reason: "master-not-responding",
    from,
    to: to + AFTERMATH,
    confidence: "high",
    title: "the master could not keep up with its requests",
    evidence: [citation],
    explains: (silence) => wasCaught(silence, from, to + AFTERMATH, AFTERMATH),
  };
}

/** A minion sends its return again when the master does not take it in time. Clones do not come by the fleet, and late. */
function retriedReturns({ eventful }: RuleContext): MasterTrouble[] {
  return eventful.flatMap((job) => {
    const repeats = [...(job.details?.values() ?? [])].flatMap(({ duplicate }) =>
      duplicate && !duplicate.differs && duplicate.provenance.at - job.start.at > CLIENT_TIMEOUT
        ? duplicate.provenance
        : [],
    );
    const [first, last] = [repeats.sort((a, b) => a.at - b.at)[0], repeats.at(-1)];
    const isWide = repeats.length >= SURELY_MANY || (repeats.length >= 2 && repeats.length * 2 >= job.answered);
    if (!first || !last || !isWide || job.isRelayed) return [];
    const note = `${count(repeats.length, "minion")} sent the return of ${jobName(job)} again, which they do when the master does not acknowledge it`;
    return [overload(Math.max(job.start.at, first.at - 5 * MINUTE), last.at, { provenance: first, note })];
  });
}

/** Salt's commands write to the master's log, and between them and the master there is no network to blame. */
function timeoutsOnMaster({ facts }: RuleContext): MasterTrouble[] {
  const { episodes } = facts.messages;
  const stops = episodes.filter(({ message }) => message.reason?.name === "master-down");
  return episodes.flatMap(({ message, last }) => {
    const { reason, side, provenance } = message;
    if (reason?.name !== "request-timeout" || side !== "master" || provenance.timing === "guess") return [];
    const wasStopped = stops.some((stop) => Math.abs(provenance.at - stop.last.at) < 10 * MINUTE);
    return wasStopped
      ? []
      : [
          overload(provenance.at - AFTERMATH, last.at, {
            provenance,
            note: `the master's log says: ${quotedLine(message)}`,
          }),
        ];
  });
}

/** The master logs each return that it gets again. */
function loggedRetries({ facts }: RuleContext): MasterTrouble[] {
  const repeats = facts.messages.episodes
    .filter(({ message }) => message.reason?.name === "return-repeated" && message.provenance.timing !== "guess")
    .sort((a, b) => a.message.provenance.at - b.message.provenance.at);
  return repeats.flatMap(({ message, last }, at) => {
    const { provenance, reason } = message;
    const previous = repeats[at - 1]?.message;
    const isTogether =
      previous &&
      previous.reason?.facts.minion !== reason?.facts.minion &&
      provenance.at - previous.provenance.at < MINUTE;
    // Clones repeat every return, for as long as they run.
    if (!isTogether || last.at - provenance.at > 5 * MINUTE) return [];
    const citation = {
      provenance,
      note: `the master's log says this of several minions at once: ${quotedLine(message)}`,
    };
    return [{ ...overload(provenance.at - 2 * MINUTE, last.at, citation), confidence: "medium" as const }];
  });
}

export const overloadsOf = (context: RuleContext): MasterTrouble[] =>
  joinOverlapping([...retriedReturns(context), ...timeoutsOnMaster(context), ...loggedRetries(context)]);
