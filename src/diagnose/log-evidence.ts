import { type Message, type Provenance, sourceOf } from "../input/observation.js";
import { quotedLine } from "../salt/errors/identity.js";
import { reasonNamed, silencesMinion } from "../salt/reasons/catalog.js";
import { unexplained } from "../salt/reasons/precedence.js";
import type { ReasonMatch } from "../salt/reasons/reason-match.js";
import { HOUR, isRealTime, MINUTE } from "../salt/time.js";
import { addTo, groupBy } from "../salt/values.js";
import { LIFE } from "../store/activity.js";
import type { Episode } from "../store/messages.js";
import type { Minion } from "../store/minion.js";
import type { Advice } from "./advice.js";
import type { RuleContext } from "./context.js";
import { adviceOfReason } from "./reason-advice.js";
import { firstPublishedReturn, type Recovery } from "./recovery.js";
import type { Occurrence } from "./rule.js";
import { disruptions } from "./suspects/disruption.js";

/** A minion notices within this time that something is wrong, and its clock is seldom further off. */
const SLACK = 2 * MINUTE;
/** With nothing known of a minion in between, a log further from its silence than this is about something else. */
const FURTHEST = 24 * HOUR;
/** Only so many of a minion's latest episodes are compared with its silences. */
const MOST_COMPARED = 100;
const ONLY_STOPPED = ["minion-service-down", "minion-stopped"];

export function isSilencing(message: Message): boolean {
  const reason = reasonNamed(message.reason?.name);
  return (
    reason !== undefined && silencesMinion(reason) && message.shape !== "mention" && message.shape !== "command-log"
  );
}

/** A minion whose key is pending says so at every try, so this many tries without a word show that it got in. */
const QUIET_TRIES = 10;

/** The next line of the same minion's log, if that shows it running long after its tries had stopped. */
function quietAfterTries({ facts }: RuleContext, { message, last, count }: Episode): number | undefined {
  if (message.reason?.name !== "key-pending" || message.side !== "minion" || count < 2) return undefined;
  const next = facts.messages.episodes.find(
    ({ message: { provenance, host } }) =>
      provenance.place > last.place && sourceOf(provenance.place) === sourceOf(last.place) && host === message.host,
  )?.message;
  if (next?.side !== "minion" || (isSilencing(next) && next.reason?.name !== "minion-stopped")) return undefined;
  const quiet = Math.max(MINUTE, (QUIET_TRIES * (last.at - message.provenance.at)) / (count - 1));
  return next.provenance.timing !== "guess" && next.provenance.at - last.at > quiet ? next.provenance.at : undefined;
}

/** A logged error that keeps a minion from its jobs is over once the minion has returned one. */
export function loggedRecovery(
  context: RuleContext,
  episode: Episode,
  owner: Minion | undefined,
): Recovery | undefined {
  const { message, last } = episode;
  if (!isSilencing(message) || last.timing === "guess") return undefined;
  const at = (owner && firstPublishedReturn(context, owner, last.at)?.at) ?? quietAfterTries(context, episode);
  return at === undefined ? undefined : { by: "already", at };
}

/** Whether the episode and the occurrence fall into one stretch in which the minion was not heard of. */
function fitsInTime({ message, last, jids }: Episode, { job, citation }: Occurrence, minion: Minion): boolean {
  const start: Provenance = job?.start ?? citation.provenance;
  if (jids.has(job?.jid ?? "") || last.timing === "guess" || !isRealTime(start.at)) return true;
  const [from, to] = [message.provenance.at - SLACK, last.at + SLACK];
  const end = job?.endAt ?? start.at;
  if (from <= end && to >= start.at) return true;
  const [earlier, later] = to < start.at ? [to, start.at] : [end, from];
  return later - earlier < FURTHEST && (minion.activity.firstAfter(LIFE, earlier)?.at ?? later) >= later;
}

