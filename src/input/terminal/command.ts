import { splitCommand } from "../../salt/shell.js";

export interface Command {
  program: "salt" | "salt-call" | "salt-run" | "salt-ssh" | "salt-key";
  /** A line with no prompt may be prose that only mentions a command. */
  hasPrompt: boolean;
  tgt?: string;
  tgtType?: string;
  fun?: string;
  args: string[];
  output?: string;
}

const FULL_PROMPT =
  /^\s{0,8}(?:\([\w.-]{1,40}\) )?(?:\[[\w.-]{1,40}@[^\]]{1,200}\] ?[#$%]|[\w.-]{1,40}@[\w.-]{1,100}(?:[: ][^#$%>]{0,200})?[#$%>]|[\w.-]{1,60}:[~/]\S{0,200} ?[#$]|PS [A-Z]:\\[^>]{0,200}>|(?:ba|z)?sh-[\d.]+[#$])(?: |$)/;
const BARE_PROMPT = /^\s{0,8}(?:\S{0,60}[#$%❯➜]|\+) {0,3}/;
const WRAPPERS =
  /^(?:(?:sudo(?: -[EiH]| -u \S+)?|time|docker(?:[- ]compose)? exec(?: -\w+)* \S+|kubectl exec .{1,100}? --) +){0,3}/;
const PROGRAM = /^(?:\/[\w/.-]{1,100}\/)?(salt(?:-call|-run|-ssh|-key)?)(?: +|$)/;
const FUNCTION = /^[a-z_]\w*\.\w+(?:,[a-z_]\w*\.\w+)*$/i;

const TARGET_TYPES = new Map<string, string>(
  Object.entries({
    pcre: "-E",
    list: "-L",
    grain: "-G",
    grain_pcre: "-P",
    nodegroup: "-N",
    range: "-R",
    compound: "-C",
    pillar: "-I",
    pillar_pcre: "-J",
    ipcidr: "-S",
  }).flatMap(([type, flag]): [string, string][] => [
    [flag, type],
    [`--${type.replace("_", "-")}`, type],
  ]),
);
const TAKES_VALUE =
  /^(?:-[tblcam]|--(?:timeout|batch|batch-size|batch-wait|batch-safe-\w+|log-level|log-file|log-file-level|config-dir|auth|eauth|username|password|subset|return|out|output|out-indent|out-file|state[-_](?:output|verbose)|delimiter|metadata|id|master|file-root|pillar-root|module-dirs|roster|roster-file|user|passwd|priv|saltfile))$/;

export const isPrompt = (text: string): boolean => FULL_PROMPT.test(text);

function readWords(command: Command, words: string[]): Command | undefined {
  const positional: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? "").replace(/^[–—]/, "--");
    const [flag = "", inline] = word.split("=", 2);
    if (!/^--?[A-Za-z]/.test(word)) positional.push(word);
    else if (TARGET_TYPES.has(flag)) command.tgtType = TARGET_TYPES.get(flag);
    else if (TAKES_VALUE.test(flag)) {
      const value = inline ?? words[++at];
      if (flag === "--out" || flag === "--output") command.output = value;
    }
  }
  if (command.program === "salt-key") return command;
  if (command.program === "salt" || command.program === "salt-ssh") command.tgt = positional.shift();
  const [fun, ...args] = positional;
  return fun !== undefined && FUNCTION.test(fun) ? { ...command, fun, args } : undefined;
}

/** Reads a line on which someone typed one of Salt's commands. */
export function parseCommand(text: string): Command | undefined {
  if (text.length > 100_000 || !text.includes("salt")) return undefined;
  const prompt = FULL_PROMPT.exec(text)?.[0] ?? BARE_PROMPT.exec(text)?.[0];
  const typed = text
    .slice(prompt?.length ?? 0)
    .trim()
    .replace(/^`|`$/g, "")
    .replace(WRAPPERS, "");
  const [start, program] = PROGRAM.exec(typed) ?? [];
  const words = start === undefined ? undefined : splitCommand(typed.slice(start.length));
  return (
    words && readWords({ program: program as Command["program"], hasPrompt: prompt !== undefined, args: [] }, words)
  );
}
