import type { FailureCause } from "../salt/errors/parsed-error.js";
import type { FailureRule, Rule, SilenceRule, SurveyRule } from "./rule.js";
import { authStorm } from "./rules/auth-storm.js";
import { conflictingIds } from "./rules/conflicting-ids.js";
import { duplicateReturn } from "./rules/duplicate-return.js";
import { exception } from "./rules/exception.js";
import { flapping } from "./rules/flapping.js";
import { functionUnavailable } from "./rules/function-unavailable.js";
import { ignoredKeyword } from "./rules/ignored-keyword.js";
import { jobKilled } from "./rules/job-killed.js";
import { jobLoop } from "./rules/job-loop.js";
import { keyNotAccepted } from "./rules/key-not-accepted.js";
import { keyRefused } from "./rules/key-refused.js";
import { lateReturn } from "./rules/late-return.js";
import { loggedError } from "./rules/logged-error.js";
import { massSilence } from "./rules/mass-silence.js";
import { masterFault } from "./rules/master-fault.js";
import { minionNewer } from "./rules/minion-newer.js";
import { minionRestarted } from "./rules/minion-restarted.js";
import { missingCache } from "./rules/missing-cache.js";
import { noTopMatch } from "./rules/no-top-match.js";
import { nonzeroExit } from "./rules/nonzero-exit.js";
import { offline, offlineUntilStart } from "./rules/offline.js";
import { otherMaster } from "./rules/other-master.js";
import { pillarError } from "./rules/pillar-error.js";
import { printedError } from "./rules/printed-error.js";
import { publishRefused } from "./rules/publish-refused.js";
import { reactionMissing } from "./rules/reaction-missing.js";
import { renderError } from "./rules/render-error.js";
import { returnLost } from "./rules/return-lost.js";
import { scheduleStopped } from "./rules/schedule-stopped.js";
import { slsNotFound } from "./rules/sls-not-found.js";
import { slsVanished } from "./rules/sls-vanished.js";
import { sshFailed } from "./rules/ssh-failed.js";
import { staleCache } from "./rules/stale-cache.js";
import { stateFailed } from "./rules/state-failed.js";
import { stateLocked } from "./rules/state-locked.js";
import { stepInTestMode } from "./rules/step-in-test-mode.js";
import { suspiciousAnswer } from "./rules/suspicious-answer.js";
import { suspiciousTarget } from "./rules/suspicious-target.js";
import { targetMismatch } from "./rules/target-mismatch.js";
import { unansweredProbe } from "./rules/unanswered-probe.js";
import { unexpectedReturn } from "./rules/unexpected-return.js";
import { unknown } from "./rules/unknown.js";
import { unknownMinion } from "./rules/unknown-minion.js";

/** The first that fits is the cause. */
export const SILENCE_RULES: readonly SilenceRule[] = [
  jobKilled,
  minionRestarted,
  offlineUntilStart,
  returnLost,
  keyNotAccepted,
  otherMaster,
  missingCache,
  staleCache,
  targetMismatch,
  offline,
  unknown,
];

export const FAILURE_RULES: Record<FailureCause, FailureRule> = {
  "render-error": renderError,
  "conflicting-ids": conflictingIds,
  "no-top-match": noTopMatch,
  "sls-not-found": slsNotFound,
  "pillar-error": pillarError,
  "state-locked": stateLocked,
  "function-unavailable": functionUnavailable,
  "state-failed": stateFailed,
  exception,
  "ssh-failed": sshFailed,
  "nonzero-exit": nonzeroExit,
};

export const SURVEY_RULES: readonly SurveyRule[] = [
  lateReturn,
  duplicateReturn,
  unexpectedReturn,
  unknownMinion,
  suspiciousTarget,
  suspiciousAnswer,
  authStorm,
  keyRefused,
  unansweredProbe,
  flapping,
  scheduleStopped,
  jobLoop,
  reactionMissing,
  publishRefused,
  minionNewer,
  ignoredKeyword,
  slsVanished,
  stepInTestMode,
];

export const RULE_GROUPS: readonly { heading: string; rules: readonly Rule[] }[] = [
  { heading: "Why a minion is silent", rules: SILENCE_RULES.filter((rule) => rule !== offlineUntilStart) },
  { heading: "Why a minion failed", rules: Object.values(FAILURE_RULES) },
  { heading: "Errors outside any job", rules: [loggedError, printedError] },
  { heading: "Other findings", rules: [masterFault, massSilence, ...SURVEY_RULES] },
];

export const RULES: readonly Rule[] = RULE_GROUPS.flatMap((group) => group.rules);

export const ruleOf = (code: string | undefined): Rule | undefined => RULES.find((rule) => rule.code === code);
