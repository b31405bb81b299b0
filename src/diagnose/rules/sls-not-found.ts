import type { FailureRule } from "../rule.js";
import { LIST_STATES, SLS_SUSPECTS } from "../suspects/file-server.js";

export const slsNotFound: FailureRule = {
  code: "sls-not-found",
  severity: "error",
  scope: "error",
  summary: "The file server has no such SLS in that saltenv.",
  meaning:
    "The name is mistyped, the file is in another saltenv than the minion uses, or the file server has not fetched it yet.",
  detection: "The state run returned `No matching sls found` or `Specified SLS … is not available`.",
  remedy:
    "List what the minion can see with `cp.list_states`. Correct the name, pass `saltenv=`, or update the file server.",
  advise({ failure: { message, sls } }) {
    const [, env, missing] = /^(?:([\w./-]{2,}):(?!\/\/))?(.+)$/.exec(sls ?? "") ?? [];
    return {
      title: message,
      symptom: missing && `the SLS ${missing} is not found${env ? ` in the saltenv ${env}` : ""}`,
      why: "The name a.b stands for a/b.sls or a/b/init.sls, counted from a root of that saltenv.",
      remarks: "No state ran.",
      suspects: SLS_SUSPECTS,
      facts: { missing, env, stem: missing?.split(/[./]/).at(-1) },
      check: [LIST_STATES],
      fix: [],
    };
  },
};
