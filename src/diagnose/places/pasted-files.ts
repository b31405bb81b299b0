import type { Block } from "../../input/document/block.js";
import { sourceOf } from "../../input/observation.js";
import { asFolder, folderOf, normalized, withSlashes } from "../../salt/paths.js";

/** A block of a paste that shows a file, or a part of one. */
export interface PastedFile {
  block: Block;
  /** Its name, or else that of the input. */
  path: string;
  isNamed: boolean;
  isConfig: boolean;
  /** The words above it call it a pillar. */
  isPillar: boolean;
  lines: string[];
  lineOf(index: number): number;
}

function withoutMargin(lines: string[]): string[] {
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), 1000);
  return lines.map((line) => line.slice(margin));
}

export function pastedFiles(blocks: readonly Block[], sourceNames: readonly string[]): PastedFile[] {
  return blocks.flatMap((block, at) => {
    const { kind, name, lines, provenance, isExpected } = block;
    if (isExpected || !(kind === "sls" || kind === "config" || (kind === "code" && name))) return [];
    const above = blocks.slice(Math.max(0, at - 2), at);
    const prose = above.slice(above.findLastIndex((each) => each.kind !== "prose") + 1).flatMap((each) => each.lines);
    const caption = prose.findLast(({ text }) => /\w{3}/.test(text) && !/^\s*(?:```|~~~)/.test(text))?.text;
    return {
      block,
      path: name ? normalized(withSlashes(name)) : (sourceNames[sourceOf(provenance.place)] ?? ""),
      isNamed: name !== undefined,
      isConfig: kind === "config",
      isPillar: /pillar(?!.*\b(?:state|formula))/i.test(caption?.slice(-80) ?? ""),
      lines: withoutMargin(lines.map(({ text }) => text)),
      lineOf: (index) => (name ? index + 1 : (lines[index]?.number ?? 0)),
    };
  });
}

/** What pasted listings show: some files, and the folders of which they show every name. */
export interface Listed {
  files: string[];
  folders: Set<string>;
}

const LONG_LINE = /^([-dl])[-rwxsStT]{9}\S? .*? (?:\d\d:\d\d|\d{4}) +(\S+)(?: -> .*)?$/;
const BRANCH = /^((?:[│|\s]\s{3})*)[├└|`][─-]{2}\s(\S+)/;

function readListing({ lines, command }: Block, { files, folders }: Listed): void {
  const [program = "tree", ...words] = command?.words ?? [];
  const [named, another] = words.filter((word) => !/^-|^\d+$/.test(word));
  const isWhole =
    !/[|*]/.test(command?.text ?? "") && program !== "find" && !lines.some(({ text }) => /\.\.\.|…/.test(text));
  // A listing of the current folder does not say where its files lie.
  let around = named && !another && program !== "tree" ? [asFolder(named)] : [];
  const add = (path: string): void => {
    if (isWhole) folders.add(normalized(folderOf(path)));
    if (/[^/.]\.\w+$/.test(path)) files.push(normalized(path));
  };
  for (const { text } of lines) {
    const [, indent, twig] = BRANCH.exec(text) ?? [];
    const [, type, long] = LONG_LINE.exec(text) ?? [];
    const heading = (program === "tree" ? /^([\w./-]+)$/ : /^([\w./-]+):$/).exec(text)?.[1];
    if (heading) around = [asFolder(heading)];
    else if (indent !== undefined && twig) {
      const folder = around[indent.length / 4];
      if (folder === undefined) continue;
      around = [...around.slice(0, indent.length / 4 + 1), asFolder(folder + twig)];
      add(folder + twig);
    } else if (program !== "tree" && !text.startsWith("total ")) {
      for (const name of long ? [type === "d" ? `${long}/` : long] : (text.match(/\S+/g) ?? []))
        if (name.startsWith("/") || program === "find") add(name);
        else if (around[0]) add(around[0] + name);
    }
  }
}

export function pastedListings(blocks: readonly Block[]): Listed {
  const listed: Listed = { files: [], folders: new Set() };
  for (const block of blocks)
    if (
      block.kind === "listing" &&
      !block.isExpected &&
      /^(?:ls|ll|tree|find)$/.test(block.command?.words[0] ?? "tree")
    )
      readListing(block, listed);
  return listed;
}
