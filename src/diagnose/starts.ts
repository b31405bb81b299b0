import type { Provenance } from "../input/observation.js";
import { MINUTE, SECOND } from "../salt/time.js";
import { type MinionEvent, REFRESHES, SIGN_INS } from "../store/activity.js";
import type { Minion } from "../store/minion.js";
import type { RuleContext } from "./context.js";

/** A starting minion signs in, asks for its pillar and announces itself, well within this time. */
export const STARTUP_TIME = MINUTE;

/** Since 3008 a minion that only reconnects announces a start too, but it asks for no pillar first. */
export function isReconnect(context: RuleContext, { activity }: Minion, start: Provenance): boolean {
  if (!context.isSince3008) return false;
  const refresh = activity.lastUpTo(REFRESHES, start.at)?.at ?? Number.NEGATIVE_INFINITY;
  const signIn = activity.lastUpTo(SIGN_INS, start.at)?.at ?? Number.NEGATIVE_INFINITY;
  return start.at - refresh > STARTUP_TIME || (refresh < signIn && start.at - refresh > 5 * SECOND);
}

/** The first time after that at which the minion's process really started. */
export function startAfter(context: RuleContext, minion: Minion, at: number): MinionEvent | undefined {
  if (minion.starts + minion.legacyStarts === 0) return undefined;
  const activity = context.activityOf(minion);
  let start = activity.firstAfter(minion.startKinds, at);
  while (start && isReconnect(context, minion, start)) start = activity.firstAfter(minion.startKinds, start.at);
  return start;
}
