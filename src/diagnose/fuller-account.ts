import { type Message, type Provenance, sourceOf } from "../input/observation.js";
import type { Failure } from "../salt/errors/parsed-error.js";
import { MASKED_ERROR } from "../salt/errors/returned.js";
import type { RuleContext } from "./context.js";

const MOST_COMPARED = 200;
/** What a minion is told of its pillar's error, since the error itself may quote secrets. */
const WITHHELD = /Please see master log/;

function tellsMore(logged: Message, failure: Failure, { place }: Provenance): boolean {
  if (failure.cause === "pillar-error") {
    const isOfSameFile = failure.sls !== undefined && logged.reason?.facts.sls === failure.sls;
    return (
      (isOfSameFile || failure.words.includes(MASKED_ERROR)) &&
      logged.reason?.name === "pillar-render-error" &&
      !WITHHELD.test(logged.words)
    );
  }
  const isAbove = sourceOf(logged.provenance.place) === sourceOf(place) && logged.provenance.place < place;
  const program = (command = ""): string | undefined => /[^\s/]+(?=\s|$)/.exec(command)?.[0];
  return (
    logged.shape === "command-log" &&
    !logged.lacksOutput &&
    isAbove &&
    program(logged.command) === program(failure.command)
  );
}

/** A failure whose own text lacks the error, joined with the record of a log that has it. */
export function fullerAccountOf(
  { facts }: RuleContext,
  failure: Failure,
  provenance: Provenance,
): { failure: Failure; logged: Message } | undefined {
  if (!failure.lacksOutput && !(failure.cause === "pillar-error" && WITHHELD.test(failure.words))) return undefined;
  const logged = facts.messages.episodes
    .slice(-MOST_COMPARED)
    .findLast((each) => tellsMore(each.message, failure, provenance))?.message;
  if (!logged) return undefined;
  const { message, detail, words, reason, exceptions, excerpt, file, isForeign, source, reads, exitCode } = logged;
  const told = { words, reason, exceptions, excerpt, file, isForeign, source, reads, exitCode, lacksOutput: false };
  return { failure: { ...failure, ...told, message: detail ?? message }, logged };
}
