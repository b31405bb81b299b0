import { randomInt } from "node:crypto";
import { basename } from "node:path";
import { UserError } from "../errors.js";

/** A `salt` or `salt-run` command, perhaps behind a wrapper such as `env` or `nice`. */
export interface SaltCommand {
  /** The words up to and including the program. */
  head: string[];
  program: string;
  args: string[];
  /** For `salt-run`: the jid that the runner will have. */
  runnerJid: string | undefined;
  configDir: string | undefined;
  isAsync: boolean;
}

/** The last value of an option, in any of the ways in which it can be written. */
function optionValue(args: string[], long: string, short?: string): string | undefined {
  let value: string | undefined;
  for (const [at, word] of args.entries()) {
    if (word === long || word === short) value = args[at + 1];
    else if (word.startsWith(`${long}=`)) value = word.slice(long.length + 1);
    else if (short && word.startsWith(short)) value = word.slice(short.length);
  }
  return value;
}

/** The clock has only milliseconds, and two gates may start in the same one. */
const newJid = (): string => new Date().toISOString().replace(/\D/g, "") + String(randomInt(1000)).padStart(3, "0");

/** Refuses, before anything runs, a command whose jobs could not be told from those of others. */
export function parseSaltCommand(words: string[]): SaltCommand {
  const at = words.findIndex((word) => /^salt(?:-run)?$/.test(basename(word)) && !word.includes("="));
  if (at < 0)
    throw new UserError(
      `run takes a salt or salt-run command, and ${words[0]} is neither; in a script, put "saltscope run --" before each Salt command`,
    );
  const [program, args] = [basename(words[at] as string), words.slice(at + 1)];
  if (args.some((word) => word.startsWith("--log-f")))
    throw new UserError("run learns the command's jobs from its log, so leave out --log-file and --log-file-level");
  const isRunner = program === "salt-run";
  if (isRunner && args.some((word) => /^(?:-a|--(?:auth|eauth|external-auth)\b)/.test(word)))
    throw new UserError(
      "with --eauth a runner runs inside the master, where run cannot tell its jobs from others; leave out --eauth, and run it as a user who needs none",
    );
  return {
    head: words.slice(0, at + 1),
    program,
    args,
    runnerJid: isRunner ? (optionValue(args, "--jid") ?? newJid()) : undefined,
    configDir: optionValue(args, "--config-dir", "-c"),
    isAsync: args.some((word) => word.startsWith("--asy")),
  };
}

/** The words to run: the user's own, and the options that make Salt tell its jids. */
export function wordsToRun({ head, args, runnerJid }: SaltCommand, logAddress: string): string[] {
  const jid = runnerJid === undefined ? [] : [`--jid=${runnerJid}`];
  return [...head, `--log-file=${logAddress}`, "--log-file-level=debug", ...jid, ...args];
}
