import type { Provenance } from "../observation.js";

/** `sls` covers states, top files, pillar, reactor files and templates. `code` is any other file or script. */
export type BlockKind =
  "prose" | "command" | "output" | "log" | "traceback" | "sls" | "config" | "listing" | "versions" | "code";

/** What had to be undone before a block could be read. */
export type Damage = "quoted" | "prefixed" | "escaped" | "wrapped" | "flattened" | "double-spaced";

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
}

/** A part of a pasted text. Its text is not masked, so whoever quotes it must mask it. */
export interface Block {
  kind: BlockKind;
  /** Where its first line stands. */
  provenance: Provenance;
  /** The cleaned lines with their indentation, each with the number of the input's line on which it begins. */
  lines: { number: number; text: string }[];
  host?: string;
  /** A file's path or name, from `cat`, a heading, a comment on its first line or the sentence before it. */
  name?: string;
  /** The command itself, or the one that printed this. */
  command?: TypedCommand;
  damage?: Damage[];
  /** It is what the writer expected to see, and did not happen. */
  isExpected?: boolean;
}
