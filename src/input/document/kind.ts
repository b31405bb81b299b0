import type { ErrorReader } from "../messages/describe.js";
import type { LooseErrors } from "../messages/loose-errors.js";
import type { Speaker } from "../messages/speaker.js";
import type { Source } from "../source.js";
import type { Command } from "../terminal/command.js";
import type { Runs } from "../terminal/runs.js";
import type { LogClock } from "../text/log-clock.js";
import type { BlockKind, TypedCommand } from "./block.js";
import type { Row } from "./row.js";

/** What the text so far says about the rows that come next. */
export interface Scene {
  /** The latest command, until prose has followed its output. */
  command?: TypedCommand;
  /** The same command, if it is one of Salt's. */
  call?: Command;
  /** What came last, other than logs, tracebacks and fences. */
  follows: "nothing" | "command" | "output" | "other";
  /** A fence stands between the command and here. */
  isApart: boolean;
  /** The language of the open fence, which may be empty. */
  fence?: string;
  /** The line of prose just before, which may name a file or a host. */
  caption: string;
  /** The writer is showing what should have happened. */
  isExpected: boolean;
  /** Whether an id is known to be a minion's, or known not to be. */
  isMinion(id: string): boolean | undefined;
  /** Whether the latest block was a state run with its summary. */
  followsStates(): boolean;
}

/** Where the parsers put what they read. */
export interface Readers {
  source: Source;
  speaker: Speaker;
  clock: LogClock;
  errors: ErrorReader;
  looseErrors: LooseErrors;
  runs: Runs;
}

/** How a row fits a block. One that fits `maybe` belongs to the block only if a later row surely does. */
export type Fit = "yes" | "maybe" | "no";

export type Rows = [Row, ...Row[]];

/** A block of which only the first row is known. */
export interface Opening {
  kind: BlockKind;
  /** Is asked of each row with text in turn. A block without it is one row long. */
  fits?(row: Row): Fit;
  /** The parser. It is given the block's rows once the splitter has settled them. */
  read?(rows: Rows, readers: Readers, scene: Readonly<Scene>): void;
  /** It has none of the layouts that the kinds know. */
  isPlain?: boolean;
  name?: string;
  command?: TypedCommand;
  call?: Command;
}

/** Says whether a block of one kind begins at a row. */
export type Kind = (row: Row, scene: Readonly<Scene>) => Opening | undefined;
