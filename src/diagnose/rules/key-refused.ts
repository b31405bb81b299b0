import { exactGlob } from "../../salt/glob.js";
import { LIFE, REFUSALS } from "../../store/activity.js";
import type { Advice } from "../advice.js";
import type { Occurrence, SurveyRule } from "../rule.js";
import { REFUSED, reasonOfRefusal, whenToDelete } from "./key-not-accepted.js";

export const keyRefused: SurveyRule = {
  code: "key-refused",
  severity: "info",
  scope: "minion",
  summary: "The master refuses a host's key, though no job in the input was meant for that host.",
  meaning:
    "A new host waits for its key to be accepted, or a rebuilt one offers a new key under an id that is taken. It gets no jobs until that is settled.",
  detection:
    "Its latest authentication was turned away, it has shown no sign of life since, and no job was meant for it.",
  remedy: "Compare its fingerprint on the host with the master's, and accept the key if the host is yours.",
  survey(context) {
    const refused = context.facts.minions.flatMap((minion) => {
      const refusal = minion.activity.lastUpTo(REFUSALS);
      return refusal && (minion.activity.lastUpTo(LIFE)?.at ?? 0) < refusal.at ? [{ minion, refusal }] : [];
    });
    const awaited = (refused.length > 0 ? context.jobs : []).flatMap((job) => [
      ...context.strangersIn(job),
      ...job.replies.rows((reply) => reply === "none").map(({ minion }) => context.facts.minionAt(minion).id),
    ]);
    const missed = new Set(awaited);
    return refused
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
              note: "compare with salt-call --local key.finger on the host",
            },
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
  },
};
