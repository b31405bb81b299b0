import type { Provenance } from "../input/observation.js";
import { MINUTE, SECOND } from "../salt/time.js";
import { kindsOf, LIFE, type MinionEvent, REFRESHES, REPLY_KINDS, SIGN_INS } from "../store/activity.js";
import type { Minion } from "../store/minion.js";
import type { RuleContext } from "./context.js";

/** A starting minion signs in, asks for its pillar and announces itself, well within this time. */
export const STARTUP_TIME = MINUTE;
/** A minion takes jobs from the moment at which it sends its start, which may arrive this much later. */
const START_DELAY = 5 * SECOND;
const ANSWERS = kindsOf("answer");
const NEVER = Number.NEGATIVE_INFINITY;

/** A slow pillar can hold up a start for longer than usual, but the minion answers no job meanwhile. */
function signedInFor({ activity }: Minion, { at }: Provenance): boolean {
  const signIn = activity.lastUpTo(SIGN_INS, at)?.at ?? NEVER;
  return at - signIn <= STARTUP_TIME || signIn > (activity.lastUpTo(REPLY_KINDS, at - START_DELAY)?.at ?? 0);
}

/** A request that a sign-in or an answer to a probe follows was the old process's, as for a state run. */
function askedForPillarFor({ activity }: Minion, { at }: Provenance): boolean {
  const refresh = activity.lastUpTo(REFRESHES, at)?.at ?? NEVER;
  const signIn = activity.lastUpTo(SIGN_INS, at)?.at ?? NEVER;
  // A slow host may load its modules for minutes, and sends nothing meanwhile.
  const wasLoading = activity.lastUpTo(LIFE, at - START_DELAY)?.at === refresh && refresh - signIn <= STARTUP_TIME;
  if (wasLoading && signIn < refresh) return true;
  const answer = activity.lastUpTo(ANSWERS, at - START_DELAY)?.at ?? NEVER;
  return at - refresh <= (refresh < Math.max(signIn, answer) ? START_DELAY : STARTUP_TIME);
}

/** The input shows both steps that a new process takes before its start event. */
export const isSureStart = (minion: Minion, start: Provenance): boolean =>
  signedInFor(minion, start) && askedForPillarFor(minion, start);

/**
 * A minion that only reconnects can announce a start too, as those of 3007.16 and 3008 do. It then leaves out the
 * sign-in or the request for pillar, which says something only where the input would show that step.
 */
export function isReconnect(context: RuleContext, minion: Minion, start: Provenance): boolean {
  if (minion.busSignIns && !signedInFor(minion, start)) return true;
  return !askedForPillarFor(minion, start) && context.showsRefreshesOf(minion);
}

/** The first time after that at which the minion's process really started. */
export function startAfter(context: RuleContext, minion: Minion, at: number): MinionEvent | undefined {
  if (minion.starts + minion.legacyStarts === 0) return undefined;
  const activity = context.activityOf(minion);
  let start = activity.firstAfter(minion.startKinds, at);
  while (start && isReconnect(context, minion, start)) start = activity.firstAfter(minion.startKinds, start.at);
  return start;
}