function withLog(occurrence: Occurrence, minion: Minion, episodes: Episode[], isInferred: boolean): Occurrence {
  // Of several faults that do not follow from one another, the latest is the one that still keeps it away.
  const { message } = unexplained(episodes, (each) => each.message.reason).reduce((latest, each) =>
    each.last.at > latest.last.at ? each : latest,
  );
  // What the bus shows of a key is more exact than the minion's own words for it.
  const isExact = occurrence.reason?.name.startsWith("key-") === true;
  const reason = ((isExact && occurrence.reason) || message.reason) as ReasonMatch;
  const advise = (): Advice => {
    const own = occurrence.advise();
    const told = adviceOfReason(reason);
    const whose = message.side === "master" ? "the master's log" : message.shape === "printed" ? "it" : "its log";
    const inference = `The log does not say whose it is. It is assumed to come from ${minion.id}, the only minion that was silent at that time.`;
    return {
      ...told,
      // That the service is down says nothing of why, and the job itself may have stopped it.
      ...(ONLY_STOPPED.includes(reason.name) && { suspects: [...disruptions(true), ...(told.suspects ?? [])] }),
      title: `${minion.id}${occurrence.job ? " did not return" : ""}: ${told.title}`,
      remarks: isInferred ? inference : undefined,
      isInferred: isInferred && !isExact,
      evidence: [...own.evidence, { provenance: message.provenance, note: `${whose} says: ${quotedLine(message)}` }],
    };
  };
  const confidence = isInferred && !isExact ? "medium" : "high";
  return { ...occurrence, message, reason, confidence, advise };
}

/** One logged fault can look like `offline` in one job and like `unknown` in the next, and is still one finding. */
function withOneCode(occurrences: Occurrence[]): Occurrence[] {
  const faultOf = ({ minion, reason }: Occurrence): string => `${minion} ${reason?.name}`;
  const offline = new Map(
    occurrences.filter(({ rule, message }) => message && rule.code === "offline").map((each) => [faultOf(each), each]),
  );
  return occurrences.map((each) => {
    const other = each.message && each.rule.code === "unknown" ? offline.get(faultOf(each)) : undefined;
    return other ? { ...each, rule: other.rule, outcome: other.outcome } : each;
  });
}

/**
 * Gives a minion's silence, or its refused key, the reason that a log shows for it.
 * The episodes that are thereby accounted for are added to `used`.
 */
export function explainByLogs(context: RuleContext, occurrences: Occurrence[], used: Set<Episode>): Occurrence[] {
  const { facts, logOwners } = context;
  const episodes = facts.messages.episodes.filter((episode) => isSilencing(episode.message) && !used.has(episode));
  if (episodes.length === 0) return occurrences;
  const open = groupBy(
    occurrences.filter(({ logsMayExplain }) => logsMayExplain),
    ({ minion }) => facts.findMinion(minion ?? "") as Minion,
  );
  const fits = (episode: Episode, minion: Minion): boolean =>
    open.get(minion)?.some((each) => fitsInTime(episode, each, minion)) === true;
  const owned = new Map<Minion, Episode[]>();
  const inferred = new Set<Episode>();
  const unowned = new Map<string, Episode[]>();
  for (const episode of episodes) {
    const { message } = episode;
    const owner = logOwners.ofMessage(message);
    // The master's own troubles are no minion's, and a host of another name is another minion.
    const mayBeAMinions =
      message.side === "master"
        ? reasonNamed(message.reason?.name)?.fault === "minion"
        : !message.host || open.size === 1;
    if (owner) addTo(owned, owner, episode);
    else if (mayBeAMinions) addTo(unowned, `${sourceOf(message.provenance.place)} ${message.host}`, episode);
  }
  for (const log of unowned.values()) {
    const latest = log.slice(-MOST_COMPARED);
    const [only, another] = [...open.keys()].filter((minion) => latest.some((episode) => fits(episode, minion)));
    for (const episode of only && !another ? log : []) {
      addTo(owned, only as Minion, episode);
      inferred.add(episode);
    }
  }
  const explained = occurrences.map((occurrence) => {
    const minion = occurrence.logsMayExplain ? facts.findMinion(occurrence.minion ?? "") : undefined;
    const near =
      (minion &&
        owned
          .get(minion)
          ?.slice(-MOST_COMPARED)
          .filter((each) => fitsInTime(each, occurrence, minion))) ??
      [];
    // Clocks differ, so trouble that a return has outlasted gives way only where there is other trouble.
    const start = occurrence.job?.start.at ?? occurrence.citation.provenance.at;
    const lasting = near.filter(
      ({ last }) => last.timing === "guess" || !(minion && firstPublishedReturn(context, minion, last.at, start)),
    );
    const fitting = lasting.length > 0 ? lasting : near;
    for (const episode of fitting) used.add(episode);
    const isInferred = fitting.every((episode) => inferred.has(episode));
    return minion && fitting.length > 0 ? withLog(occurrence, minion, fitting, isInferred) : occurrence;
  });
  return withOneCode(explained);
}
