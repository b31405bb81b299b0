import { type Message, sourceOf } from "../input/observation.js";
import { isInSameFile, isSameError, quotedLine } from "../salt/errors/identity.js";
import { type Failure, isFailure } from "../salt/errors/parsed-error.js";
import { digest, generalize, openingOf } from "../salt/fingerprint.js";
import { isKnownNoise } from "../salt/known-faults/catalog.js";
import { reasonNamed } from "../salt/reasons/catalog.js";
import { declaresToExplain, explains, thingOf } from "../salt/reasons/precedence.js";
import { MINUTE, SECOND } from "../salt/time.js";
import { groupBy } from "../salt/values.js";
import type { Episode } from "../store/messages.js";
import { FAILURE_RULES } from "./catalog.js";
import type { RuleContext } from "./context.js";
import { confidenceOf, errorSubject, failureAdvice } from "./failures.js";
import { explainByLogs, isSilencing, loggedRecovery } from "./log-evidence.js";
import type { Occurrence, Severity } from "./rule.js";
import { loggedError, messageAdvice } from "./rules/logged-error.js";
import { printedError } from "./rules/printed-error.js";

/** One failure is logged in several records, at once and on neighbouring lines. */
const [SAME_MOMENT, SAME_PLACE] = [SECOND, 60];
/** With no times, only a record on the next few lines is taken to follow from another. */
const NEXT_LINES = 3;
/** Timeouts go on for a while around what causes them. */
const SAME_OUTAGE = 10 * MINUTE;
const [MOST_NEIGHBOURS, MOST_FAILURES] = [50, 500];

const isLogged = ({ shape }: Message): boolean => shape === "error" || shape === "warning" || shape === "command-log";

function severityOf(message: Message): Severity {
  const reason = reasonNamed(message.reason?.name);
  if (reason ? reason.severity === "info" : isKnownNoise(message)) return "info";
  // Another program's words prove less: they may be a quotation, or come from a check that was meant to fail.
  if (message.shape === "mention" || message.shape === "command-log")
    return reason && !reason.isSymptom ? "error" : "warning";
  if (message.shape === "warning" && message.reason?.from === undefined) return "warning";
  return (isLogged(message) && reason?.severity) || "error";
}

/** Tells whether a failed return that the input holds is what a message speaks of. */
function failedReturnTest(context: RuleContext, occurrences: Occurrence[]): (message: Message) => boolean {
  const failed = occurrences.filter((each): each is Occurrence & { failure: Failure } => each.failure !== undefined);
  const distinct = [...new Map(failed.map((each) => [`${each.subject} ${each.reason?.name}`, each])).values()];
  const failedMinions = new Set(failed.map(({ minion }) => minion));
  const hasSilence = occurrences.some(({ outcome }) => outcome?.status === "silent");
  const hasFailure = failed.length > 0 || context.jobs.some((job) => job.unplacedError);
  const statesRan = context.jobs.some((job) => job.shows.witness === "command" && job.answered > 0);
  distinct.splice(MOST_FAILURES);
  return (message) => {
    const { shape, reason, side, provenance } = message;
    if (shape === "failure" || shape === "silence") return shape === "failure" ? hasFailure : hasSilence;
    const owner = context.logOwners.ofMessage(message);
    if (owner && failedMinions.size > 0 && !failedMinions.has(owner.id) && !failedMinions.has("local")) return false;
    // Printed beside the results, such a line tells of a failure that they show, or of a check that did no harm.
    const isOfCheck = statesRan && provenance.timing === "guess" && !context.pasted.complaint;
    if (shape === "command-log" && !reason && (hasFailure || isOfCheck)) return true;
    // The same error on the master is another host's, unless it is about this minion's pillar.
    const isMastersOwn = side === "master" && isLogged(message) && provenance.timing !== "guess";
    return distinct.some(
      ({ failure, minion }) =>
        (!isMastersOwn || minion === undefined || failure.cause === "pillar-error") &&
        (isSameError(message, failure) || (explains(failure.reason, reason) && !isSilencing(message))),
    );
  };
}

function isNear({ provenance: a }: Message, { provenance: b }: Message, lines = SAME_PLACE): boolean {
  const isTimed = a.timing !== "guess" && b.timing !== "guess";
  return (
    Math.abs(a.place - b.place) < (isTimed ? SAME_PLACE : lines) && (!isTimed || Math.abs(a.at - b.at) < SAME_MOMENT)
  );
}

/** Whether an unknown error is the cause of the general one that comes right after it. */
const leadsTo = (cause: Message, effect: Message): boolean =>
  reasonNamed(effect.reason?.name)?.followsCause === true &&
  cause.shape === "error" &&
  !cause.reason &&
  cause.provenance.place < effect.provenance.place &&
  isNear(cause, effect, NEXT_LINES);

