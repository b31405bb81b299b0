import { compareReleases } from "../versions.js";
import {
  allOf,
  anyOf,
  asker,
  type Clue,
  not,
  printedBy,
  shows,
  typed,
  typedBefore,
  when,
  worksElsewhere,
} from "./clues.js";
import type { Step } from "./steps.js";

/** Any line that a program printed or logged. Pasted with no prompt, such a line may pass for prose. */
export const printed = (pattern: RegExp, note: string): Clue =>
  shows(["output", "log", "traceback", "listing", "prose"], pattern, note);

/** A line of pasted configuration. */
export const configured = (pattern: RegExp, note: string): Clue => shows(["config", "sls", "output"], pattern, note);

export const ON_MASTER = when(({ situation }) => situation.isOnMaster, "the error arose on the master itself");

export const AFTER_UPGRADE = anyOf(
  asker(
    /\b(?:after|since|following)\b.{0,40}\bup(?:grad|dat)(?:e|ed|ing)\b|\b(?:I|we)(?:'ve| have| just| recently)* up(?:grad|dat)ed\b/i,
    "it began with an upgrade",
  ),
  typedBefore(/^(?:apt|apt-get|yum|dnf|zypper) .{0,20}up(?:grade|date) .{0,20}salt/, "Salt was upgraded just before"),
);

export const UNDER_LOAD = asker(
  /\b(?:\d{3,}\+?|\d{1,3},\d{3}|\d{1,3}k|hundreds of|thousands of) (?:minions|hosts|servers|nodes|machines|clients)|under (?:heavy |high )?load|high (?:load|cpu)|100 ?% cpu|at (?:once|the same time)/i,
  "it comes with load, or in a large fleet",
);

export const COMES_AND_GOES = asker(
  /intermittent|from time to time|sporadic|occasional|randomly|\bsometimes\b/i,
  "it comes and goes",
);

const statusOfMaster = (pattern: RegExp, note: string): Clue =>
  printedBy(/status salt-master|salt-master(?:\.service)? status/, pattern, note);

export const MASTER_IS_STOPPED = anyOf(
  statusOfMaster(
    /Active: (?:failed|inactive)|is (?:stopped|not running)|dead but/,
    "the master's service is not running",
  ),
  printed(/salt-master\.service +loaded +(?:failed|inactive)/, "the master's service is not running"),
);

export const MASTER_RUNS = anyOf(
  statusOfMaster(/Active: active \(running\)|is running/, "the master's service runs"),
  asker(
    /\bmaster(?: service| process| daemon)? is (?:up and |still |definitely )?(?:running|up\b)/i,
    "the master is said to run",
  ),
);

const PROBE = /^(?:nc|ncat|netcat|telnet|nmap|Test-NetConnection|tnc)\b.{0,200}\b450[56]\b/i;

export const PORT_IS_CLOSED = printedBy(
  PROBE,
  /timed out|No route to host|refused|450[56]\/tcp +(?:filtered|closed)|TcpTestSucceeded +: False/i,
  "the master's port does not answer",
);

export const PORTS_ARE_OPEN = allOf(
  not(PORT_IS_CLOSED),
  anyOf(
    printedBy(PROBE, /succeeded!|Connected to|\bopen\b|TcpTestSucceeded +: True/, "the master's port answers"),
    asker(
      /\b(?:can (?:telnet|nc|connect|reach)|telnet works)\b.{0,60}\b450[56]\b/i,
      "the master's port is said to answer",
    ),
  ),
);

export const OTHER_MINIONS_WORK = anyOf(
  worksElsewhere,
  asker(
    /\b(?:other|rest of (?:the|my|our)) (?:\w+ )?(?:minions|hosts|servers)\b(?:(?!\bnot\b|n't).){0,40}\b(?:fine|work\w*|ok(?:ay)?)\b/i,
    "other minions work",
  ),
);

export const WANTS_NO_MASTER = allOf(
  asker(
    /(?<!not |n't )\b(?:masterless|standalone minion|without a (?:salt[ -])?master)/i,
    "it is meant to work without a master",
  ),
  not(typed(/ --local\b/, "")),
);

export const SEVERAL_MASTERS = asker(
  /\b(?:two|three|[2-9]|second|both|several|multiple) (?:salt[ -])?masters?\b|load[ -]?balancer|\bhaproxy\b|\b(?:multi-?master|failover) (?:setup|config\w*|environment|mode)/i,
  "there are several masters",
);

const RELEASE = "(?:30\\d\\d|201\\d\\.\\d{1,2})(?:\\.\\d{1,2})?";

/** The release of one side, where a line names both, or where one of that side's programs printed it. */
function releaseOf(side: string, otherSide: string, programs: RegExp): Clue {
  const [release, note] = [`(?<${side}Release>${RELEASE})\\b`, `the ${side} runs {${side}Release}`];
  return anyOf(
    printedBy(programs, new RegExp(`^\\s*(?:Salt:|salt[\\w-]{0,7}) ${release}`), note),
    shows(
      ["prose", "output", "versions"],
      new RegExp(`\\b${side}s?\\b(?:(?!${otherSide}|[,;]| and ).){0,30}?\\b${release}(?! ${otherSide})`, "i"),
      note,
    ),
  );
}

export const MINION_IS_NEWER = allOf(
  releaseOf("master", "minion", /^salt(?:-master|-run)? (?:-V|--version)/),
  releaseOf("minion", "master", /^salt-(?:minion|call) (?:-V|--version)/),
  ({ facts: { minionRelease = "", masterRelease = "" } }) =>
    compareReleases(minionRelease, masterRelease) > 0 ? [] : undefined,
);

/** `salt-key` printed this heading with a key under it: this minion's, if its id is known. */
export const keyListedAs =
  (heading: "Accepted" | "Denied" | "Unaccepted" | "Rejected"): Clue =>
  ({ commands, facts }) => {
    const lines =
      commands.findLast(
        ({ words, output }) => words[0] === "salt-key" && output.some(({ text }) => text.includes("Rejected Keys:")),
      )?.output ?? [];
    const below = lines.slice(lines.findIndex(({ text }) => text.trim() === `${heading} Keys:`) + 1 || lines.length);
    const end = below.findIndex(({ text }) => !/^\s*\S+\s*$/.test(text));
    const key = below
      .slice(0, end < 0 ? undefined : end)
      .find(({ text }) => !facts.minion || text.trim() === facts.minion);
    return key && [{ note: `salt-key lists a key as ${heading.toLowerCase()}`, place: key.place }];
  };

/** For the steps of a reason's usual cause, which do not help once a rare suspect has turned up. */
export const unless = (clue: Clue, ...steps: Step[]): Step[] =>
  steps.map((step) => ({ ...step, only: step.only ? allOf(step.only, not(clue)) : not(clue) }));
