import { isSecretName } from "../../salt/secrets/names.js";
import { quoteCommand } from "../../salt/shell.js";
import type { TypedCommand } from "../document/block.js";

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

const PROGRAM = /(?:^|[/\\])(?:venv-)?(salt(?:-call|-run|-ssh|-key)?)(?:\.bat|\.exe)?$/;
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
  // After a prompt, a word that is no function was still typed as one.
  const isCall =
    fun !== undefined && (FUNCTION.test(fun) || (command.hasPrompt && /^[\w./-]+$/.test(fun) && args.length === 0));
  return isCall ? { ...command, fun, args } : undefined;
}

/** Reads a typed command, if it is one of Salt's. */
export function parseCommand({ words: [path = "", ...words], hasPrompt }: TypedCommand): Command | undefined {
  const program = PROGRAM.exec(path)?.[1] as Command["program"] | undefined;
  return program && readWords({ program, hasPrompt, args: [], options: [], logins: [] }, words);
}
