import type { Block } from "../../input/document/block.js";
import { sourceOf } from "../../input/observation.js";
import { normalized, withSlashes } from "../../salt/paths.js";

/** A block of a paste that shows a file, or a part of one. */
export interface PastedFile {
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
  return blocks.flatMap(({ kind, name, lines, provenance, isExpected }, at) => {
    if (isExpected || !(kind === "sls" || kind === "config" || (kind === "code" && name))) return [];
    const before = blocks[at - 1];
    const caption = before?.kind === "prose" ? before.lines.findLast(({ text }) => /\w{5}/.test(text))?.text : "";
    return {
      path: name ? normalized(withSlashes(name)) : (sourceNames[sourceOf(provenance.place)] ?? ""),
      isNamed: name !== undefined,
      isConfig: kind === "config",
      isPillar: /pillar(?!.*\b(?:state|formula))/i.test(caption?.slice(-80) ?? ""),
      lines: withoutMargin(lines.map(({ text }) => text)),
      lineOf: (index) => (name ? index + 1 : (lines[index]?.number ?? 0)),
    };
  });
}
