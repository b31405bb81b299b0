import { type Message, sourceOf } from "../input/observation.js";
import type { Failure } from "../salt/failure.js";
import { digest, generalize } from "../salt/fingerprint.js";
import { reasonNamed } from "../salt/reasons/catalog.js";
import { MINUTE, SECOND } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Episode } from "../store/messages.js";
import type { Advice } from "./advice.js";
import { FAILURE_RULES } from "./catalog.js";
import type { RuleContext } from "./context.js";
import { failureAdvice, subjectOf } from "./failures.js";
import { depthOf, explainByLogs, isSilencing } from "./log-evidence.js";
import type { Occurrence, Severity } from "./rule.js";
import { loggedError, messageAdvice } from "./rules/logged-error.js";
import { printedError } from "./rules/printed-error.js";

/** One failure is logged in several records, at once and on neighbouring lines. */
const [SAME_MOMENT, SAME_PLACE] = [SECOND, 60];
/** Timeouts go on for a while around what causes them. */
const SAME_OUTAGE = 10 * MINUTE;
const MOST_NEIGHBOURS = 50;

const isLogged = ({ shape }: Message): boolean => shape === "error" || shape === "warning" || shape === "command-log";

function severityOf(message: Message): Severity {
  const reason = reasonNamed(message.reason?.name);
  if (reason?.severity === "info") return "info";
  // Another program's words prove less: they may be a quotation, or come from a check that was meant to fail.
  const isSaltsOwn = message.reason?.from !== undefined;
  if (message.shape === "mention" || message.shape === "command-log")
    return reason && !reason.isSymptom ? "error" : "warning";
  return message.shape === "warning" && !isSaltsOwn
    ? "warning"
    : isLogged(message)
      ? (reason?.severity ?? "error")
      : "error";
}

/** Tells whether a failed return that the input holds is what a message speaks of. */
function accountant(context: RuleContext, occurrences: Occurrence[]): (message: Message) => boolean {
  const failed = occurrences.filter((each): each is Occurrence & { failure: Failure } => each.failure !== undefined);
  const distinct = [...new Map(failed.map((each) => [`${each.subject} ${each.reason?.name}`, each])).values()].slice(
    0,
    500,
  );
  const failedMinions = new Set(failed.map(({ minion }) => minion));
  const hasSilence = occurrences.some(({ outcome }) => outcome?.status === "silent");
  const hasFailure = failed.length > 0 || context.jobs.some((job) => job.unplacedError);
  const statesRan = context.jobs.some((job) => job.shows.witness === "command" && job.answered > 0);
  return (message) => {
    const { shape, reason, failure: own, text, side } = message;
    if (shape === "failure" || shape === "silence") return shape === "failure" ? hasFailure : hasSilence;
    const owner = context.logOwners.ofMessage(message);
    if (owner && failedMinions.size > 0 && !failedMinions.has(owner.id) && !failedMinions.has("local")) return false;
    // Printed beside the results, such a line tells of a failure that they show, or of a check that did no harm.
    if (
      shape === "command-log" &&
      (reason ? false : hasFailure || (statesRan && message.provenance.timing === "guess"))
    )
      return true;
    return distinct.some(({ failure, minion }) => {
      // A minion is told less than the master logs, and the same error on the master is another host's.
      if (side === "master" && isLogged(message) && minion !== undefined && message.provenance.timing !== "guess")
        return false;
      if (reason)
        return (
          reason.name === failure.reason?.name ||
          (depthOf(failure.reason) < depthOf(reason) &&
            reasonNamed(reason.name)?.isSymptom === true &&
            !isSilencingText(message))
        );
      if (own) return own.cause === failure.cause && (own.sls === failure.sls || own.message === failure.message);
      const [start, said] = [failure.message.slice(0, 60), text.replace(/^Comment: /, "").slice(0, 60)];
      return (
        (start.length > 10 && text.includes(start)) ||
        (said.length > 10 && failure.message.includes(said)) ||
        (failure.source !== undefined && text.includes(failure.source)) ||
        text.startsWith("{…}")
      );
    });
  };
}

const isSilencingText = (message: Message): boolean =>
  isSilencing({ message, last: message.provenance, count: 1, jids: new Set() });

/** Whether `other` is the cause of what `episode` only repeats or follows from. */
function follows(episode: Episode, other: Episode): boolean {
  const [mine, theirs] = [episode.message, other.message];
  const cause = reasonNamed(theirs.reason?.name);
  const isSymptom = !mine.reason || reasonNamed(mine.reason.name)?.isSymptom === true;
  if (
    !isSymptom ||
    mine.failure ||
    !(cause ? cause.severity !== "info" : theirs.failure) ||
    depthOf(theirs.reason) > depthOf(mine.reason)
  )
    return false;
  // A symptom that is merely mentioned is itself left out beside any error.
  if (theirs.shape === "mention" && cause?.isSymptom) return false;
  // A symptom on one side does not follow from a symptom on the other.
  const isOfOtherSide =
    cause?.isSymptom && cause.fault === "minion" && reasonNamed(mine.reason?.name)?.fault === "master";
  if (mine.reason && (mine.reason.name === theirs.reason?.name || isOfOtherSide)) return false;
  const isTimed = mine.provenance.timing !== "guess" && theirs.provenance.timing !== "guess";
  const gap = Math.max(mine.provenance.at - other.last.at, theirs.provenance.at - episode.last.at);
  if (isSilencing(episode)) return (isSilencing(other) || cause?.fault === "master") && (!isTimed || gap < SAME_OUTAGE);
  const isNear = Math.abs(mine.provenance.place - theirs.provenance.place) < SAME_PLACE;
  if (isTimed) return isNear && Math.abs(mine.provenance.at - theirs.provenance.at) < SAME_MOMENT;
  // With no times, only what is plainly part of another error is taken for it.
  return mine.shape === "failure" || (isNear && (mine.shape === "command-log" || !isLogged(mine)));
}

