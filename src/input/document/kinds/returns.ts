import { COMPILE_HEADING } from "../../../salt/errors/returned.js";
import { UNNAMED_MINION } from "../../observation.js";
import { type Entry, isCommandResult, isUnmistakableValue } from "../../terminal/entry.js";
import { RULE } from "../../terminal/nested.js";
import { isTerse, parseStateOutput, STATE_FIELD, STATE_LAYOUT } from "../../terminal/state-output.js";
import { beginsYamlStates, parsePrinted } from "../../terminal/values.js";
import type { Fit, Kind, Opening, Rows, Scene } from "../kind.js";
import { type Row, textsOf } from "../row.js";
import { errorText } from "./error-text.js";
import { beginsFile } from "./file.js";
import { beginsNextPart, headerOf, isUnmistakableHeader, layoutAt } from "./output-layout.js";

const SUMMARY_END = /^Total(?: states run| run time)?:/;
/** The fields of a job's record look like people's labels. */
const RECORD_FIELD = /^(?:Arguments|Function|Minions|Result|Target|User)$/;

const hasSummary = (rows: Row[]): boolean => rows.some(({ words }) => /^Failed: +\d/.test(words));

/** `margin` is where the rules between the states stand. Indentation may be lost. */
function stateRows(margin: number): (row: Row) => Fit {
  let [isIndented, isOver, isApart] = [false, false, false];
  return (row) => {
    const { words } = row;
    if (isOver) return SUMMARY_END.test(words) ? "yes" : "no";
    if (row.indent > margin + 1 && !isApart) {
      isIndented = true;
      return "yes";
    }
    if (beginsNextPart(row)) return "no";
    isOver = SUMMARY_END.test(words);
    const isLayout = words === RULE || STATE_LAYOUT.test(words) || STATE_FIELD.test(words) || isTerse(words);
    // What stands at the margin after an empty line is somebody's prose, unless the states go on after it.
    isApart = !isLayout && (isApart || row.isAfterPause || (isIndented && /^[A-Z]/.test(words)));
    if (isApart && isIndented && row.isAfterPause && /\w \w/.test(words)) return "no";
    return isApart ? "maybe" : "yes";
  };
}

function compileRows(first: Row): (row: Row) => Fit {
  const fits = errorText(first, () => false);
  return (row) => {
    if (row.indent <= first.indent && beginsNextPart(row)) return "no";
    return row.words === RULE || row.words === COMPILE_HEADING ? "yes" : fits(row);
  };
}

/** The rows of any other answer, which Salt indents. Without the indentation, it ends at a pause or at the next id. */
function valueRows(header: Row, id: string, hasInline: boolean, scene: Scene): (row: Row) => Fit {
  const first = header.next;
  if (hasInline && first?.words.startsWith(`${id}:`)) return ({ words }) => (words.startsWith(`${id}:`) ? "yes" : "no");
  if (hasInline || (first && first.indent > header.indent))
    // The first line of a paste often loses the indentation that the other ids have.
    return (row) =>
      row.indent > header.indent && !(row.indent < (first?.indent ?? 0) && headerOf(row)) ? "yes" : "no";
  // YAML does not indent a list under its key.
  const isList = first?.words.startsWith("- ");
  return (row) => {
    if (isList && row.indent > header.indent) return "yes";
    const next = headerOf(row);
    const isNextId = next && next.inline === undefined && (scene.isMinion(next.id) ?? first?.words !== RULE);
    const isApart = row.isAfterPause && row !== first && !row.words.includes("jobs.lookup_jid");
    return isNextId || isApart || beginsNextPart(row) ? "no" : "yes";
  };
}

/** Whether a row that only looks like `id:` heads an answer, by what came before it and what stands under it. */
function isPlausible(row: Row, id: string, inline: string | undefined, scene: Scene): boolean {
  const { next } = row;
  const isKnown = scene.isMinion(id);
  const isInOutput = scene.follows === "output" || (scene.follows === "command" && scene.call !== undefined);
  const isExpected = isInOutput && isKnown !== false;
  const isYaml = scene.call?.output === "yaml" && isExpected;
  if (id === "return" && next?.words.startsWith("- ")) return true;
  if (
    inline !== undefined &&
    /^(?:true|True)$/.test(inline) &&
    scene.follows === "nothing" &&
    !beginsFile(row, "surely")
  )
    return true;
  if (
    !isKnown &&
    !isYaml &&
    !RECORD_FIELD.test(id) &&
    beginsFile(row, isExpected && !scene.isApart && !row.isAfterPause ? "surely" : "likely")
  )
    return false;
  if (inline !== undefined)
    return isExpected && (isKnown === true || !scene.followsStates()) && !/^[A-Z][a-z]+$/.test(id);
  const isListed =
    /\d/.test(id) && next?.next !== undefined && (headerOf(next.next) !== undefined || beginsNextPart(next.next));
  if (!next || next.indent <= row.indent)
    return (isExpected || isListed) && !(next && isUnmistakableHeader(next) && /^[A-Z]/.test(id));
  return (
    !isUnmistakableHeader(next) && (!isKnown || next.indent - row.indent !== 2 || isYaml || !beginsFile(row, "surely"))
  );
}

