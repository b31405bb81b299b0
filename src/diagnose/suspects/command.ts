import type { Failure } from "../../salt/errors/parsed-error.js";
import { allOf, anyOf, asker, fact, named, says, typed } from "../../salt/reasons/clues.js";
import type { Suspect } from "../../salt/reasons/reason.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Advice } from "../advice.js";

/** Programs whose exit status tells a result, and no failure. */
const RESULTS: [program: RegExp, status: RegExp, meaning: string][] = [
  [/(?:^|[|'"] ?)(?:[ef]?grep|pgrep|findstr) [^|;&]{0,200}$/, /^1$/, "1 means that nothing matched"],
  [/(?:^|['"])(?:diff|cmp) /, /^1$/, "1 means that the files differ"],
  [/\b(?:yum|dnf) (?:-\S+ ){0,4}check-update/, /^100$/, "100 means that there are updates"],
  [/\brobocopy\b/i, /^[1-7]$/, "a status below 8 means success"],
  [/./, /^(?:3010|1641)$/, "that status means success, and that Windows must restart"],
  [/--detailed-exitcodes?\b|\bpuppet agent (?:-t|--test)/, /^2$/, "2 means that there were changes"],
];

export const SERVICE_ENVIRONMENT: Suspect = {
  name: "environment-differs",
  title: "the minion's service runs it without a login shell's environment",
  fault: "host",
  isRare: true,
  why: "The service has its own user, PATH, HOME, folder and proxy settings, no terminal, and reads no profile.",
  favouredBy: [
    asker(
      /\b(?:works?|runs?|succeeds)\b(?<!(?:not|n't) \w+)(?:(?!\bnot\b|n't).){0,40}\b(?:manually|by hand|directly on|(?:from|in|on) (?:the |a )?(?:shell|terminal|command line|console)|with salt-call)|\b(?:manually|by hand)\b(?:(?!\bnot\b|n't).){0,40}\b(?:works|succeeds|fine)\b/i,
      "it works by hand",
    ),
  ],
  check: { salt: "cmd.run env", note: "what the service has, to compare with your shell's; it may hold secrets" },
  fix: [{ note: "use full paths, and pass what is missing with env, cwd, runas or shell" }],
};

const SUSPECTS: Suspect[] = [
  {
    name: "status-is-a-result",
    title: "Salt takes any status but 0 for a failure, and the program means no harm by this one",
    fault: "caller",
    isRare: true,
    favouredBy: RESULTS.map(([program, status, meaning]) =>
      allOf(fact("status", status), anyOf(named(program, meaning), typed(program, meaning))),
    ),
    fix: [{ note: "pass success_retcodes=[{status}]; in a state, move a mere test into onlyif or unless" }],
  },
  {
    name: "command-killed",
    title: "the command was killed, as when memory runs out",
    fault: "host",
    isRare: true,
    favouredBy: [fact("status", /^(?:137|-9)$/, "that status stands for SIGKILL")],
    check: { host: "journalctl -k -g oom", note: "whether the kernel killed it" },
    fix: [{ note: "give the host, or the minion's service, more memory" }],
  },
  {
    name: "wants-terminal",
    title: "the command wants a terminal or an answer, and Salt gives it neither",
    fault: "caller",
    isRare: true,
    favouredBy: [
      says(
        /not a (?:tty|terminal)|no tty present|must have a tty|terminal is required|\/dev\/tty|\[y\/n\]|EOF when reading a line/i,
      ),
    ],
    fix: [
      {
        note: "use the program's option for unattended runs, drop -t from docker and ssh, and use runas in place of sudo",
      },
    ],
  },
  SERVICE_ENVIRONMENT,
];

/** For a shell command that failed with words that the catalogue does not know. */
export function commandAdvice({ exitCode, lacksOutput }: Failure): Pick<Advice, "suspects" | "facts" | "fix"> {
  const byHand: Step = {
    note: `${lacksOutput ? "run" : "mend what the command complains of; to try it, run"} it on the host as the minion's user, with no login shell`,
  };
  return { suspects: SUSPECTS, facts: { status: exitCode?.toString() }, fix: [byHand] };
}
