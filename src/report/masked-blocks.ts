import { isSaltCommand } from "../diagnose/advice/pasted-text.js";
import type { Block } from "../input/document/block.js";
import type { TypedCommand } from "../input/terminal/command.js";
import { maskBlocks } from "../salt/secrets/blocks.js";
import { returnsSecrets } from "../salt/secrets/store.js";
import { maskFor, maskSecrets, quoteTypedCommand } from "../salt/secrets.js";
import { clip } from "../salt/values.js";

const LONGEST_LINE = 1000;
const FUNCTION = /^[a-z_]+\.[a-z_]+$/;
const SALTS_OWN = /^\s*(?:Minion did not return\. \[|ERROR: Minions returned|- (?:Rendering|Specified) SLS ')/;
const OF_PILLAR = /render error:|\[salt\.pillar|\/pillar\/|Pillar (?:failed|render)/;
const DEBUG_RECORD = /\[(?:DEBUG|TRACE) *\]/;
const DATA_KEY = /^\s+["']?(?:diff|stdout)["']?:/;
const COMPLAINS = /error|fail|Result:|did not return/i;

/** A pillar's keys, and the rules and fences between them, say nothing of its values. */
function keyOf(line: string): string {
  const [kept = ""] = /^\s*(?:[-|_`{}[\],]*$|(?:- )?["']?[\w.-]+["']?:(?=\s|$))?/.exec(line) ?? [];
  return kept === line || SALTS_OWN.test(line) ? line : `${kept}${kept.trim() && " "}…`;
}

/** An error about a pillar quotes the file between two rules. */
function withoutQuotedPillar(lines: string[]): string[] {
  let [isOfPillar, isQuoted] = [false, false];
  return lines.map((line) => {
    if (line.trim() === "---") isQuoted = !isQuoted;
    else if (isQuoted) return isOfPillar && line.trim() !== "[...]" ? keyOf(line) : line;
    else isOfPillar ||= OF_PILLAR.test(line);
    return line;
  });
}

/** A diff, a command's output and what a debug record dumps may all hold rendered pillar, which no name marks. */
function withoutData(lines: string[]): string[] {
  if (DEBUG_RECORD.test(lines[0] ?? "")) return lines.map((line, at) => (at === 0 ? line : line && "…"));
  let depth = Number.POSITIVE_INFINITY;
  return lines.map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return line;
    if (indent > depth) return `${line.slice(0, indent)}…`;
    const [key] = DATA_KEY.exec(line) ?? [];
    depth = key ? indent : Number.POSITIVE_INFINITY;
    return key && key !== line ? `${key} …` : line;
  });
}

/** Without a command, only the sentence before an output can say that it is a pillar. */
function holdsPillar({ kind, command, lines }: Block, above: Block[]): boolean {
  if (kind === "command" || kind === "log" || kind === "traceback") return false;
  if (command) return command.words.some((word) => returnsSecrets(word) || word === "config.get");
  const caption = above
    .flatMap((block) => (block.kind === "prose" ? block.lines : []))
    .findLast(({ text }) => /\w{3}/.test(text) && !text.startsWith("```"));
  return kind !== "prose" && /pillar/i.test(caption?.text ?? "") && !lines.some(({ text }) => COMPLAINS.test(text));
}

/** Salt's own commands keep their targets and arguments, as in a report. Any other keeps none of its values. */
function commandLines(lines: string[], { words, text }: TypedCommand): string[] {
  const at = words.findLastIndex((word, index) => FUNCTION.test(word) && !FUNCTION.test(words[index - 1] ?? ""));
  const [own = "", ...piped] = text.split(" | ");
  const safe = isSaltCommand(words)
    ? [
        maskFor(words.slice(at + 1), words[at])(own).replace(/\bpillar=.*/s, "pillar=…"),
        ...piped.map(quoteTypedCommand),
      ].join(" | ")
    : quoteTypedCommand(text);
  const [first = ""] = lines;
  const prompt = first.slice(
    0,
    Math.max(0, first.indexOf(text.split(/\s/, 1)[0] ?? "", first.length - text.length - 1)),
  );
  return lines.map((line, index) => (index === 0 ? maskSecrets(prompt) + safe : line && "…"));
}

/** Masking may join lines, as those of a script. Then only the lines that it leaves the same alone are shown. */
function inPlace(lines: string[]): string[] {
  const whole = maskSecrets(lines.join("\n")).split("\n");
  if (whole.length === lines.length) return whole;
  const safe = new Set(whole);
  return lines.map(maskSecrets).map((line) => (safe.has(line) ? line : "…"));
}

/** The lines of each block of one text, with secrets and printed pillar values masked. */
export function maskedLines(blocks: Block[]): string[][] {
  // A private key, or a value below its name, may run on into the next block.
  const all = maskBlocks(blocks.flatMap(({ lines }) => lines.map(({ text }) => text)).join("\n")).split("\n");
  return blocks.map((block, at) => {
    const lines = all.splice(0, block.lines.length);
    const masked =
      block.kind === "command" && block.command
        ? commandLines(lines, block.command)
        : inPlace(
            holdsPillar(block, blocks.slice(Math.max(0, at - 2), at))
              ? lines.map(keyOf)
              : withoutData(withoutQuotedPillar(lines)),
          );
    return masked.map((line) => clip(line, LONGEST_LINE));
  });
}