function opening(fits: (row: Row) => Fit, parse: (rows: Rows, scene: Scene) => Entry): Opening {
  return {
    kind: "output",
    fits,
    read(written, { runs }, scene) {
      const rows = runs.withoutLogins(written);
      runs.add([parse(rows, scene)], rows, scene);
    },
  };
}

/** What was printed under one minion's id. */
export const minionReturn: Kind = (row, scene) => {
  const header = headerOf(row);
  if (!header) return undefined;
  const { id, inline } = header;
  const { next } = row;
  const isUnmistakable = isUnmistakableHeader(row);
  const isOwn =
    scene.isMinion(id) ??
    (scene.call !== undefined && scene.follows !== "other" && !scene.isApart && !row.isAfterPause);
  const isLabel = /^[A-Z][a-z]+$/.test(id) && !isOwn && (isUnmistakable || !RECORD_FIELD.test(id));
  if (isLabel || !(isUnmistakable || isPlausible(row, id, inline, scene))) return undefined;
  const layout = inline === undefined ? layoutAt(next) : undefined;
  const margin = layout === "states" && next?.words === RULE ? next.indent : row.indent;
  const fits =
    layout === "states"
      ? stateRows(margin)
      : layout === "compile"
        ? compileRows(row)
        : valueRows(row, id, inline !== undefined, scene);
  return opening(fits, (rows, { call }) => {
    const [line, ...body] = rows;
    // `--out=txt` repeats the id on each line of an answer.
    const isTxt = inline !== undefined && body[0]?.words.startsWith(`${id}:`);
    const value = isTxt
      ? rows.map(({ words }) => words.slice(id.length + 2)).join("\n")
      : parsePrinted(headerOf(line)?.inline, textsOf(body, margin), call?.output === "yaml");
    const answer = body.find(({ words }) => words !== "")?.words ?? "";
    const isPing = value === true && (next?.indent ?? 0) > row.indent;
    const isShort =
      inline === undefined && (isPing || (isUnmistakable && layout !== "states" && !beginsYamlStates(answer)));
    return {
      kind: "entry",
      id,
      value,
      line: isShort ? { ...line, text: `${line.words} ${answer}` } : line,
      lines: rows,
      isUnmistakable:
        isUnmistakable || isPing || isCommandResult(value) || (isTxt === true && isUnmistakableValue(value)),
      // Where line breaks were guessed, an answer of plain words may be an error that was cut in the wrong place.
      isCut: layout === "states" ? !hasSummary(body) : row.damage === "flattened" && value !== true,
    };
  });
};

/** A state run's output that has lost the id above it, and perhaps more. Its summary may still name the minion. */
export const unnamedReturn: Kind = (row) => {
  const { words } = row;
  const next = row.next?.words ?? "";
  const entry = (rows: Rows, value: unknown): Entry => ({
    kind: "entry",
    id: UNNAMED_MINION,
    value,
    line: rows[0],
    lines: rows,
    isUnmistakable: true,
  });
  if (words === COMPILE_HEADING)
    return opening(compileRows(row), (rows) => entry(rows, parsePrinted(undefined, textsOf(rows), false)));
  const hasId = words.startsWith("ID: ") && next.startsWith("Function: ");
  const isInState =
    /^Function: \w+\.\w+$/.test(words) || (/^Result: (?:True|False|None)$/.test(words) && next.startsWith("Comment:"));
  const isSummary =
    (words.startsWith("Summary for ") && (next === RULE || next.startsWith("Succeeded: "))) ||
    (words.startsWith("Succeeded: ") && next.startsWith("Failed: "));
  if (!hasId && !isInState && !isSummary && !isTerse(words)) return undefined;
  // The first line may have lost its indentation, so the second tells where the fields' colons stand.
  const colon = (row.next?.indent ?? 0) + next.indexOf(":");
  const margin = Math.max(0, hasId || isInState ? colon - 12 : row.indent - (isSummary ? 0 : 2));
  const lost = isSummary ? ["Summary"] : isInState ? [`${" ".repeat(10)}ID: (not shown)`] : [];
  return opening(stateRows(margin), (rows) => ({
    ...entry(rows, parseStateOutput([RULE, ...lost, ...textsOf(rows, margin)])),
    id:
      rows.findLast((each) => /^Summary for \S+$/.test(each.words))?.words.slice("Summary for ".length) ??
      UNNAMED_MINION,
    isCut: !hasSummary(rows),
  }));
};
