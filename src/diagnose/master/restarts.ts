import { PROBE_FUNCTION } from "../../salt/functions.js";
import { formatDuration, HOUR, MINUTE, SECOND } from "../../salt/time.js";
import { kindsOf, LIFE, type MinionEvent, REPLY_KINDS } from "../../store/activity.js";
import type { Minion } from "../../store/minion.js";
import type { Citation } from "../advice.js";
import type { RuleContext } from "../context.js";
import { count } from "../phrases.js";
import { isReconnect, STARTUP_TIME, startAfter } from "../starts.js";
import { joinOverlapping, type MasterTrouble, sampleOf, wasCaught } from "./trouble.js";

/** Minions spread their sign-ins over `random_reauth_delay`, which is at most this by default. */
const ONE_WAVE = MINUTE;
/** A probe or a job that goes out just before the master stops, or just after it is back, is lost too. */
const SLACK = 15 * SECOND;
const LONGEST_RESTART = 10 * MINUTE;
const SHARE = 2 / 3;
const CONNECTIONS = kindsOf("accept", "start", "legacy-start");

interface Return {
  minion: Minion;
  /** A sign-in, or the start event of a minion that has only reconnected. */
  signIn: MinionEvent;
  /** The last thing that it did with the master's old session key. */
  before: MinionEvent;
}

/** The sign-ins that nothing on the minion's side explains, nor a rotation of the master's key. */
function unpromptedSignIns(context: RuleContext, minion: Minion): Return[] {
  const { facts } = context;
  const { activity } = minion;
  const isReconnection = (event: MinionEvent): boolean =>
    event.kind !== "accept" && isReconnect(context, minion, event);
  return activity.all(CONNECTIONS).flatMap((signIn, index, all) => {
    const before = activity.lastUpTo(LIFE, signIn.at - 1);
    if (!before || before.kind === "accept" || signIn.timing === "guess") return [];
    if (signIn.kind !== "accept" && !isReconnection(signIn)) return [];
    // A minion that has reconnected signs in only for its next job, however much later that comes.
    const previous = all[index - 1];
    if (signIn.kind === "accept" && previous && signIn.at - previous.at > ONE_WAVE && isReconnection(previous))
      return [];
    const wasHeardThroughout = facts.listenedSince(before) >= signIn.at - before.at;
    const isRotation = facts.keyRotations.some((at) => at > before.at - STARTUP_TIME && at <= signIn.at);
    const isStart = (startAfter(context, minion, signIn.at)?.at ?? Number.POSITIVE_INFINITY) - signIn.at < STARTUP_TIME;
    const next = minion.usesSaltCall ? activity.firstAfter(REPLY_KINDS, signIn.at) : undefined;
    const isOwnCall = next && facts.jobBySerial(next.job)?.origin === "salt-call";
    return wasHeardThroughout && !isRotation && !isStart && !isOwnCall ? [{ minion, signIn, before }] : [];
  });
}

function restart(from: number, to: number, confidence: "high" | "medium", citation: Citation): MasterTrouble {
  return {
    reason: "master-restarted",
    from,
    to: to + SLACK,
    confidence,
    title: confidence === "high" ? "the master restarted" : "the master restarted, or was cut off from all its minions",
    evidence: [citation],
    explains: (silence) => wasCaught(silence, from, to + SLACK, SLACK),
  };
}

function signInWaves(context: RuleContext): MasterTrouble[] {
  const fleet = context.facts.minions.filter((minion) => minion.lastSeenAt !== undefined);
  const alive = sampleOf(fleet);
  const signedIn = alive.filter((minion) => minion.activity.has(CONNECTIONS));
  if (signedIn.length < 2 || signedIn.length < alive.length / 4) return [];
  const waves: Return[][] = [];
  for (const each of signedIn
    .flatMap((minion) => unpromptedSignIns(context, minion))
    .sort((a, b) => a.signIn.at - b.signIn.at)) {
    if (each.signIn.at - (waves.at(-1)?.at(-1)?.signIn.at ?? 0) > ONE_WAVE) waves.push([]);
    waves.at(-1)?.push(each);
  }
  return waves.flatMap((wave) => {
    const [{ signIn: first }, { signIn: last }] = [wave[0] as Return, wave.at(-1) as Return];
    const size = new Set(wave.map(({ minion }) => minion)).size;
    if (size < 2 || size < signedIn.length / 4 || last.at - first.at > LONGEST_RESTART) return [];
    const wereUp = alive.filter(({ activity }) => (activity.lastUpTo(LIFE, first.at - 1)?.at ?? 0) > first.at - HOUR);
    if (size < SHARE * wereUp.length) return [];
    const from = wave.reduce((latest, { before }) => (before.at < first.at ? Math.max(latest, before.at) : latest), 0);
    const time = formatDuration((last.at - first.at) / SECOND);
    const note = `${alive.length < fleet.length ? `${size} of a sample of ${count(alive.length, "minion")}` : count(size, "minion")} ${first.kind === "accept" ? "signed in" : "connected"} again within ${time}; none had restarted, and no key was rotated`;
    return [restart(Math.max(from, first.at - LONGEST_RESTART), last.at, "medium", { provenance: first, note })];
  });
}

/** The master makes a new key for local commands as it starts, so one that was waiting is turned away. */
function refusedProbes({ facts }: RuleContext): MasterTrouble[] {
  return facts.refusals.all
    .filter(
      ({ fun, isOfLogin, user }) => fun === PROBE_FUNCTION && isOfLogin && /^(?:root|salt|sudo_.*|)$/.test(user ?? ""),
    )
    .map(({ first }) =>
      restart(first.at - MINUTE, first.at + ONE_WAVE, "high", {
        provenance: first,
        note: "the master refused the find_job of a salt command that was still waiting, as it does after a restart",
      }),
    );
}

/** A stop in the master's log is a restart if the bus has events soon after it, or the master turns a command away. */
function loggedStops({ facts }: RuleContext): MasterTrouble[] {
  const refusals = facts.messages.episodes.filter(
    ({ message }) => message.reason?.name === "not-permitted" && message.provenance.timing !== "guess",
  );
  return facts.messages.episodes.flatMap(({ message: { reason, provenance }, last }) => {
    if (reason?.name !== "master-down" || reason.from !== "master" || provenance.timing === "guess") return [];
    // A master takes a few seconds to stop.
    const stopped = last.at + 5 * SECOND;
    const stretch = facts.coverage.busy.all.find(({ to }) => to > stopped);
    const refusal = refusals.find((each) => each.last.at > stopped)?.message.provenance;
    const back = Math.max(
      Math.min(stretch?.from ?? Number.POSITIVE_INFINITY, refusal?.at ?? Number.POSITIVE_INFINITY),
      stopped,
    );
    if (back - last.at > LONGEST_RESTART) return [];
    return [
      restart(provenance.at, back + ONE_WAVE, "high", {
        provenance,
        note: "the master's log says that it was stopped",
      }),
    ];
  });
}

export const restartsOf = (context: RuleContext): MasterTrouble[] =>
  joinOverlapping([...loggedStops(context), ...refusedProbes(context), ...signInWaves(context)]);
