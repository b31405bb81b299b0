import { COMPILE_HEADING } from "../../../salt/errors/returned.js";
import { UNNAMED_MINION } from "../../observation.js";
import { isCommandResult, isUnmistakableValue, type Printout } from "../../terminal/entry.js";
import { parseNested } from "../../terminal/nested.js";
import {
  beginsStates,
  beginsYamlStates,
  isRule,
  isTerse,
  parseAnswer,
  parseStateOutput,
  STATE_FIELD,
  STATE_LAYOUT,
} from "../../terminal/state-output.js";
import { type Line, RULE, textsOf } from "../../text/line.js";
import { parseLiteral } from "../../text/literal.js";
import { parseYaml } from "../../text/yaml.js";
import type { Fits, Kind, Scene } from "../kind.js";
import { errorText } from "./error-text.js";
import { beginsFile } from "./file.js";
import { beginsNextPart, type Header, headerOf, isUnmistakableHeader, layoutAt } from "./output-layout.js";

const SUMMARY_END = /^Total(?: states run| run time)?:/;
/** The fields of a job's record look like people's labels. */
const RECORD_FIELD = /^(?:Arguments|Function|Minions|Result|Target|User)$/;
const FOLDED_HINT = /^(?:[a-z]+(?: |$)|command:$|To look |completion)/;
const LABEL = /^[A-Z][a-z]+$/;

/** Such a state may hide a failure in its changes, whose layout is lost with the line breaks. */
const callsFunction = ({ words }: Line): boolean => /^Function: (?:salt|module)\./.test(words);

const hasSummary = (lines: Line[]): boolean => lines.some(({ words }) => /^Failed: +\d/.test(words));

/** `margin` is where the rules between the states stand. Indentation may be lost. */
function stateLines(margin: number): Fits {
  let [isIndented, isOver, isApart] = [false, false, false];
  return (line) => {
    const { words } = line;
    if (isOver) return SUMMARY_END.test(words);
    if (line.indent > margin + 1 && !isApart) {
      isIndented = true;
      return true;
    }
    if (beginsNextPart(line)) return false;
    isOver = SUMMARY_END.test(words);
    const isLayout = isRule(words) || STATE_LAYOUT.test(words) || STATE_FIELD.test(words) || isTerse(words);
    // What stands at the margin after an empty line is somebody's prose, unless the states go on after it.
    isApart = !isLayout && (isApart || line.isAfterPause || (isIndented && /^[A-Z]/.test(words)));
    if (isApart && isIndented && line.isAfterPause && /\w \w/.test(words)) return false;
    return !isApart || "maybe";
  };
}

function compileLines(first: Line): Fits {
  const fits = errorText(first, () => false);
  return (line) => {
    if (line.indent <= first.indent && beginsNextPart(line)) return false;
    return line.words === RULE || line.words === COMPILE_HEADING || fits(line);
  };
}

/** The lines of any other answer, which Salt indents. Without the indentation, it ends at a pause or at the next id. */
function valueLines(header: Line, hasInline: boolean, { runs }: Scene): Fits {
  const first = header.next;
  // Salt's hint under a silence is one long sentence, which may be folded anywhere.
  if (first?.next?.words.startsWith("The minions may not have") && first.indent > header.indent)
    return (line) => line.indent >= first.indent || (!line.isAfterPause && FOLDED_HINT.test(line.text));
  if (hasInline || (first && first.indent > header.indent))
    // The first line of a paste often loses the indentation that the other ids have.
    return (line) => line.indent > header.indent && !(line.indent < (first?.indent ?? 0) && headerOf(line));
  // YAML does not indent a list under its key.
  const isList = first?.words.startsWith("- ");
  return (line) => {
    if (isList && line.indent > header.indent) return true;
    const next = headerOf(line);
    const isNextId = next && next.inline === undefined && (runs.isMinion(next.id) ?? first?.words !== RULE);
    const isApart = line.isAfterPause && line !== first && !line.words.includes("jobs.lookup_jid");
    return !(isNextId || isApart || beginsNextPart(line));
  };
}

/** Whether a line that only looks like `id:` heads an answer, by what came before it and what stands under it. */
function isPlausible(line: Line, { id, inline }: Header, { runs, command, follows, isApart }: Scene): boolean {
  const { next } = line;
  const isKnown = runs.isMinion(id);
  const isExpected = (follows === "output" || (follows === "command" && !!command?.call)) && isKnown !== false;
  const isYaml = command?.call?.output === "yaml" && isExpected;
  if (id === "return" && next?.words.startsWith("- ")) return true;
  if ((inline === "true" || inline === "True") && follows === "nothing" && !beginsFile(line, "surely")) return true;
  const mayBeFile = !isKnown && !isYaml && !RECORD_FIELD.test(id);
  if (mayBeFile && beginsFile(line, isExpected && !isApart && !line.isAfterPause ? "surely" : "likely")) return false;
  if (inline !== undefined) return isExpected && (isKnown === true || !runs.followsStates) && !LABEL.test(id);
  if (next && next.indent > line.indent)
    return (
      !isUnmistakableHeader(next) &&
      !(isKnown && next.indent - line.indent === 2 && !isYaml && beginsFile(line, "surely"))
    );
  const isListed = /\d/.test(id) && !!next?.next && (!!headerOf(next.next) || beginsNextPart(next.next));
  return (isExpected || isListed) && !(next && isUnmistakableHeader(next) && /^[A-Z]/.test(id));
}

