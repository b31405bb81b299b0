import { exactGlob } from "../../salt/glob.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import { fingerprintOnMinion } from "../../salt/reasons/steps.js";
import { MINUTE } from "../../salt/time.js";
import { KEY_CHANGES, LIFE, REFUSALS, RETURNS, SIGN_INS } from "../../store/activity.js";
import type { Job } from "../../store/job.js";
import type { Minion } from "../../store/minion.js";
import type { Advice } from "../advice.js";
import type { RuleContext } from "../context.js";
import { jobName } from "../phrases.js";
import { adviceOfReason } from "../reason-advice.js";
import { firstPublishedReturn } from "../recovery.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { REFUSED, reasonOfRefusal, whenToDelete } from "./key-not-accepted.js";

const RETRYING = 60 * MINUTE;

/** It answers jobs though the master that refused it has not let it in since. So there are two hosts, or two masters. */
function refusedYetAnswering(context: RuleContext, minion: Minion): Occurrence[] {
  const { id, activity } = minion;
  const refusal = activity.has(RETURNS) ? activity.lastUpTo(REFUSALS) : undefined;
  if (!refusal || refusal.timing === "guess" || !/^(?:denied|pend)$/.test(refusal.kind)) return [];
  // A host that keeps trying has seldom answered since its very last refusal.
  const since = activity.firstAfter(REFUSALS, refusal.at - RETRYING) ?? refusal;
  const { job, at = 0 } = firstPublishedReturn(context, minion, since.at) ?? {};
  const row = job?.replies.get(minion.index);
  // A log at the default level has the refusal, and would not have the sign-in after it.
  const wasListening = refusal.timing === "stamp" || activity.lastUpTo(LIFE, refusal.at)?.timing === "stamp";
  if (!job || !row || !wasListening || !context.showsLife(job)) return [];
  const letIn = activity
    .all(SIGN_INS | KEY_CHANGES)
    .find((each) => each.at > since.at && !context.masters.differ(each, refusal));
  const isDenied = refusal.kind === "denied";
  if (letIn && (!isDenied || letIn.at < at)) return [];
  if (isDenied === context.masters.differ(row, refusal)) return [];
  // A master lists only the keys that it has accepted, and a failover minion does not sign in to it again.
  const listsIt = ({ start, replies }: Job): boolean =>
    start.at > refusal.at && replies.isListed(minion.index) && !context.masters.differ(start, refusal);
  if (!isDenied && context.eventful.some(listsIt)) return [];
  const reason = reasonByRule(isDenied ? "key-denied" : "key-pending", { stillAnswers: "yes" });
  const citation = { provenance: refusal, note: `${id}: ${REFUSED[refusal.kind]}` };
  const advise = (): Advice => {
    const told = adviceOfReason(reason);
    const evidence = [citation, { provenance: row, note: `${id} still answered ${jobName(job)}` }];
    return { ...told, title: `${id}: ${told.title}`, evidence };
  };
  const rule = { ...keyRefused, severity: "warning" as const };
  return [
    {
      rule,
      subject: id,
      minion: id,
      confidence: "high",
      citation,
      advise,
      reason,
      logsMayExplain: true,
      restsOn: [job],
    },
  ];
}

export const keyRefused: SurveyRule = {
  code: "key-refused",
  severity: "info",
  scope: "minion",
  summary: "The master refuses a host's key, though no job in the input was meant for that host.",
  meaning:
    "A new host waits for its key to be accepted, or a rebuilt one offers a new key under an id that is taken. It gets no jobs until that is settled.",
  detection:
    "Its latest authentication was turned away, it has shown no sign of life since, and no job was meant for it. It is a warning if the id goes on answering jobs with no new sign-in: after `denied`, two hosts share the id, and after `pend`, only another master has accepted it.",
  remedy: "Compare its fingerprint on the host with the master's, and accept the key if the host is yours.",
  survey(context) {
    const refused = context.facts.minions.flatMap((minion) => {
      const { activity } = minion;
      const refusal = activity.lastUpTo(REFUSALS);
      return refusal && (activity.lastUpTo(LIFE)?.at ?? 0) < refusal.at ? [{ minion, refusal }] : [];
    });
    const awaited = (refused.length > 0 ? context.jobs : []).flatMap((job) => [
      ...context.strangersIn(job),
      ...job.replies.minions((reply) => reply === "none").map((minion) => context.facts.minionAt(minion).id),
    ]);
    const missed = new Set(awaited);
    const answering = context.facts.minions.flatMap((minion) => refusedYetAnswering(context, minion));
    for (const { subject } of answering) missed.add(subject);
    const waiting = refused
      .filter(({ minion }) => !missed.has(minion.id))
      .map(({ minion: { id }, refusal }): Occurrence => {
        const citation = { provenance: refusal, note: `${id}: ${REFUSED[refusal.kind]}` };
        const advise = (): Advice => ({
          title: `${id} cannot sign in: ${REFUSED[refusal.kind]}`,
          why: "It gets no jobs until the master accepts its key.",
          evidence: [citation],
          check: [
            {
              command: ["salt-key", "-f", exactGlob(id)],
              note: "the fingerprint that the master holds",
            },
            fingerprintOnMinion("key.finger", "its own fingerprint"),
          ],
          fix: [
            {
              note:
                refusal.kind === "pend"
                  ? "accept the key if the host is yours"
                  : refusal.kind === "full"
                    ? "raise max_minions on the master"
                    : `delete its key and accept the new one, ${whenToDelete(refusal.kind)}`,
            },
          ],
        });
        return {
          rule: keyRefused,
          subject: id,
          minion: id,
          confidence: "high",
          citation,
          advise,
          reason: reasonOfRefusal(refusal.kind),
          logsMayExplain: true,
        };
      });
    return [...waiting, ...answering];
  },
};
