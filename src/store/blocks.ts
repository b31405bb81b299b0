import type { Block } from "../input/document/block.js";

const MOST_TEXT = 2_000_000;
/** What a line costs beside its text, so that a flood of empty lines is bounded too. */
const LINE_COST = 20;
const LONG_BLOCK = 20_000;

const sizeOf = ({ lines }: Block): number => lines.reduce((size, { text }) => size + text.length + LINE_COST, 0);

/** Files, commands and listings are short and say much, so other text may take only a part of the room. */
function roomFor(block: Block, size: number): number {
  const isBulk = ["output", "log", "traceback", "prose", "code"].includes(block.kind);
  if (!isBulk) return MOST_TEXT;
  return size > LONG_BLOCK ? MOST_TEXT / 2 : (MOST_TEXT * 3) / 4;
}

/** Keeps the blocks of pasted texts, in their order, for as long as there is room. */
export class KeptBlocks {
  readonly all: Block[] = [];
  private size = 0;

  add(block: Block): void {
    const size = sizeOf(block);
    if (this.size + size > roomFor(block, size)) return;
    this.size += size;
    this.all.push(block);
  }
}
