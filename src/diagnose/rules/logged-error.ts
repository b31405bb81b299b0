import type { Message } from "../../input/observation.js";
import { reasonNamed } from "../../salt/reasons/catalog.js";
import type { Minion } from "../../store/minion.js";
import type { Advice, Citation, Suggestion } from "../advice.js";
import { adviceOfReason } from "../reason-advice.js";
import type { Rule } from "../rule.js";

export const loggedError: Rule = {
  code: "logged-error",
  severity: "error",
  scope: "error",
  summary: "A log holds an error that no job in the input accounts for.",
  meaning:
    "With a reason, the finding says what the error means. Without one, saltscope does not know it, and only quotes it. A line that healthy daemons also log is `info`, and a command's exit status alone is a warning, since Salt logs that even where a state expects it.",
  detection:
    "A line of Salt's log at error or critical level, with its traceback and continued lines; or one at warning level that has a reason. Repeats are counted, and a symptom is left out beside its cause.",
  remedy: "Follow the reason. For an unknown error, repeat the work with `-l debug`, which logs what led up to it.",
};

/** How Salt marks the line at which a template or YAML broke. */
const MARKED_LINE = / +<={20,}$/;
const WITH_DEBUG = "with -l debug, and send what it prints";

/** What to do about an error that the catalogue does not know. */
function unknownErrorSteps({ side, shape, text }: Message): { check: Suggestion[]; fix: Suggestion[] } {
  if (shape === "failure" || shape === "silence") {
    const note = `send the command and its whole output as Salt printed them, best with --out=json`;
    const check = [
      {
        command: ["salt-run", "jobs.list_jobs"],
        note: "on the master: find the job's jid, and give it to jobs.lookup_jid",
      },
    ];
    return { check, fix: [{ note }] };
  }
  const version = {
    command: [side === "master" ? "salt" : "salt-call", "--versions-report"],
    note: "the release of Salt, for looking the error up",
  };
  if (shape === "command-log") {
    const program = /'(.+?)'/.exec(text)?.[1] ?? "the command";
    return {
      check: [{ command: ["salt-call", "state.apply", "test=True"], note: "on the host: does any state fail?" }],
      fix: [
        {
          note: `if one does, run ${program} there by hand; if none does, give the call ignore_retcode=True, or have the command exit with 0`,
        },
      ],
    };
  }
  if (MARKED_LINE.test(text)) {
    const check = [
      {
        command: ["salt-call", "state.show_highstate"],
        note: "on the host: renders it again, and prints the error in full",
      },
    ];
    return {
      check,
      fix: [
        {
          note: 'send the line above the excerpt that begins with "Rendering SLS"; if the marked line reads a grain or a pillar key, first see that the minion has it',
        },
      ],
    };
  }
  if (shape === "printed" && text.startsWith("Comment: ")) {
    const command = ["salt-call", "-l", "debug", "state.sls_id", "ID", "SLS"];
    return {
      check: [version],
      fix: [{ command, note: "on the host: applies just the state with this comment, and shows what is behind it" }],
    };
  }
  const log = {
    command: ["tail", "-n", "200", `/var/log/salt/${side ?? "minion"}`],
    note: `on the ${side ?? "host"}: what came before it`,
  };
  const again =
    side === "master" && shape !== "printed"
      ? "set log_level_logfile: debug on the master, and send its log when the error comes again"
      : `repeat the work on the host with salt-call ${WITH_DEBUG}`;
  return {
    check: shape === "printed" || shape === "mention" ? [version] : [log, version],
    fix: [{ note: shape === "printed" ? `run the command again ${WITH_DEBUG}` : again }],
  };
}

const UNKNOWN_WHY: Record<Message["shape"], string> = {
  error: "saltscope does not know this error, so it cannot say how much it matters.",
  warning: "",
  mention: "Another program printed this, and the input does not show an error of Salt's behind it.",
  printed: "saltscope does not know this error, and the input holds no job that it belongs to.",
  "command-log":
    "Salt logs every command whose exit status is not 0, even a check that is expected to fail. No failed state in the input goes with this one.",
  failure: "Something failed, but the output around this line is cut short or in a layout that saltscope cannot read.",
  silence: "A minion did not return, but the output around this line does not show which.",
};

/** The advice for an error that stands outside any return. */
export function messageAdvice(message: Message, minion: Minion | undefined, citation: Citation): Advice {
  const { reason, side, host, shape, text } = message;
  if (!reason) {
    const writer =
      shape === "error" || shape === "command-log"
        ? `${side === "master" ? "the master" : (minion?.id ?? host ?? "Salt")} logged: `
        : "";
    const evidence = [{ ...citation, note: writer ? "logged here" : "is printed here" }];
    if (MARKED_LINE.test(text)) {
      const title = `a template does not render at this line: ${text.replace(MARKED_LINE, "")}`;
      return { title, why: "The error itself is not in the input.", evidence, ...unknownErrorSteps(message) };
    }
    return { title: writer + text, why: UNKNOWN_WHY[shape], evidence, ...unknownErrorSteps(message) };
  }
  const advice = adviceOfReason(reason, { minion, isOnMaster: side === "master", known: { jid: message.jid } });
  const fault = reasonNamed(reason.name)?.fault;
  const isOfMaster = side === "master" && fault !== "minion";
  const who =
    minion?.id ??
    (isOfMaster
      ? fault === "host"
        ? "on the master"
        : undefined
      : side === "minion"
        ? (host ?? "a minion")
        : fault === "minion"
          ? "a minion"
          : undefined);
  return {
    ...advice,
    title: who && fault !== "nobody" ? `${who}: ${advice.title}` : advice.title,
    evidence: [citation],
  };
}
