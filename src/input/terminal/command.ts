import { isSecretName } from "../../salt/secrets/names.js";
import { quoteCommand, splitCommand } from "../../salt/shell.js";

/** A command of any program, as somebody typed it. */
export interface TypedCommand {
  /** The program and its arguments, unquoted, up to a pipe or a redirection. `sudo` and its like are left out. */
  words: string[];
  /** All that follows the prompt. */
  text: string;
  /** A line with no prompt may be prose that only mentions a command. */
  hasPrompt: boolean;
  /** Who ran it, by `sudo` or by the name in the prompt. */
  user?: string;
  /** By `sudo`, the user's name or the prompt's sign. Undefined if none of them is shown. */
  isRoot?: boolean;
  isWindows: boolean;
  call?: Call;
}

/** What one of Salt's own commands asks for. */
export interface Call {
  program: "salt" | "salt-call" | "salt-run" | "salt-ssh" | "salt-key";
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

const WRAPPERS =
  /^(?:(?:sudo(?: -[EiH]| -u (\S+))*|time|docker(?:[- ]compose)? exec(?: -\w+)* \S+|kubectl exec .{1,100}? --) +){0,3}/;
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
export function outlineOf({ program, tgtType = "", tgt, fun, args }: Call): string {
  const words = [program, TARGET_FLAGS[tgtType], tgt, fun].filter((word) => word !== undefined);
  return quoteCommand(words) + (args.length > 0 ? " …" : "");
}

function callOf([path = "", ...words]: string[], hasPrompt: boolean): Call | undefined {
  const program = PROGRAM.exec(path)?.[1] as Call["program"] | undefined;
  if (!program) return undefined;
  const call: Call = { program, args: [], options: [], logins: [] };
  const positional: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? "").replace(/^[–—]/, "--");
    const [flag = "", inline] = word.split("=", 2);
    if (!/^--?[A-Za-z]/.test(word)) positional.push(word);
    else if (TARGET_TYPES.has(flag)) call.tgtType = TARGET_TYPES.get(flag);
    else if (flag === "--local") call.options.push(flag);
    else if (TAKES_VALUE.test(flag)) {
      const value = inline ?? words[++at];
      if (flag === "--out" || flag === "--output") call.output = value;
      if (isSecretName(flag)) call.logins.push(inline === undefined ? `${flag}=${value}` : word);
      if (value !== undefined && SOURCES.test(flag)) call.options.push(flag, value);
    }
  }
  if (program === "salt-key") return call;
  if (program === "salt" || program === "salt-ssh") call.tgt = positional.shift();
  const [fun, ...args] = positional;
  // After a prompt, a word that is no function was still typed as one.
  const isCall =
    fun !== undefined && (FUNCTION.test(fun) || (hasPrompt && /^[\w./-]+$/.test(fun) && args.length === 0));
  return isCall ? { ...call, fun, args } : undefined;
}

/** Reads what follows a prompt, which is empty if there is none. */
export function typedCommand(prompt: string, typed: string): TypedCommand {
  const text = typed.trim();
  const [wrappers = "", runAs] = WRAPPERS.exec(text) ?? [];
  const [hasPrompt, isWindows] = [prompt !== "", /[A-Z]:\\/.test(prompt)];
  const rest = text.slice(wrappers.length);
  // A backslash is part of a path there.
  const hasPaths = isWindows || /^[A-Za-z]:\\|^\.\\/.test(rest);
  const words = splitCommand(hasPaths ? rest.replace(/\\(?!")/g, "\\\\") : rest) ?? rest.split(/\s+/);
  const user = runAs ?? (wrappers.includes("sudo") ? "root" : /([\w.-]+)@/.exec(prompt)?.[1]);
  const sign = prompt.trimEnd().slice(-1);
  const isRoot = user ? user === "root" : sign === "#" || (sign === "$" ? false : undefined);
  return { words, text, hasPrompt, user, isRoot, isWindows, call: callOf(words, hasPrompt) };
}
