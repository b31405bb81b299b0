import { isSecretName } from "../../salt/secrets/names.js";
import { quoteCommand, splitCommand } from "../../salt/shell.js";

export interface Command {
  program: "salt" | "salt-call" | "salt-run" | "salt-ssh" | "salt-key";
  /** A line with no prompt may be prose that only mentions a command. */
  hasPrompt: boolean;
  tgt?: string;
  tgtType?: string;
  fun?: string;
  args: string[];
  output?: string;
  /** The options that decide where states, pillar and hosts come from. */
  options: string[];
  /** The options that hold a password or a token, as `--flag=value`. */
  logins: string[];
}

const FULL_PROMPT =
  /^\s{0,8}(?:\([\w.-]{1,40}\) )?(?:\[[\w.-]{1,40}@[^\]]{1,200}\] ?[#$%]|[\w.-]{1,40}@[\w.-]{1,100}(?:[: ][^#$%>]{0,200})?[#$%>]|[\w.-]{1,60}:[~/]\S{0,200} ?[#$]|PS [A-Z]:\\[^>]{0,200}>|(?:ba|z)?sh-[\d.]+[#$])(?: |$)/;
const BARE_PROMPT = /^\s{0,8}(?:\S{0,60}[#$%❯➜]|\+) {0,3}/;
/** Any other prompt, known only by the command after it. */
const ODD_PROMPT = /^(?! {4})[^`]{0,120}?(?:[#$%❯➜»]|\S>|➜ +\S+) {1,3}(?=sudo |\S{0,100}salt)/;
const IN_PROSE = /`((?:sudo )?salt[^`]{1,1000})`/;
const WRAPPERS =
  /^(?:(?:sudo(?: -[EiH]| -u \S+)?|time|docker(?:[- ]compose)? exec(?: -\w+)* \S+|kubectl exec .{1,100}? --) +){0,3}/;
const PROGRAM =
  /^(?:(?:[A-Za-z]:|\.)?[\w/\\.-]{0,100}[/\\])?(?:venv-)?(salt(?:-call|-run|-ssh|-key)?)(?:\.bat|\.exe)?(?: +|$)/;
const FUNCTION = /^[a-z_]\w*\.\w+(?:,[a-z_]\w*\.\w+)*$/i;

const TARGET_FLAGS: Record<string, string> = {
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
};
const TARGET_TYPES = new Map<string, string>(
  Object.entries(TARGET_FLAGS).flatMap(([type, flag]): [string, string][] => [
    [flag, type],
    [`--${type.replace("_", "-")}`, type],
  ]),
);
const TAKES_VALUE =
  /^(?:-[tblcam]|--(?:timeout|batch|batch-size|batch-wait|batch-safe-\w+|log-level|log-file|log-file-level|config-dir|auth|eauth|username|password|subset|return|out|output|out-indent|out-file|state[-_](?:output|verbose)|delimiter|metadata|id|master|file-root|pillar-root|module-dirs|roster|roster-file|user|passwd|priv|priv-passwd|token|saltfile))$/;

const SOURCES = /^(?:-c|--(?:config-dir|file-root|pillar-root|roster|roster-file))$/;

export const isPrompt = (text: string): boolean => FULL_PROMPT.test(text);

/** A bare prompt is known only by the command after it. */
export const isSaltPrompt = (text: string): boolean => /^\s{0,8}[#$] (?:sudo )?salt/.test(text);

/** The command as evidence quotes it. Its arguments and other options may hold any secret, and are left out. */
export function outlineOf({ program, tgtType = "", tgt, fun, args }: Command): string {
  const words = [program, TARGET_FLAGS[tgtType], tgt, fun].filter((word) => word !== undefined);
  return quoteCommand(words) + (args.length > 0 ? " …" : "");
}

function readWords(command: Command, words: string[]): Command | undefined {
  const positional: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? "").replace(/^[–—]/, "--");
    const [flag = "", inline] = word.split("=", 2);
    if (!/^--?[A-Za-z]/.test(word)) positional.push(word);
    else if (TARGET_TYPES.has(flag)) command.tgtType = TARGET_TYPES.get(flag);
    else if (flag === "--local") command.options.push(flag);
    else if (TAKES_VALUE.test(flag)) {
      const value = inline ?? words[++at];
      if (flag === "--out" || flag === "--output") command.output = value;
      if (isSecretName(flag)) command.logins.push(inline === undefined ? `${flag}=${value}` : word);
      if (value !== undefined && SOURCES.test(flag)) command.options.push(flag, value);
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
  for (const pattern of [FULL_PROMPT, BARE_PROMPT, ODD_PROMPT]) {
    const prompt = pattern.exec(text)?.[0];
    const command = prompt === undefined ? undefined : parseTyped(text.slice(prompt.length), true);
    if (command || (prompt !== undefined && pattern === FULL_PROMPT)) return command;
  }
  const quoted = /^\s{4}/.test(text) ? undefined : IN_PROSE.exec(text)?.[1];
  return parseTyped(quoted ?? text, false);
}

function parseTyped(text: string, hasPrompt: boolean): Command | undefined {
  const typed = text.trim().replace(/^`|`$/g, "").replace(WRAPPERS, "");
  const [start, program] = PROGRAM.exec(typed) ?? [];
  const words = start === undefined ? undefined : splitCommand(typed.slice(start.length));
  return (
    words && readWords({ program: program as Command["program"], hasPrompt, args: [], options: [], logins: [] }, words)
  );
}
