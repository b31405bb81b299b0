import { cite } from "../advice.js";
import { onMinion } from "../commands.js";
import { jobLabel } from "../phrases.js";
import type { SilenceRule } from "../rule.js";

export const jobKilled: SilenceRule = {
  code: "job-killed",
  severity: "error",
  scope: "minion",
  recoversBy: "published-job",
  summary: "Somebody killed the job on this minion.",
  meaning:
    "A killed job sends no return, and the `salt` command that waits for it reports the minion as not responding. The minion itself is fine.",
  detection:
    "The minion's return for `saltutil.kill_job`, `term_job`, `signal_job` or their `_all_jobs` forms says that a fatal signal went to this job, and the job has not been seen running since.",
  remedy:
    "Find out why it was killed. It stopped wherever it was, so see what it left half done before you run it again.",
  fits: (silence) => (silence.kill ? "high" : undefined),
  advise: ({ minion, job, story, worked }) => ({
    title: `${jobLabel(job)} was killed on ${minion.id}`,
    why: "A killed job never returns. The minion itself is up.",
    evidence: [...story, ...cite(worked, "was running the job")],
    check: [{ command: onMinion(minion, "saltutil.running"), note: "what it runs now" }],
    fix: [{ note: "see what the job left half done, then run it again if the kill was a mistake" }],
  }),
};