/** Whether `other` is the cause of what `episode` only repeats or follows from. */
function follows(episode: Episode, other: Episode): boolean {
  const [mine, theirs] = [episode.message, other.message];
  if (leadsTo(theirs, mine) || leadsTo(mine, theirs)) return leadsTo(theirs, mine);
  if (mine.cause)
    return theirs.provenance.place < mine.provenance.place && theirs.cause === mine.cause && isInSameFile(mine, theirs);
  if (theirs.cause && isNear(mine, theirs) && isSameError(mine, theirs)) return true;
  const [own, cause] = [reasonNamed(mine.reason?.name), reasonNamed(theirs.reason?.name)];
  const isExplained = own ? explains(theirs.reason, mine.reason) : cause ? cause.severity !== "info" : theirs.cause;
  // A symptom that is merely mentioned is itself left out beside any error.
  if (!isExplained || (theirs.shape === "mention" && cause?.isSymptom)) return false;
  const isTimed = mine.provenance.timing !== "guess" && theirs.provenance.timing !== "guess";
  const gap = Math.max(mine.provenance.at - other.last.at, theirs.provenance.at - episode.last.at);
  const isDeclared = declaresToExplain(cause, own);
  // Somebody told it to stop, so only an error at that very moment can be the reason.
  if (own?.name === "minion-stopped" && isTimed) return isNear(mine, theirs);
  if (isSilencing(mine) && own?.isSymptom)
    return (isSilencing(theirs) || isDeclared || cause?.fault === "master") && (!isTimed || gap < SAME_OUTAGE);
  if (isTimed || isDeclared) return isNear(mine, theirs);
  // With no times, only what is plainly part of another error is taken for it.
  return mine.shape === "failure" || (isNear(mine, theirs) && (mine.shape === "command-log" || !isLogged(mine)));
}

function occurrenceOf(context: RuleContext, episode: Episode, effect: Message | undefined): Occurrence {
  const { message, last, count } = episode;
  const { reason, side } = message;
  const owner = context.logOwners.ofMessage(message);
  const line = quotedLine(message);
  const first = { provenance: message.provenance, note: line };
  const common = {
    minion: owner?.id,
    message,
    reason,
    citation: { provenance: last, note: last.quote ?? line },
    repeats: { count, first: message.provenance },
  };
  if (isFailure(message)) {
    const isOfRunner = side === "master" && message.cause === "function-unavailable";
    const minion = isOfRunner ? undefined : (owner ?? context.facts.unnamedMinion());
    return {
      ...common,
      rule: FAILURE_RULES[message.cause],
      subject: errorSubject(context, message, undefined, minion),
      failure: message,
      confidence: confidenceOf(message),
      advise: () => failureAdvice({ failure: message, job: undefined, minion, context }, first),
    };
  }
  // A master that is down is one finding, however many minions log it while another master serves them.
  const isOfMinion =
    owner !== undefined && reason !== undefined && !context.masters.servedDuring({ message, last, count }, owner);
  const isOfMaster = side === "master" && reasonNamed(reason?.name)?.fault === "host";
  const whose = isOfMinion ? `-${owner.id}` : isOfMaster ? "-master" : "";
  const rule = { ...(isLogged(message) ? loggedError : printedError), severity: severityOf(message) };
  return {
    ...common,
    rule: isOfMinion ? { ...rule, scope: "minion" } : rule,
    subject: reason
      ? `${reason.name}${whose}\n${digest(thingOf(reason) ?? "")}`
      : `${digest(openingOf(message.words))}\n${digest(generalize(line))}`,
    confidence: reason ? "high" : effect ? "medium" : "low",
    recovery: loggedRecovery(context, episode, owner),
    advise: () => messageAdvice(message, owner, first, effect),
  };
}

/** Lets the errors that stand outside any return explain the occurrences, and makes occurrences of those that are left. */
export function withMessages(context: RuleContext, found: Occurrence[], used: Set<Episode>): Occurrence[] {
  const { episodes } = context.facts.messages;
  if (episodes.length === 0) return found;
  const explained = explainByLogs(context, found, used);
  const isOfFailedReturn = failedReturnTest(context, explained);
  const made = [...groupBy(episodes, ({ message }) => sourceOf(message.provenance.place)).values()].flatMap((log) =>
    log
      .sort((a, b) => a.message.provenance.place - b.message.provenance.place)
      .flatMap((episode, at) => {
        const { message } = episode;
        const neighbours = log.slice(Math.max(0, at - MOST_NEIGHBOURS), at + MOST_NEIGHBOURS);
        const isTold =
          used.has(episode) ||
          isOfFailedReturn(message) ||
          neighbours.some((other) => other !== episode && follows(episode, other));
        return isTold
          ? []
          : occurrenceOf(context, episode, neighbours.find((other) => leadsTo(message, other.message))?.message);
      }),
  );
  // A general error that is merely mentioned is a last resort, and a command's log line gives way to the state's.
  const isWeak = ({ message, rule }: Occurrence): boolean => message?.shape === "mention" && rule.severity !== "error";
  const hasBetter = [...explained, ...made].some(({ rule }) => rule.severity === "error");
  const logged = new Set(made.map(({ message }) => message && isLogged(message) && message.reason?.name));
  const isRepeated = ({ message }: Occurrence): boolean =>
    message?.reason !== undefined && !isLogged(message) && logged.has(message.reason.name);
  return [...explained, ...made.filter((each) => !(hasBetter && isWeak(each)) && !isRepeated(each))];
}
