import { type Provenance, sourceOf } from "../../input/observation.js";
import { baseOf } from "../../salt/paths.js";
import { MINUTE } from "../../salt/time.js";
import { bisect } from "../../salt/values.js";
import { RETURNS } from "../../store/activity.js";
import type { Job } from "../../store/job.js";
import { cite } from "../advice.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";

/** After a longer time, it may as well have been down and come back. */
const NEARBY = 5 * MINUTE;
const MOST_LOOKED_AT = 200;

interface Elsewhere {
  answer: Provenance;
  /** The other master's host, where a prompt shows it. */
  host?: string;
  /** Its first answer to the job's own master afterwards. */
  back?: Provenance;
}

/** Two captures show it. Only a published job counts, since a minion sends its other events to any master that it likes. */
function byCaptures(silence: Silence): Elsewhere | undefined {
  const { published, context } = silence;
  if (published.timing !== "stamp") return undefined;
  let answer: Provenance | undefined;
  for (const [reply, job] of silence.returnsAfter(published, MOST_LOOKED_AT)) {
    if (!answer && reply.at - published.at > NEARBY) break;
    if (!job?.hasStart) continue;
    if (!context.masters.differ(job.start, published)) return answer && { answer, back: reply };
    answer ??= reply;
  }
  return answer ? { answer } : stillElsewhere(silence);
}

/** Nothing has come since, but it missed this master's previous job too, and answered the other after that. */
function stillElsewhere({
  published,
  activity,
  minion,
  context: { eventful, facts, masters },
}: Silence): Elsewhere | undefined {
  const answer = activity.lastUpTo(RETURNS, published.at);
  const other = answer && published.at - answer.at < NEARBY ? facts.jobBySerial(answer.job) : undefined;
  if (!answer || !other?.hasStart || !masters.differ(other.start, published)) return undefined;
  const end = bisect(eventful.length, (at) => (eventful[at] as Job).start.at > answer.at);
  const previous = eventful
    .slice(Math.max(0, end - MOST_LOOKED_AT), end)
    .findLast((job) => job.hasStart && job.replies.has(minion.index) && !masters.differ(job.start, published));
  return previous && !previous.hasReturned(minion.index) ? { answer } : undefined;
}

/** The prompts of a paste show it. Where Salt printed no jid, the paste and the bus each have a job for one command. */
function byPrompts({ context, job, minion, detail, activity }: Silence): Elsewhere | undefined {
  const { masters } = context;
  if (!masters.havePrompts) return undefined;
  const printed = (): Provenance | undefined =>
    context.eventful.find((each) => !each.jid && each.fun === job.fun && each.details?.get(minion.index)?.gaveUp)
      ?.start;
  const gaveUp = detail.gaveUp?.provenance ?? printed();
  const own = gaveUp && masters.hostOf(gaveUp);
  if (!own) return undefined;
  const [answer, ...later] = activity
    .all(RETURNS)
    .filter((each) => each.place > gaveUp.place && masters.hostOf(each) !== undefined)
    .sort((a, b) => a.place - b.place);
  const host = answer && masters.hostOf(answer);
  return answer && host !== own
    ? { answer, host, back: later.find((each) => masters.hostOf(each) === own) }
    : undefined;
}

const elsewhere = (silence: Silence): Elsewhere | undefined =>
  silence.context.facts.sourceNames.length > 1 ? (byCaptures(silence) ?? byPrompts(silence)) : byPrompts(silence);

export const otherMaster: SilenceRule = {
  code: "other-master",
  severity: "error",
  scope: "minion",
  recoversBy: "nothing",
  summary: "The minion is up, but takes its jobs from another master.",
  meaning:
    "With `master_type: failover` a minion listens to one master at a time, and stays with it until it fails. Every master that has accepted its key still waits for it. A minion with a plain list of masters looks the same when it is cut off from one.",
  detection:
    "It ignored the job and its probes, and its next answer is to another master: in a second capture that ran at the same time, within five minutes, or under another host's prompt in a paste.",
  remedy: "Run the job on the master that it answers. To move it back, restart it while its first master is up.",
  fits(silence) {
    const { worked, answers, detail, matchesByName } = silence;
    const isDeaf = !worked && !answers.notRunning && (matchesByName || answers.unanswered || detail.gaveUp);
    return isDeaf && elsewhere(silence) ? "high" : undefined;
  },
  recoveryOf(silence) {
    const back = elsewhere(silence)?.back;
    return back && { by: "already", at: back.at };
  },
  advise(silence) {
    const { context, published, minion } = silence;
    const { answer = published, host } = elsewhere(silence) ?? {};
    const other = host ?? `the master of ${baseOf(context.facts.sourceNames[sourceOf(answer.place)] ?? "")}`;
    return {
      title: `${minion.id} did not answer one master, and answers ${other}`,
      why: "It is not down. It has failed over to that master, or is cut off from this one.",
      evidence: [...silence.story, ...cite(answer, `answered a job of ${other}`)],
      check: [{ minion: "salt-call --local config.get master_type", note: "failover means one master at a time" }],
      fix: [
        { note: `run the job on ${other}` },
        { note: "for every master's jobs to reach it, list them all under master:, with no master_type" },
      ],
    };
  },
};
