import { type Provenance, placeOf, sourceOf } from "../observation.js";
import type { TypedCommand } from "../terminal/command.js";
import type { Damage } from "../text/line.js";

/** `sls` covers states, top files, pillar, reactor files and templates. `code` is any other file or script. */
export type BlockKind =
  "prose" | "command" | "output" | "log" | "traceback" | "sls" | "config" | "listing" | "versions" | "code";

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
  /** What it printed under each minion's id. */
  answers?: { id: string; value: unknown; number: number }[];
  damage?: Damage[];
  /** It is what the writer expected to see, and did not happen. */
  isExpected?: boolean;
}

/** The place of one of a block's lines, by that line's number. */
export const placeOfLine = ({ provenance }: Block, number: number): number =>
  placeOf(sourceOf(provenance.place), number);

/** The blocks as far as their first `most` lines go, and whether they have more. */
export function firstLinesOf<T extends Pick<Block, "lines">>(all: T[], most: number): { blocks: T[]; isCut: boolean } {
  let room = most;
  const blocks = all.flatMap((block) => {
    const lines = block.lines.slice(0, Math.max(0, room));
    room -= block.lines.length;
    return lines.length > 0 ? { ...block, lines } : [];
  });
  return { blocks, isCut: room < 0 };
}
