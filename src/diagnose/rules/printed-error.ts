import type { Rule } from "../rule.js";

export const printedError: Rule = {
  code: "printed-error",
  severity: "error",
  scope: "error",
  summary: "The text holds an error that belongs to no job and to no log.",
  meaning:
    "A command failed before it had a job, as when the master does not answer or refuses the caller. Or only a fragment of the output was pasted. This is also the safety net, which keeps a layout that saltscope cannot read from passing for a healthy one.",
  detection:
    "Outside all that was understood, a line has a known reason, or reads as trouble: `Result: False`, a `Failed:` count, `Minion did not return`, one of Salt's `ERROR:` lines, or a traceback. Another program's error counts only in a text that speaks of Salt.",
  remedy: "Follow the reason. Without one, give saltscope the command and its whole output.",
};