function occurrenceOf(context: RuleContext, { message, last, count }: Episode): Occurrence {
  const { failure, reason, side, text } = message;
  const owner = context.logOwners.ofMessage(message);
  const first = { provenance: message.provenance, note: text };
  const common = {
    minion: owner?.id,
    reason,
    confidence: message.shape === "mention" ? ("medium" as const) : ("high" as const),
    citation: { provenance: last, note: last.quote ?? text },
    repeats: { count, first: message.provenance },
  };
  if (failure) {
    const isOfRunner = side === "master" && failure.cause === "function-unavailable";
    const minion = isOfRunner ? undefined : (owner ?? context.facts.unnamedMinion());
    const advise = () => failureAdvice({ failure, job: undefined, minion, context }, first);
    return {
      ...common,
      rule: FAILURE_RULES[failure.cause],
      subject: subjectOf(context, failure, undefined, minion),
      failure,
      advise,
    };
  }
  const isOfMinion = owner !== undefined && reason !== undefined;
  const rule = { ...(isLogged(message) ? loggedError : printedError), severity: severityOf(message) };
  const whose = isOfMinion
    ? owner.id
    : side === "master" && reasonNamed(reason?.name)?.fault === "host"
      ? "master"
      : undefined;
  return {
    ...common,
    rule: isOfMinion ? { ...rule, scope: "minion" } : rule,
    subject: reason ? [reason.name, whose].filter(Boolean).join("-") : digest(generalize(text)),
    advise: () => messageAdvice(message, owner, first),
  };
}

/** A minion is told only that its pillar does not render. The master's log has the error. */
function withMastersWords(occurrences: Occurrence[], episodes: Episode[]): Occurrence[] {
  const logged = episodes
    .filter(({ message }) => isLogged(message) && message.reason?.name === "pillar-render-error")
    .slice(-MOST_NEIGHBOURS);
  return occurrences.map((occurrence) => {
    const sls = occurrence.failure?.cause === "pillar-error" ? occurrence.failure.sls : undefined;
    const { message } =
      (sls &&
        logged.findLast(
          (each) => each.message.text.includes(`'${sls}'`) && !each.message.text.includes("see master log"),
        )) ||
      {};
    if (!message) return occurrence;
    const advise = (): Advice => {
      const own = occurrence.advise();
      return {
        ...own,
        evidence: [...own.evidence, { provenance: message.provenance, note: `the master's log says: ${message.text}` }],
      };
    };
    return { ...occurrence, advise };
  });
}

/** Lets the errors that stand outside any return explain the occurrences, and makes occurrences of those that are left. */
export function withMessages(context: RuleContext, found: Occurrence[], used: Set<Episode>): Occurrence[] {
  const { episodes } = context.facts.messages;
  if (episodes.length === 0) return found;
  const explained = explainByLogs(context, found, used);
  const isAccountedFor = accountant(context, explained);
  const standing = [...groupBy(episodes, ({ message }) => sourceOf(message.provenance.place)).values()].flatMap((log) =>
    log
      .sort((a, b) => a.message.provenance.place - b.message.provenance.place)
      .filter((episode, at) => {
        const neighbours = log.slice(Math.max(0, at - MOST_NEIGHBOURS), at + MOST_NEIGHBOURS);
        return (
          !used.has(episode) &&
          !isAccountedFor(episode.message) &&
          !neighbours.some((other) => other !== episode && follows(episode, other))
        );
      }),
  );
  const made = standing.map((episode) => ({ episode, occurrence: occurrenceOf(context, episode) }));
  // A general error that is merely mentioned is a last resort, and a command's log line gives way to the state's.
  const isWeak = ({ episode: { message }, occurrence }: (typeof made)[number]): boolean =>
    message.shape === "mention" && occurrence.rule.severity !== "error";
  const hasBetter = [...explained, ...made.filter((each) => !isWeak(each)).map(({ occurrence }) => occurrence)].some(
    ({ rule }) => rule.severity === "error",
  );
  const told = new Set(
    made.filter(({ episode }) => isLogged(episode.message)).map(({ episode }) => episode.message.reason?.name),
  );
  const isRepeated = ({ message }: Episode): boolean =>
    !isLogged(message) && message.reason !== undefined && told.has(message.reason.name);
  return [
    ...withMastersWords(explained, episodes),
    ...made
      .filter((each) => !(hasBetter && isWeak(each)) && !isRepeated(each.episode))
      .map(({ occurrence }) => occurrence),
  ];
}
