import { parseDocument } from "yaml";
import { indentOf } from "../values.js";

export interface YamlFault {
  index: number;
  /** What is wrong with the line, as in "lacks its colon". */
  fault: string;
  fix: string;
}

interface Repair extends Omit<YamlFault, "index"> {
  line: string;
}

/** The line that is at fault is often above the one at which a parser gives up. */
const REACH = [0, -1, 1, -2, -3];
/** Each repair that is tried parses the file again. */
const MOST_LINES = 2000;

const isContent = (line: string): boolean => !/^\s*(?:#|$)/.test(line);

/** The index of the line at which a parser gives up. Both branches of a condition may set a key, so none is a duplicate. */
function breakIn(lines: readonly string[]): number | undefined {
  const [error] = parseDocument(lines.join("\n"), { uniqueKeys: false }).errors;
  return error && (error.linePos?.[0].line ?? 1) - 1;
}

/** The indents that the lines around this one use for its kind of line, the nearest first. */
function indentsNear(lines: readonly string[], index: number): number[] {
  const isItem = (line = ""): boolean => line.trimStart().startsWith("- ");
  const own = indentOf(lines[index] ?? "");
  const others = [...lines.slice(Math.max(0, index - 8), index).reverse(), ...lines.slice(index + 1, index + 4)];
  const indents = others.filter((line) => isContent(line) && isItem(line) === isItem(lines[index])).map(indentOf);
  return [...new Set(indents)].filter((indent) => indent !== own).sort((a, b) => Math.abs(a - own) - Math.abs(b - own));
}

function slipsIn(lines: readonly string[], index: number): Repair[] {
  const line = lines[index] ?? "";
  const [, head, value = ""] = /^(\s*(?:- )?[^\s:][^:]*: +)(\S.*)$/.exec(line) ?? [];
  const next = lines.slice(index + 1).find(isContent) ?? "";
  const quoted = `${head}${JSON.stringify(value)}`;
  // A value of several lines goes on at the margin, where only an ID with its function below may stand.
  const isRestOfValue =
    indentOf(line) === 0 && /^\s+\S.*: +\S/.test(lines[index - 1] ?? "") && !/^\s+[\w.]+(?::|\s*$)/.test(next);
  const repairs: (Repair | false)[] = [
    !isRestOfValue &&
      !/:(?:\s|$)/.test(line) &&
      !/^[\s-]*[\w.]+:\S/.test(line) &&
      indentOf(next) >= indentOf(line) && {
        line: `${line}:`,
        fault: "lacks its colon",
        fix: "end that line with a colon",
      },
    /^\s*-\w/.test(line) && {
      line: line.replace("-", "- "),
      fault: "has no space after its dash",
      fix: "put a space after the dash",
    },
    /^[\s-]*[\w.]+:\S/.test(line) && {
      line: line.replace(":", ": "),
      fault: "has no space after its colon",
      fix: "put a space after the colon",
    },
    head !== undefined &&
      /^[^"'].*:(?:\s|$)/.test(value) && {
        line: quoted,
        fault: "has a second colon in a value without quotes",
        fix: "put the value in quotes",
      },
    head !== undefined &&
      /^[@%`*&![{]/.test(value) && {
        line: quoted,
        fault: `has a value that starts with ${value[0]}, which YAML reserves`,
        fix: "put the value in quotes",
      },
    head !== undefined &&
      /^["']/.test(value) && {
        line: quoted,
        fault: "has quotes or backslashes that YAML reads otherwise",
        fix: "put the whole value in single quotes, or after | on a line of its own",
      },
  ];
  return repairs.filter((repair) => repair !== false);
}

const reindented = (lines: readonly string[], index: number): Repair[] =>
  indentsNear(lines, index)
    .slice(0, 2)
    .map((indent) => ({
      line: " ".repeat(indent) + lines[index]?.trimStart(),
      fault: `is indented by ${indentOf(lines[index] ?? "")}, where its neighbours have ${indent}`,
      fix: `indent that line by ${indent} spaces`,
    }));

/**
 * Finds the line that makes a text invalid YAML, by trying the usual slips on the lines around the break: the one whose
 * repair makes the whole text valid is at fault. It gives only the index if none does, and nothing for a valid text.
 */
export function yamlFaultIn(lines: readonly string[]): YamlFault | { index: number; fault?: undefined } | undefined {
  const broken = lines.length > MOST_LINES ? undefined : breakIn(lines);
  if (broken === undefined) return undefined;
  const filled = lines.flatMap((line, index) => (isContent(line) ? index : []));
  const at = filled.findLastIndex((index) => index <= broken);
  const near = REACH.flatMap((step) => filled[at + step] ?? []);
  const tabbed = near.find((index) => /^ *\t/.test(lines[index] ?? ""));
  if (tabbed !== undefined)
    return { index: tabbed, fault: "is indented with a tab", fix: "indent that line with spaces" };
  const mending = (repairsOf: typeof slipsIn): YamlFault[] =>
    near.flatMap((index) => {
      const repair = repairsOf(lines, index).find(({ line }) => breakIn(lines.with(index, line)) === undefined);
      return repair ? { index, fault: repair.fault, fix: repair.fix } : [];
    });
  // Of two lines that disagree about their indent, the one with an odd indent is out of step, or else the later one.
  const oddness = ({ index }: YamlFault): number => indentOf(lines[index] ?? "") % 2;
  const misaligned = (): YamlFault[] =>
    mending(reindented).sort((a, b) => oddness(b) - oddness(a) || b.index - a.index);
  return mending(slipsIn)[0] ?? misaligned()[0] ?? { index: broken };
}
