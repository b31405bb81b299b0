import type { ErrorReader } from "../messages/describe.js";
import type { LooseErrors } from "../messages/loose-errors.js";
import type { Speaker } from "../messages/speaker.js";
import type { Source } from "../source.js";
import type { TypedCommand } from "../terminal/command.js";
import type { Printout } from "../terminal/entry.js";
import type { Runs, Setting } from "../terminal/runs.js";
import type { Line } from "../text/line.js";
import type { LogClock } from "../text/log-clock.js";
import type { BlockKind } from "./block.js";

/** Where a parser puts what it reads, and what the text so far says about the lines that come next. */
export interface Scene extends Setting {
  source: Source;
  speaker: Speaker;
  clock: LogClock;
  errors: ErrorReader;
  looseErrors: LooseErrors;
  runs: Runs;
  /** The latest command, until prose has followed its output. */
  command?: TypedCommand;
  /** A fence stands between the command and here. */
  isApart: boolean;
  /** The language of the open fence, which may be empty. */
  fence?: string;
  /** The line of prose just before, which may name a file or a host. */
  caption: string;
}

/** Whether a line belongs to a block. One that `maybe` does belongs to it only if a later line surely does. */
export type Fits = (line: Line) => boolean | "maybe";

/** A block of which only the first line is known. */
export interface Opening {
  kind: BlockKind;
  /** Is asked of each line with text in turn. A block without it is one line long. */
  fits?: Fits;
  /** Is given the block's lines once the splitter has settled them. */
  read?(lines: Line[]): void;
  /** The same, for a part of what one of Salt's commands printed. */
  parse?(lines: Line[]): Printout | undefined;
  /** It has none of the layouts that the kinds know, and ends where one of them begins. */
  isPlain?: boolean;
  name?: string;
  command?: TypedCommand;
}

/** Says whether a block of one kind begins at a line. */
export type Kind = (first: Line, scene: Readonly<Scene>) => Opening | undefined;
