import { type Block, placeOfLine } from "../../input/document/block.js";
import { sourceOf } from "../../input/observation.js";
import type { InputLine, Part, Typed } from "../../salt/reasons/scene.js";
import { addTo, bisect } from "../../salt/values.js";

const LONGEST_LINE = 1000;
const MOST_FOUND = 50;
/** Only the latest commands, and the first lines of what each printed, are looked through. */
const [MOST_COMMANDS, MOST_OUTPUT] = [200, 300];
const COMPLAINS =
  /ERROR|CRITICAL|Traceback|Result: False|did not return|is not available|Data failed|timed out|No minions matched|[Ee]rror occurred|Failed to/;

/** Words in which somebody says that Salt did not do what they wanted. */
const GRIEVANCE =
  /(?:\bnot|n't|\bnever|\bno longer|\bcannot|\bunable to) (?:\w+ ){0,2}(?:work|appl|run\b|start|restart|chang|updat|creat|install|show|appear|happen|trigger|fir(?:e|ing)|execut|get|see\b|find|pick|tak|cop|remov|match|load|render|there\b)|\bnothing (?:happens|happened|changes|changed|is|was|gets)\b(?! wrong| fail)|(?<!\bno |\bnot |\bnothing |\bnever |\bwithout |\bany )\b(?:fails|failing|broken|hangs|ignored|ignores|missing|empty|blank|the wrong)\b|\binstead of\b|\bI(?: would|'d)? expect|\bwhat (?:am I|I'?m|I am) (?:doing|missing)|\b(?:get|getting|got) (?:an|this|the following) error|\bstill (?:the old|has|shows|running|there)|\bevery (?:time|run)\b.{0,40}\bchang/i;

export const isSaltCommand = (words: string[]): boolean =>
  /(?:^|[/\\-])salt(?:-\w+)?(?:\.exe|\.bat)?$/.test(words[0] ?? "");

function linesOf(block: Block): InputLine[] {
  return block.lines.map(({ number, text }) => ({
    text: text.slice(0, LONGEST_LINE),
    place: placeOfLine(block, number),
  }));
}

/** Mail wraps a sentence over lines, so prose is looked through by sentence. Each stands on the line where it begins. */
function sentencesOf(block: Block): InputLine[] {
  const sentences: InputLine[] = [];
  let isOpen = false;
  for (const { text: line, place } of linesOf(block)) {
    for (const text of line.trim().split(/(?<=[.!?])\s+/)) {
      const last = sentences.at(-1);
      if (last && isOpen && /^[a-z`'"(]/.test(text) && last.text.length < LONGEST_LINE) last.text += ` ${text}`;
      else sentences.push({ text, place });
      isOpen = text !== "" && !/[.!?:]$/.test(text);
    }
  }
  return sentences;
}

/** The blocks of all pasted texts, arranged for the questions that clues ask. Many findings ask the same ones. */
export class PastedText {
  readonly commands: Typed[] = [];
  private readonly blocks: Block[];
  private readonly commandOf = new Map<Block, Typed>();
  private readonly lines = new Map<string, InputLine[]>();
  private readonly found = new Map<string, InputLine[]>();

  constructor(blocks: readonly Block[]) {
    this.blocks = blocks
      .filter(({ isExpected }) => !isExpected)
      .sort((a, b) => a.provenance.place - b.provenance.place);
    let typed: Typed | undefined;
    for (const block of this.blocks) {
      const { kind, command, host, provenance } = block;
      const lines = kind === "prose" ? sentencesOf(block) : linesOf(block);
      if (command && (kind === "command" || typed?.words !== command.words)) {
        const { words, user, isRoot } = command;
        const text = command.text.slice(0, LONGEST_LINE).replace(/^sudo (?:-\w+ )*/, "");
        typed = { text, place: provenance.place, words, user, isRoot, host, output: [], hasWorked: false };
        this.commands.push(typed);
      }
      for (const line of kind === "command" && typed ? [typed] : lines) addTo(this.lines, kind, line);
      if (!command || !typed) continue;
      this.commandOf.set(block, typed);
      if (kind === "command" || kind === "prose") continue;
      const isClean = !lines.some(({ text }) => COMPLAINS.test(text));
      typed.hasWorked = isClean && (typed.hasWorked || typed.output.length === 0) && isSaltCommand(typed.words);
      typed.output.push(...lines.slice(0, Math.max(0, MOST_OUTPUT - typed.output.length)));
    }
    this.commands.splice(0, this.commands.length - MOST_COMMANDS);
  }

  /** The first sentence in which the asker tells of a problem. */
  get complaint(): InputLine | undefined {
    return this.find(["prose"], GRIEVANCE)[0];
  }

  find(parts: readonly Part[], pattern: RegExp): InputLine[] {
    // A bus has no pasted text, and may have a finding for each of 100,000 minions.
    if (this.blocks.length === 0) return [];
    const key = `${parts} ${pattern}`;
    const found =
      this.found.get(key) ??
      parts
        .flatMap((part) => this.lines.get(part)?.filter(({ text }) => pattern.test(text)) ?? [])
        .slice(0, MOST_FOUND);
    this.found.set(key, found);
    return found;
  }

  blockAt(place: number): Block | undefined {
    const block =
      this.blocks[bisect(this.blocks.length, (at) => (this.blocks[at] as Block).provenance.place > place) - 1];
    return block && place <= placeOfLine(block, block.lines.at(-1)?.number ?? 0) ? block : undefined;
  }

  /** The command that printed this line. Where the text does not tie the two, it is the last of Salt's above it. */
  commandAt(place: number): Typed | undefined {
    const block = this.blockAt(place);
    const above = (each: Typed): boolean =>
      each.place <= place && sourceOf(each.place) === sourceOf(place) && isSaltCommand(each.words);
    return block && (this.commandOf.get(block) ?? (block.kind === "log" ? undefined : this.commands.findLast(above)));
  }
}
