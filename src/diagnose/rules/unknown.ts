import { answersAtOnce } from "../../salt/functions.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import { minionLog } from "../../salt/reasons/steps.js";
import type { Minion } from "../../store/minion.js";
import { type Advice, type Citation, cite } from "../advice.js";
import { HOST_CHECKS, lookUp, stillAtWork } from "../commands.js";
import { jobLabel } from "../phrases.js";
import { isOnlyPrinted, printedSilenceAdvice } from "../printed-silence.js";
import { adviceOfReason } from "../reason-advice.js";
import type { SilenceRule } from "../rule.js";
import { disruptions } from "../suspects/disruption.js";

export function lostEvidence(minion: Minion, evidence: Citation[]): Advice {
  return {
    title: `${minion.id} did not return, and the evidence for why is no longer kept`,
    why: "On a live input, saltscope drops the oldest events to save memory. Give it the capture as a file, and it keeps them all.",
    evidence,
    check: HOST_CHECKS,
    fix: [{ note: "run the job on this minion again, if it is still needed" }],
  };
}

export const unknown: SilenceRule = {
  code: "unknown",
  severity: "error",
  scope: "minion",
  isVague: true,
  recoversBy: "published-job",
  summary: "The minion did not return, and the input does not say why.",
  meaning:
    "There is good reason to think that no return is coming, but the evidence fits no one cause. Printed output alone often ends here, since it does not show Salt's `find_job` calls, restarts or cache refreshes.",
  detection: "The minion is silent, and no other cause fits.",
  remedy:
    "Run `salt-run state.event > events.log` on the master, with no `tagmatch`, while you run the job again. Let it go on for 20 seconds after the `salt` command ends, and give saltscope that file with the minion's log.",
  isUnexplained: () => true,
  fits: ({ talkedUnasked }) => (talkedUnasked ? "medium" : "low"),
  reasonOf: ({ talkedUnasked }) => talkedUnasked && reasonByRule("publish-port"),
  advise(silence) {
    const { minion, job, story, worked, published, answers } = silence;
    if (silence.hasLostEvidence) return lostEvidence(minion, story);
    const talk = silence.talkedUnasked;
    if (talk) {
      const told = adviceOfReason(reasonByRule("publish-port"));
      const evidence = [...story, ...cite(talk, "sent this by itself, and still answered nothing")];
      return {
        ...told,
        title: `${minion.id}: ${told.title}`,
        evidence,
        check: [...told.check, minionLog("a full disk or a hung minion looks the same")],
      };
    }
    const next = silence.signAfter(answers.unanswered ?? published);
    const stillRunning = job.jid ? stillAtWork(minion, job, "is it still at work?") : [];
    const symptom = `${minion.id} did not return ${jobLabel(job)}`;
    const evidence = [...story, ...cite(worked, "was running the job"), ...cite(next, "showed a sign of life")];
    if (isOnlyPrinted(silence))
      return { ...printedSilenceAdvice(silence, answersAtOnce(job.fun)), title: symptom, evidence };
    return {
      title: `${symptom}, and the input does not say why`,
      symptom,
      suspects: disruptions(),
      why: "It may have been down, slow or restarted, or its return may have been lost.",
      evidence,
      alsoFits: ["offline", "return-lost", "minion-restarted"],
      check: [...lookUp(job, "did a return come later?"), ...stillRunning, ...HOST_CHECKS],
      fix: [
        {
          master: "salt-run state.event",
          note: "save its output to a file while you run the job again, and give saltscope that file",
        },
      ],
    };
  },
};
