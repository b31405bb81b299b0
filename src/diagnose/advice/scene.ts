import { answersAtOnce } from "../../salt/functions.js";
import { exactGlob } from "../../salt/glob.js";
import type { Facts, Part, Scene, Typed } from "../../salt/reasons/scene.js";
import { maskSecrets } from "../../salt/secrets.js";
import { asCompound } from "../../salt/targets.js";
import { MINUTE } from "../../salt/time.js";
import { RETURNS } from "../../store/activity.js";
import type { Job } from "../../store/job.js";
import { isNamed, slsArguments } from "../commands.js";
import type { RuleContext } from "../context.js";
import type { Occurrence } from "../rule.js";
import { situationOf } from "./situation.js";

/** An answer that is further from a job than this says nothing of how the minion was then. */
const NEARBY = 2 * MINUTE;
const MOST_MESSAGES = 500;

/** Values that a pasted text may give anywhere, and that steps need. */
const SETTINGS: [Part[], RegExp][] = [
  [["config"], /^master: *['"]?(?<master>\w[\w.-]{0,252})['"]?\s*$/],
  [["config"], /^publish_port: *(?<publishPort>\d{2,5})\s*$/],
  [["config"], /^(?:ret|master)_port: *(?<returnPort>\d{2,5})\s*$/],
  // Salt names the saved key in the message after the one that says that the key has changed.
  [["log", "output"], /^\s{0,20}(?<savedKey>(?:\/|[A-Za-z]:\\)[\w ./\\-]{1,200}minion_master\.pub)\s*$/],
];

function factsOf(
  context: RuleContext,
  { job, minion, failure, message }: Occurrence,
  command: Typed | undefined,
): Facts {
  const [sls, saltenv] = slsArguments(failure?.sls ?? job?.sls) ?? [];
  const glob = minion !== undefined && isNamed({ id: minion }) ? exactGlob(minion) : undefined;
  const settings = SETTINGS.map(
    ([parts, pattern]) => pattern.exec(context.pasted.find(parts, pattern)[0]?.text ?? "")?.groups,
  );
  const name = failure?.fun?.startsWith("cmd.") ? undefined : failure?.command;
  const [program, typedTarget = "-"] = command?.words ?? [];
  const target = job?.target
    ? asCompound(job.target)
    : program === "salt" && !typedTarget.startsWith("-")
      ? typedTarget
      : undefined;
  return {
    master:
      context.facts.messages.episodes.find((each) => each.message.reason?.facts.master)?.message.reason?.facts.master ??
      (program === "salt" && command?.host !== "localhost" ? command?.host : undefined),
    ...Object.assign({}, ...settings),
    // An id that no glob can spell exactly must not reach a command that deletes or accepts keys.
    minion: glob?.includes("?") ? undefined : glob,
    jid: job?.jid ?? message?.jid,
    sls,
    saltenv: saltenv?.split("=")[1],
    id: failure?.stateId,
    mineFunction: (message ?? failure)?.reads?.find(({ source }) => source === "mine")?.name,
    function: failure?.fun ?? job?.fun,
    name: name && maskSecrets(name),
    path: name && /^(?:\/|[A-Za-z]:\\)/.test(name) ? maskSecrets(name) : undefined,
    target: target && target.length < 200 ? maskSecrets(target) : undefined,
    user: command?.user ?? job?.user,
  };
}

function answeredAt({ facts, eventful }: RuleContext, { job, minion, citation }: Occurrence): number | undefined {
  const { at, timing } = job?.start ?? citation.provenance;
  const { activity, index = -1 } = facts.findMinion(minion ?? "") ?? {};
  const wasGivenUp = (each: Job): boolean => each.details?.get(index)?.gaveUp !== undefined;
  const missedPing = (each: Job): boolean => each !== job && answersAtOnce(each.fun) && wasGivenUp(each);
  // An answer before the job says little of a minion that has missed a ping too.
  const isDoubtful = job && wasGivenUp(job) && eventful.some(missedPing);
  const answers = [isDoubtful ? undefined : activity?.lastUpTo(RETURNS, at), activity?.firstAfter(RETURNS, at)];
  const isNear = (other: number): boolean => (timing === "guess" && !job?.jid) || Math.abs(other - at) < NEARBY;
  return answers.find((each) => each && each.job !== job?.serial && isNear(each.at))?.place;
}

/** The job that a master served while this error was logged. `id` is whose log it is, where the log does not say. */
export function servedDuring({ masters, facts }: RuleContext, occurrence: Occurrence, id?: string): Job | undefined {
  const { message, repeats, citation, minion = id } = occurrence;
  const episode = message && repeats && { message, last: citation.provenance, count: repeats.count };
  return episode && masters.servedDuring(episode, facts.findMinion(minion ?? ""));
}

/** Gathers what is known around an occurrence. `own` are the facts that its error gives, which come before all others. */
export function sceneOf(context: RuleContext, occurrence: Occurrence, own: Facts = {}): Scene {
  const { message, failure, citation, job } = occurrence;
  const { pasted } = context;
  const { place } = message?.provenance ?? citation.provenance;
  const command = pasted.commandAt(place) ?? (job && pasted.commandAt(job.start.place));
  const situation = situationOf(context, occurrence, command);
  const facts: Facts = { ...factsOf(context, occurrence, command), release: situation.release, ...own };
  return {
    facts: {
      slsFile: facts.sls && !facts.sls.includes(",") ? `${facts.sls.replaceAll(".", "/")}.sls` : undefined,
      ...facts,
    },
    situation,
    error: message ?? failure,
    place,
    command,
    commands: pasted.commands,
    disruption: job?.call?.disruption,
    givenPillar: job?.call?.pillarKeys ?? [],
    successes: occurrence.outcome && job && context.successesIn(job),
    answeredAt: answeredAt(context, occurrence),
    servedAt: servedDuring(context, occurrence)?.start.place,
    messages: context.facts.messages.episodes
      .slice(-MOST_MESSAGES)
      .map((each) => ({ reason: each.message.reason?.name, place: each.message.provenance.place })),
    find: (parts, pattern) => pasted.find(parts, pattern),
  };
}
