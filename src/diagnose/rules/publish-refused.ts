import { digest } from "../../salt/fingerprint.js";
import { reasonByRule } from "../../salt/reasons/match.js";
import type { Advice } from "../advice.js";
import { adviceOfReason } from "../reason-advice.js";
import type { Occurrence, SurveyRule } from "../rule.js";

export const publishRefused: SurveyRule = {
  code: "publish-refused",
  severity: "error",
  scope: "error",
  summary: "The master refused to publish a job.",
  meaning:
    "No minion got it. The event holds the whole request, with the caller's password or token, so redact the capture before you share it.",
  detection: "A `salt/job/error` event.",
  remedy: "Check the caller's login, and what `publisher_acl` or `external_auth` grants.",
  survey: ({ facts }) =>
    facts.refusals.all.map(({ user = "a caller", fun = "a job", isOfLogin, first, last, count }): Occurrence => {
      const reason = reasonByRule("not-permitted");
      const citation = { provenance: last, note: `the master refused to publish ${fun}` };
      const advise = (): Advice => ({
        ...adviceOfReason(reason, isOfLogin ? "login-wrong" : "not-granted"),
        title: isOfLogin
          ? `the master refused the login of ${user}, so ${fun} was not sent`
          : `${user} may not run ${fun} on that target, so it was not sent`,
        evidence: [citation],
      });
      const subject = digest(`${user} ${fun} ${isOfLogin}`);
      return { rule: publishRefused, subject, reason, confidence: "high", citation, repeats: { count, first }, advise };
    }),
};
