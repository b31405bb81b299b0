import type { Holding, Situation, Typed } from "../../salt/reasons/scene.js";
import { describeRange, isInRange, rangeOf } from "../../salt/release-marks.js";
import type { RuleContext } from "../context.js";
import type { Occurrence } from "../rule.js";

const WINDOWS = /\b[A-Za-z]:\\|WinError|\bwin_\w+\.|\.exe\b|\bHK(?:EY|LM|CU)/;
const POSIX = /(?:^|[\s'"(])\/(?:etc|usr|var|opt|home|tmp|srv)\//;
const WINDOWS_HOST =
  /^\s*system: Windows|\b[A-Za-z]:\\(?:salt|Program)|\bwindows\b.{0,30}\b(?:minions?|clients?)\b|\bminions?\b.{0,30}\bwindows\b/i;
const MASTERLESS = /^\s*(?:file_client: local|master_type: disable)|(?<!not |n't )\bmasterless\b/i;
/** Programs that run `salt-call --local` for their users. */
export const LOCAL_WRAPPER = /^(?:qubesctl|omv-salt) /;
const CONTAINER =
  /\b(?:minions?|master|salt) (?:runs? |running |is |are )*in(?:side)? (?:an? |the |its own )?(?:docker|podman|container|kubernetes|k8s)|^(?:docker|podman|kubectl)(?:[ -]compose)? (?:exec|run|logs)\b/i;
const SALT_IMAGE = /^\s*(?:image: *|FROM )\S{0,100}salt/;

function setupOf(
  { pasted }: RuleContext,
  { job, failure }: Occurrence,
  command: Typed | undefined,
): Situation["setup"] {
  const program = /salt(?:-\w+)?/.exec(command?.words[0]?.replace(/.*[/\\]/, "") ?? "")?.[0];
  if (pasted.find(["command"], LOCAL_WRAPPER).length > 0 && failure?.cause !== "ssh-failed") return "masterless";
  if (job?.origin === "salt-ssh" || failure?.cause === "ssh-failed" || program === "salt-ssh") return "salt-ssh";
  if (program === "salt-cloud") return program;
  if (command?.words.includes("--local") || job?.printed?.options?.includes("--local")) return "masterless";
  const mayBeAlone = program
    ? program === "salt-call"
    : !job || job.origin === "salt-call" || job.shows.witness === "command";
  const usesMaster = !program && pasted.commands.some(({ words }) => /^salt(?:-run|-key)?$/.test(words[0] ?? ""));
  return mayBeAlone && !usesMaster && pasted.find(["config", "prose"], MASTERLESS).length > 0 ? "masterless" : "master";
}

function isOnWindows({ pasted }: RuleContext, { failure, message }: Occurrence, command: Typed | undefined): boolean {
  const error = message ?? failure;
  const frames = error?.exceptions?.flatMap((each) => each.frames.map(({ file }) => file)) ?? [];
  const own = [error?.words, error?.command, error?.fun, ...frames].join("\n");
  const isPosix = POSIX.test(own);
  if (/WinError|\b[A-Za-z]:\\/.test(own) || (WINDOWS.test(own) && !isPosix)) return true;
  if (command?.words[0]?.includes("salt-call")) {
    const typed = pasted.blockAt(command.place)?.command;
    if (typed?.hasPrompt) return typed.isWindows;
  }
  return !isPosix && pasted.find(["versions", "prose", "log", "traceback"], WINDOWS_HOST).length > 0;
}

function holdingsOf(
  { pasted, facts }: RuleContext,
  { message }: Occurrence,
  release: string | undefined,
): Set<Holding> {
  const holds = new Set<Holding>();
  // A daemon's log has times, and what a command logs on its console has none.
  const logged = message?.provenance.timing === "log" ? message.side : undefined;
  for (const side of ["minion", "master"] as const) {
    const wasRead = pasted.commands.some(({ text, output }) => text.includes(`log/salt/${side}`) && output.length > 0);
    const isLogged = (): boolean =>
      facts.messages.episodes.some((each) => each.message.side === side && each.last.timing !== "guess");
    if (logged === side || wasRead || (side === "master" && isLogged())) holds.add(`${side}-log`);
  }
  if (release) holds.add("release");
  if (pasted.find(["log", "output"], /\[(?:DEBUG|TRACE) *\]/).length > 0) holds.add("debug-log");
  return holds;
}

/** The release on the machine where the error arose. The error's own marks count before a release that is assumed. */
function releaseOf(
  { releases }: RuleContext,
  { minion, message, failure }: Occurrence,
  host: string | undefined,
  isOnMaster: boolean,
): Pick<Situation, "release" | "releaseBasis"> {
  const known = isOnMaster ? releases.master : releases.ofMinion(minion, message?.host ?? host);
  const error = message ?? failure;
  const range = error && rangeOf(error);
  if (known && !(known.isAssumed && range && !isInRange(known.text, range))) {
    const { text, how, provenance, isAssumed = false } = known;
    const note = `${isAssumed ? "it is taken to run" : "it runs"} Salt ${text}, by ${how}`;
    return { release: text, releaseBasis: { note, place: provenance?.place, isAssumed } };
  }
  const note = range && `its Salt is ${describeRange(range)}, by ${range.how}`;
  return { release: undefined, releaseBasis: note ? { note, range, isAssumed: false } : undefined };
}

export function situationOf(context: RuleContext, occurrence: Occurrence, command: Typed | undefined): Situation {
  const { job, message, minion, rule } = occurrence;
  const { pasted } = context;
  const setup = setupOf(context, occurrence, command);
  const isOfRunner = job ? job.kind !== "minion" : /salt-(?:run|key|cloud|master|api)$/.test(command?.words[0] ?? "");
  const isMastersOwn = message
    ? message.side === "master" || (!message.side && message.shape !== "silence" && command?.words[0] === "salt")
    : rule.scope === "fleet";
  const isOnMaster = setup !== "masterless" && (isMastersOwn || (isOfRunner && (minion === undefined || !job)));
  const host = command?.words[0]?.includes("salt-call") ? command.host : undefined;
  const { release, releaseBasis } = releaseOf(context, occurrence, host, isOnMaster);
  return {
    setup,
    isOnMaster,
    isWindows: !isOnMaster && isOnWindows(context, occurrence, command),
    isContainer:
      pasted.find(["prose", "command"], CONTAINER).length +
        pasted.find(["config", "sls", "output", "prose"], SALT_IMAGE).length >
      0,
    isProxy:
      pasted.find(["prose", "command", "log", "config"], /salt-proxy|proxy[ -]minion|proxytype:|salt\.metaproxy/i)
        .length > 0,
    usesSudo: command !== undefined && pasted.blockAt(command.place)?.command?.text.startsWith("sudo ") === true,
    isDryRun: job?.call?.isDryRun ?? /\btest=true\b/i.test(command?.text ?? ""),
    release,
    releaseBasis,
    holds: holdingsOf(context, occurrence, release),
  };
}
