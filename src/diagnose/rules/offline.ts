import type { Provenance } from "../../input/observation.js";
import { answersAtOnce } from "../../salt/functions.js";
import { minionLog } from "../../salt/reasons/steps.js";
import { PROBE_TIMEOUT } from "../../salt/time.js";
import { LIFE } from "../../store/activity.js";
import { cite } from "../advice.js";
import { deleteKey, HOST_CHECKS } from "../commands.js";
import { overdueTitle } from "../overdue.js";
import { jobLabel, offset } from "../phrases.js";
import { isOnlyPrinted, printedSilenceAdvice } from "../printed-silence.js";
import type { SilenceRule } from "../rule.js";
import type { Silence } from "../silence.js";
import { isSureStart } from "../starts.js";
import { disruptions } from "../suspects/disruption.js";
import { refusalOf } from "./key-not-accepted.js";
import { proofOfCache } from "./missing-cache.js";

const RULE: Omit<SilenceRule, "fits" | "advise"> = {
  code: "offline",
  severity: "error",
  scope: "minion",
  recoversBy: "published-job",
  isUnexplained: () => true,
  summary: "The minion was down, or cut off from the master.",
  meaning:
    "The host is off, its `salt-minion` is stopped or hung, or it cannot reach the master's ports 4505 and 4506. The bus cannot tell these apart. Salt does not resend jobs, so a minion that comes back does not run what it missed.",
  detection:
    "There is no sign of life since the publish, or since it last worked on the job; or its first sign of life afterwards is to sign in and start; or it left a probe unanswered and was next heard of only after Salt had given up. Printed output shows this only by `[Not connected]`, by a function that answers at once (as is assumed where the command is not shown and all the others answered `True`), or by several silences in a row. Where the only evidence is how long it has been silent, confidence is low: it may just be slow. For printed output the causes are weighed as suspects, against the commands, files and prose around it.",
  remedy:
    "Start the minion or mend its connection, then run the job on it again. If the host is gone for good, delete its key, which makes every minion sign in again.",
};

export const offlineUntilStart: SilenceRule = {
  ...RULE,
  fits(silence) {
    const { worked, comeback, minion } = silence;
    if (worked || !comeback || refusalOf(silence)) return undefined;
    return isSureStart(minion, comeback) ? "high" : "medium";
  },
  advise: ({ minion, job, story, comeback, published }) => ({
    title: `${minion.id} was down, and has started since`,
    why: `Salt does not resend a job that a minion missed, so it has not run ${jobLabel(job)}, unless that job is what took it down.`,
    evidence: [
      ...story,
      ...cite(comeback, `signed in and started${comeback ? offset(comeback, published, "the publish") : ""}`),
    ],
    alsoFits: answersAtOnce(job.fun) ? [] : ["minion-restarted"],
    suspects: disruptions(),
    check: [minionLog("why it was down")],
    fix: [{ note: "run the job on this minion again, if it is still needed" }],
  }),
};

/** The moment from which an offline minion would have sent nothing. */
const lastChance = ({ answers, worked, published, reason }: Silence): Provenance =>
  answers.unanswered ?? reason?.lastHeard ?? worked ?? published;

export const offline: SilenceRule = {
  ...RULE,
  fits(silence) {
    const { job, answers, detail, context } = silence;
    if (silence.provedUp || silence.talkedUnasked) return undefined;
    if (detail.gaveUp && !answers.unanswered) {
      if (detail.gaveUp.how !== "no-response") return "medium";
      const isPlainSilence = answersAtOnce(job.fun) || (!job.fun && job.printed?.looksLikePing) || silence.isInStreak;
      return isPlainSilence
        ? silence.signAfter(silence.published) || !silence.isInStreak
          ? "low"
          : "medium"
        : undefined;
    }
    const next = silence.signAfter(lastChance(silence));
    if (!next) return answers.unanswered && context.showsLife(job) && !silence.isOnlyOverdue ? "high" : "medium";
    // One that goes on sending beacons or events is up, and only deaf.
    const isBack =
      next.at - lastChance(silence).at > PROBE_TIMEOUT &&
      ["return", "answer", "accept", "start", "legacy-start"].includes(next.kind);
    return isBack ? "medium" : undefined;
  },
  advise(silence) {
    const { minion, story, worked, published, job } = silence;
    const next = silence.signAfter(lastChance(silence));
    const last = worked ? undefined : minion.activity.lastUpTo(LIFE, published.at);
    const proof = proofOfCache(silence);
    const evidence = [
      ...story,
      ...cite(worked, "was last seen running the job"),
      ...cite(last, "its last sign of life before that"),
      ...cite(next, "was heard from again"),
      ...(proof ? [proof] : []),
    ];
    if (silence.isOnlyOverdue && !next)
      return {
        title: overdueTitle(silence),
        why: "",
        evidence,
        alsoFits: ["return-lost"],
        check: HOST_CHECKS.slice(0, 1),
        fix: [{ note: "if it is down, start it; then run the job on it again" }],
      };
    const title = next
      ? `${minion.id} did not answer for a time`
      : worked
        ? `${minion.id} went silent while it ran ${jobLabel(job)}`
        : `${minion.id} is not answering`;
    if (isOnlyPrinted(silence) && !worked) return { ...printedSilenceAdvice(silence, true), title, evidence };
    return {
      title,
      suspects: disruptions(),
      why: `${next ? "It was" : "It is"} most likely down, hung, or cut off from the master.${proof ? " The master's cache is not to blame." : ""}`,
      evidence,
      alsoFits: silence.answers.unanswered
        ? []
        : ["return-lost", ...(silence.detail.gaveUp && job.target?.names ? ["unknown-minion"] : [])],
      check: next ? [minionLog("why it was away")] : HOST_CHECKS,
      fix: next
        ? [{ note: "run the job on this minion again, if it is still needed" }]
        : [
            { note: "start the minion, or let it reach the master on ports 4505 and 4506; then run the job again" },
            ...(silence.ignoredSalt ? deleteKey(minion, "only if the host is gone for good") : []),
          ],
    };
  },
};
