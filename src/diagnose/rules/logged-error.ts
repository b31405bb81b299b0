import type { Message } from "../../input/observation.js";
import { quotedLine } from "../../salt/errors/identity.js";
import { reasonNamed } from "../../salt/reasons/catalog.js";
import type { Step } from "../../salt/reasons/steps.js";
import type { Minion } from "../../store/minion.js";
import type { Advice, Citation } from "../advice.js";
import { adviceOfReason } from "../reason-advice.js";
import type { Rule } from "../rule.js";
import { UNREACHABLE } from "../suspects/silence.js";
import { OWN_CODE, tracebackSuspects } from "../suspects/traceback.js";

export const loggedError: Rule = {
  code: "logged-error",
  severity: "error",
  scope: "error",
  summary: "A log holds an error that no job in the input accounts for.",
  meaning:
    "With a reason, the finding says what the error means. Without one, saltscope does not know it, and only quotes it. A line that healthy daemons also log is `info`, and a command's exit status alone is a warning, since Salt logs that even where a state expects it.",
  detection:
    "A line of Salt's log at error or critical level, with its traceback and continued lines; or one at warning level that has a reason or is a known fault of Salt. Repeats are counted, and a symptom is left out beside its cause.",
  remedy: "Follow the reason. For an unknown error, repeat the work with `-l debug`, which logs what led up to it.",
};

/** Only the excerpt of a template was pasted, without the error above it. */
const isBareExcerpt = ({ source, message }: Message): boolean => source !== undefined && source === message;

/** What to do about an error that the catalogue does not know. */
function unknownErrorSteps(message: Message): Pick<Advice, "suspects" | "facts" | "check" | "fix"> {
  const { side, shape, command = "the command" } = message;
  if (shape === "silence") return { ...UNREACHABLE, fix: [] };
  if (shape === "failure") {
    return {
      check: [{ master: "salt-run jobs.list_jobs", note: "find the job's jid, and give it to jobs.lookup_jid" }],
      fix: [{ note: "send the command and its whole output as Salt printed them, best with --out=json" }],
    };
  }
  if (shape === "command-log") {
    return {
      check: [{ host: "salt-call state.apply test=True", note: "does any state fail?" }],
      fix: [
        {
          note: `if one does, run ${command} there by hand; if none does, give the call ignore_retcode=True, or have the command exit with 0`,
        },
      ],
    };
  }
  if (isBareExcerpt(message)) {
    return {
      check: [{ host: "salt-call state.show_highstate", note: "renders it again, and prints the error in full" }],
      fix: [
        {
          note: 'send the line above the excerpt that begins with "Rendering SLS"; if the marked line reads a grain or a pillar key, first see that the minion has it',
        },
      ],
    };
  }
  const release: Step = {
    host: `${side === "master" ? "salt" : "salt-call"} --versions-report`,
    gives: "release",
    note: "the release of Salt, for looking the error up",
  };
  const isOfDaemon = shape === "error" && message.provenance.timing !== "guess";
  const again = isOfDaemon
    ? `set log_level_logfile: debug on the ${side ?? "host"}, and send its log when the error comes again`
    : "run the command again with -l debug, and send what it prints";
  const raised = tracebackSuspects(message);
  if (raised.suspects?.includes(OWN_CODE)) return { ...raised, check: [], fix: [] };
  return { ...raised, check: [release], fix: [{ note: again, gives: "debug-log" }] };
}

const UNKNOWN_WHY: Record<Message["shape"], string> = {
  error: "saltscope does not know this error, so it cannot say how much it matters.",
  warning: "saltscope knows this warning only from other releases of Salt.",
  mention: "The input does not show which of Salt's commands, if any, led to this.",
  printed: "saltscope does not know this error, and the input holds no job that it belongs to.",
  "command-log":
    "Salt logs every command whose exit status is not 0, even a check that is expected to fail. No failed state in the input goes with this one.",
  failure: "Something failed, but the output around this line is cut short or in a layout that saltscope cannot read.",
  silence: "The text does not show which minion it was, or which job.",
};

function unknownErrorAdvice(
  message: Message,
  minion: Minion | undefined,
  citation: Citation,
  effect?: Message,
): Advice {
  const { side, host, shape, detail } = message;
  const text = shape === "command-log" && detail ? `${message.message} (${detail})` : message.message;
  const isLogged = shape === "error" || shape === "command-log";
  const writer = isLogged ? `${side === "master" ? "the master" : (minion?.id ?? host ?? "Salt")} logged: ` : "";
  const evidence = [{ ...citation, note: isLogged ? "the error is logged here" : "the error is printed here" }];
  const steps = unknownErrorSteps(message);
  if (isBareExcerpt(message)) {
    const title = `a template does not render at this line: ${text}`;
    return { title, why: "The error itself is not in the input.", evidence, ...steps };
  }
  if (shape === "silence") return { title: "a minion did not return", why: UNKNOWN_WHY[shape], evidence, ...steps };
  const why = steps.suspects ? "The code that raised it did not expect what it met." : UNKNOWN_WHY[shape];
  if (!effect?.reason) return { title: writer + text, why, evidence, ...steps };
  return {
    title: `${adviceOfReason(effect.reason).title}, probably because of the error just before: ${text}`,
    why: "Salt logs that general error after any failure of its kind, so the line before it says more.",
    evidence: [...evidence, { provenance: effect.provenance, note: `then Salt logs: ${quotedLine(effect)}` }],
    check: steps.check,
    fix: [{ note: "mend what that first error names, and try again" }],
  };
}

/** The advice for an error that stands outside any return. `effect` is a general error that only follows from it. */
export function messageAdvice(
  message: Message,
  minion: Minion | undefined,
  citation: Citation,
  effect?: Message,
): Advice {
  const { reason, side, host, shape } = message;
  if (!reason) return unknownErrorAdvice(message, minion, citation, effect);
  const advice = { ...adviceOfReason(reason), isInferred: shape === "mention" };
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
