import { sourceOf } from "../../input/observation.js";
import { quotedLine } from "../../salt/errors/identity.js";
import { reasonNamed } from "../../salt/reasons/catalog.js";
import { declaresToExplain } from "../../salt/reasons/precedence.js";
import { MINUTE, SECOND } from "../../salt/time.js";
import { groupBy } from "../../salt/values.js";
import { LIFE, type MinionEvent, SIGN_INS } from "../../store/activity.js";
import type { Citation } from "../advice.js";
import type { RuleContext } from "../context.js";
import { isSilencing } from "../log-evidence.js";
import { count } from "../phrases.js";
import type { Silence } from "../silence.js";
import type { MasterTrouble } from "./trouble.js";

/** What only a minion can send that has taken the master's session key. */
const KEYED = LIFE & ~SIGN_INS;
const FEWEST_TRIES = 3;
const LONGEST_RETRY = 90 * SECOND;
const NEARBY = 10 * MINUTE;

/** The sign-ins around the publish, if it signs in again and again and never gets any further. */
function fruitlessSignIns({ activity, published }: Silence): MinionEvent[] | undefined {
  if (published.timing === "guess") return undefined;
  const since = Math.max(activity.lastUpTo(KEYED, published.at)?.at ?? 0, published.at - LONGEST_RETRY);
  const until = activity.firstAfter(KEYED, published.at)?.at ?? Number.POSITIVE_INFINITY;
  const tries: MinionEvent[] = [];
  let next = activity.firstAfter(SIGN_INS, since);
  for (let last = published.at; next && next.at < until && next.at - last < LONGEST_RETRY; ) {
    tries.push(next);
    last = Math.max(last, next.at);
    if (tries.length >= FEWEST_TRIES && next.at > published.at && next.at - (tries[0]?.at ?? 0) > 5 * SECOND)
      return tries;
    next = activity.firstAfter(SIGN_INS, next.at);
  }
  return undefined;
}

/** Minions that do not trust the master's key. The master accepts each sign-in, so on its side all looks well. */
export function keyChangeOf({ facts }: RuleContext, silences: Silence[]): MasterTrouble[] {
  const causes = facts.messages.episodes.filter(
    (episode) => isSilencing(episode.message) && !reasonNamed(episode.message.reason?.name)?.isSymptom,
  );
  // A wrong `master_finger` or signature looks the same on the bus and ends in the same error. A log that names it knows better.
  const deeper = causes.filter(({ message }) =>
    declaresToExplain(reasonNamed(message.reason?.name), reasonNamed("master-key-changed")),
  );
  const otherwise = new Set(deeper.map(({ message }) => sourceOf(message.provenance.place)));
  const logged = causes.filter(
    ({ message }) =>
      message.reason?.name === "master-key-changed" && !otherwise.has(sourceOf(message.provenance.place)),
  );
  if (logged.length === 0 && causes.length > 0) return [];
  const suspects = logged.length > 0 ? silences : silences.filter(({ activity }) => activity.has(SIGN_INS));
  const unheard = suspects.filter(({ worked, answers }) => !worked && !answers.notRunning);
  const loops = unheard.flatMap((silence) => {
    const tries = fruitlessSignIns(silence);
    return tries ? [{ silence, tries }] : [];
  });
  const isLogged = ({ published }: Silence): boolean =>
    logged.some(
      ({ message: { provenance }, last }) =>
        published.timing === "guess" ||
        last.timing === "guess" ||
        (published.at > provenance.at - NEARBY && published.at < last.at + NEARBY),
    );
  const wholeJobs = [...groupBy(logged.length > 0 ? unheard : [], ({ job }) => job)].flatMap(([job, silent]) =>
    job.answered === 0 && silent.length >= 2 ? silent.filter(isLogged) : [],
  );
  const explained = new Set([...loops.map(({ silence }) => silence), ...wholeJobs]);
  const minions = new Set([...explained].map(({ minion }) => minion.id));
  const [loop] = loops;
  const [first, ...others]: Citation[] = [
    ...(loop
      ? [
          {
            provenance: loop.tries.at(-1) as MinionEvent,
            note: `${loop.silence.minion.id} signed in ${loop.tries.length} times in a row, and got no further`,
          },
        ]
      : []),
    ...logged.slice(0, 2).map(({ message, message: { provenance, side } }) => ({
      provenance,
      note: `${side === "master" ? "the master's" : "a minion's"} log says: ${quotedLine(message)}`,
    })),
  ];
  if (!first || explained.size === 0) return [];
  // The episode is the change itself. A minion may go on refusing the key for weeks.
  const times = [...explained].map(({ published }) => published.at).sort((a, b) => a - b);
  const who = minions.size === 1 ? `${[...minions][0]} does` : `${count(minions.size, "minion")} do`;
  return [
    {
      reason: "master-key-changed",
      from: (times[0] ?? 0) - NEARBY,
      to: (times[0] ?? 0) + NEARBY,
      confidence: logged.length > 0 ? "high" : "medium",
      title: `${who} not accept the master's key${logged.length > 0 ? ", which has changed" : ", most likely because it has changed"}`,
      evidence: [first, ...others],
      // Printed output without a jid has no time, and may well show the very job that the bus does.
      explains: (silence) =>
        explained.has(silence) || (silence.job.jid === undefined && minions.has(silence.minion.id)),
    },
  ];
}
