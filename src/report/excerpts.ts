import type { RuleContext } from "../diagnose/context.js";
import { type PastedFile, pastedFiles } from "../diagnose/places/pasted-files.js";
import { shownLine } from "../diagnose/places/sls-files.js";
import type { SourceFile } from "../diagnose/places/tree.js";
import { type Block, type BlockKind, firstLinesOf } from "../input/document/block.js";
import { sourceOf } from "../input/observation.js";
import type { Damage } from "../input/text/line.js";
import { maskBlocks } from "../salt/secrets/blocks.js";
import { groupBy } from "../salt/values.js";
import { maskedLines } from "./masked-blocks.js";
import type { Finding, Place } from "./types.js";

export interface NumberedLine {
  number: number;
  text: string;
}

export interface ShownBlock {
  kind: BlockKind;
  name?: string;
  damage?: Damage[];
  isExpected?: boolean;
  lines: NumberedLine[];
}

/** An input that a person wrote or pasted, as it was read. */
export interface ShownText {
  file: string;
  blocks: ShownBlock[];
  /** It goes on past the last of these blocks. */
  isCut: boolean;
}

export interface Surroundings {
  file: string;
  line: number;
  lines: NumberedLine[];
  /** Where the line stands in a pasted text. */
  pasted?: { file: string; line: number };
}

/** Masked parts of the input that the page shows beside a report. They are no part of it, and are never saved. */
export interface Excerpts {
  texts: ShownText[];
  places: Surroundings[];
}

const LINES_AROUND = 3;
const [MOST_PLACES, MOST_TEXTS, MOST_LINES] = [200, 10, 3000];
const TOP_LINE = /^\s*(?:#.*|\S.*:|- [\w./-]+|- match: \w+)?$/;

/** A top file holds no states and no values, and would otherwise be taken for a pillar. */
const isTop = (lines: readonly string[]): boolean => lines[0] === "base:" && lines.every((line) => TOP_LINE.test(line));

/** Gives any line of the file as a place would show it, with its indentation. */
function maskerOf({ slsFiles }: RuleContext, file: SourceFile): (index: number) => string {
  // Some secrets are known only by the lines above them.
  const lines = maskBlocks(file.lines().join("\n")).split("\n");
  const sls = { ...slsFiles.read(file), file: { ...file, lines: () => lines } };
  return (index) => {
    const line = lines[index] ?? "";
    return line.trim() && line.slice(0, Math.min(80, line.search(/\S/))) + (shownLine(sls, index) ?? "…");
  };
}

/** A pasted SLS with no states may be a pillar whatever its name, so it is shown as one that has no name. */
function sourceFileOf({ tree }: RuleContext, { path, isPillar, lines, lineOf }: PastedFile): SourceFile {
  const isSecret =
    isPillar || /(?:^|\/)pillars?[/.]/.test(path) || tree.pillarFiles().some((file) => file.path === path);
  const name = isTop(lines) ? "top.sls" : undefined;
  return { path, name, saltenv: undefined, isPillar: isSecret && !name, lines: () => lines, lineOf };
}

function surroundingsOf(context: RuleContext, pasted: PastedFile[], { file: path, line, text }: Place): Surroundings[] {
  const { tree, facts } = context;
  const indexIn = ({ lines, lineOf }: SourceFile): number => lines().findIndex((_, at) => lineOf(at) === line);
  const file = [...tree.pillarFiles(), ...tree.stateFiles(), ...tree.unnamed, ...tree.all].find(
    (each) => each.path === path && indexIn(each) >= 0,
  );
  if (!file || line === undefined) return [];
  const [index, shown] = [indexIn(file), maskerOf(context, file)];
  const lines: NumberedLine[] = [];
  for (let at = Math.max(0, index - LINES_AROUND); at <= index + LINES_AROUND && at < file.lines().length; at++) {
    const own = at === index && text !== undefined ? shown(at).replace(/\S.*/, () => text) : shown(at);
    lines.push({ number: file.lineOf(at), text: own });
  }
  const block = pasted.find(
    (each) => each.path === path && each.lineOf(index) === line && each.lines[index] === file.lines()[index],
  )?.block;
  const [source, row] = [block && facts.sourceNames[sourceOf(block.provenance.place)], block?.lines[index]];
  return [
    {
      file: path,
      line,
      lines: lines.slice(0, lines.findLastIndex((each) => each.text !== "" || each.number === line) + 1),
      pasted: source && row ? { file: source, line: row.number } : undefined,
    },
  ];
}

function textOf(context: RuleContext, file: string, all: Block[]): ShownText {
  const { blocks, isCut } = firstLinesOf(all, MOST_LINES);
  // What the writer only expected to see is masked as any other file is.
  const files = pastedFiles(
    blocks.map((block) => ({ ...block, isExpected: false })),
    [],
  );
  const byLines = new Map(files.map((each) => [each.block.lines, each]));
  const masked = maskedLines(blocks);
  const shown: ShownBlock[] = [];
  for (const [at, block] of blocks.entries()) {
    const { kind, name, damage, isExpected } = block;
    const pasted = byLines.get(block.lines);
    const source = pasted && sourceFileOf(context, pasted);
    const ofFile = source && (kind === "sls" || source.isPillar) ? maskerOf(context, source) : undefined;
    const lines = block.lines.map(({ number }, index) => ({
      number,
      text: ofFile?.(index) ?? masked[at]?.[index] ?? "",
    }));
    const last = shown.at(-1);
    // Each record of a log and each minion's return is a block, and one label will do for a run of them.
    const isAlike = last?.kind === kind && last.isExpected === isExpected && `${last.damage}` === `${damage}`;
    if (isAlike && (kind === "log" || kind === "output" || kind === "prose")) last.lines.push(...lines);
    else shown.push({ kind, name, damage, isExpected, lines });
  }
  return { file, blocks: shown, isCut };
}

/** A file of the configuration is no ticket. Nor is a long log, whose evidence quotes all that matters of it. */
function isTicket(blocks: Block[]): boolean {
  if (blocks.every(({ kind }) => kind === "config")) return false;
  const records = blocks.filter(({ kind }) => kind === "log").length;
  return records < 100 || blocks.some(({ kind }) => kind === "command" || kind === "sls");
}

/** The result has still to go through the last pass, which masks the secrets that other inputs gave away. */
export function excerptsOf(context: RuleContext, findings: Finding[]): Excerpts {
  const { blocks, sourceNames } = context.facts;
  const pasted = pastedFiles(blocks, sourceNames);
  const inOrder = blocks.toSorted((a, b) => a.provenance.place - b.provenance.place);
  return {
    texts: [...groupBy(inOrder, ({ provenance }) => sourceOf(provenance.place))]
      .filter(([, own]) => isTicket(own))
      .slice(0, MOST_TEXTS)
      .map(([source, own]) => textOf(context, sourceNames[source] ?? "", own)),
    places: findings
      .flatMap(({ places = [] }) => places)
      .slice(0, MOST_PLACES)
      .flatMap((place) => surroundingsOf(context, pasted, place)),
  };
}