/** Reads an answer that begins on the line of its id. */
function parseInline(texts: string[], isYaml: boolean): unknown {
  const text = texts.join("\n").trim();
  if (/^[[{]/.test(text) && !isYaml) return parseLiteral(text).value;
  return (
    (isYaml || /^['"|]|^(?:true|false)$/.test(text) ? parseYaml(text.split("\n")) : undefined) ?? parseNested([text])
  );
}

/** What was printed under one minion's id. */
export const minionReturn: Kind = (first, scene) => {
  const header = headerOf(first);
  if (!header) return undefined;
  const [{ id, inline }, { next }, call] = [header, first, scene.command?.call];
  const isSure = isUnmistakableHeader(first);
  const isOwn = scene.runs.isMinion(id) ?? (call && scene.follows !== "other" && !scene.isApart && !first.isAfterPause);
  const isLabel = LABEL.test(id) && !isOwn && (isSure || !RECORD_FIELD.test(id));
  if (isLabel || !(isSure || isPlausible(first, header, scene))) return undefined;
  const layout = inline === undefined ? layoutAt(next) : undefined;
  const margin = layout === "states" && next?.words === RULE ? next.indent : first.indent;
  // `--out=txt` repeats the id on each line of an answer.
  const repeatsId = (line: Line | undefined): boolean => line?.words.startsWith(`${id}:`) === true;
  const isTxt = inline !== undefined && repeatsId(next);
  const parse = (lines: Line[]): Printout => {
    const [head = first, ...body] = lines;
    const [texts, rest, isYaml] = [textsOf(body, margin), headerOf(head)?.inline, call?.output === "yaml"];
    const printed = rest === undefined ? parseAnswer(texts, isYaml) : parseInline([rest, ...texts], isYaml);
    const value = isTxt ? lines.map(({ words }) => words.slice(id.length + 2)).join("\n") : printed;
    const answer = body.find(({ words }) => words !== "")?.words ?? "";
    const isPing = value === true && (next?.indent ?? 0) > first.indent;
    const isShort = inline === undefined && (isPing || (isSure && layout !== "states" && !beginsYamlStates(answer)));
    const isUnmistakable = isSure || isPing || isCommandResult(value) || (isTxt && isUnmistakableValue(value));
    // Where line breaks were guessed, an answer of plain words may be an error that was cut in the wrong place.
    const isGuessed = first.damage === "flattened" && value !== true;
    const isCut = layout === "states" ? !hasSummary(body) || (isGuessed && body.some(callsFunction)) : isGuessed;
    const line = isShort ? head.with(`${head.words} ${answer}`) : head;
    return { entries: [{ id, value, line, lines, isUnmistakable, isCut }] };
  };
  if (layout === "states") return { kind: "output", parse, fits: stateLines(margin) };
  if (layout === "compile") return { kind: "output", parse, fits: compileLines(first) };
  return { kind: "output", parse, fits: isTxt ? repeatsId : valueLines(first, inline !== undefined, scene) };
};

/** A state run's output that has lost the id above it, and perhaps more. Its summary may still name the minion. */
export const unnamedReturn: Kind = (first) => {
  const [{ words }, next] = [first, first.next?.words ?? ""];
  const isCompile = words === COMPILE_HEADING;
  const isInState =
    /^Function: \w+\.\w+$/.test(words) || (/^Result: (?:True|False|None)$/.test(words) && next.startsWith("Comment:"));
  const isInSummary = words.startsWith("Succeeded: ") && next.startsWith("Failed: ");
  // A rule or a lone word is seldom Salt's, with no id above it.
  if (!(isCompile || isInState || isInSummary || (words.includes(" ") && beginsStates(words, next)))) return undefined;
  // The first line may have lost its indentation, so the second tells where the fields' colons stand.
  const colon = (first.next?.indent ?? 0) + next.indexOf(":");
  const margin = Math.max(0, isTerse(words) ? first.indent - 2 : STATE_FIELD.test(words) ? colon - 12 : first.indent);
  return {
    kind: "output",
    fits: isCompile ? compileLines(first) : stateLines(margin),
    parse(lines) {
      const value = isCompile ? parseAnswer(textsOf(lines)) : parseStateOutput(textsOf(lines, margin));
      const id = lines.map((line) => /^Summary for (\S+)$/.exec(line.words)?.[1]).findLast(Boolean) ?? UNNAMED_MINION;
      const isCut = !isCompile && !hasSummary(lines);
      return { entries: [{ id, value, line: lines[0] ?? first, lines, isUnmistakable: true, isCut }] };
    },
  };
};
