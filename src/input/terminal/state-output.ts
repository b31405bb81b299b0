import { COMPILE_HEADING, compileErrors } from "../../salt/errors/returned.js";
import { stateKey, UNSEEN_STATE } from "../../salt/states.js";
import { type Data, indentOf, isData } from "../../salt/values.js";
import { dedent, entriesOf } from "../text/indentation.js";
import { RULE } from "../text/line.js";
import { parseYaml } from "../text/yaml.js";
import { parseNested } from "./nested.js";

export const STATE_FIELD = /^(ID|State|Function|Name|Result|Comment|Started|Duration|Changes|Warnings):(?:\s+(.*))?$/;
/** A state's warnings are printed just before its terse line, with no line break. */
const TERSE =
  /(?:^| {2})Name: (?<name>.{1,2000}?) - Function: (?<fun>\w+\.\w+) - Result: (?<result>\w+)(?:.{0,60}?Duration: (?<duration>[\d.]+))?/;
const TABULAR =
  /^(?:[\d:.]+ \[ *(?<duration>[\d.]+) ms\] +)?(?<fun>\w+\.\w+) +(?<result>Clean|Changed|Failed|Differs) +Name: (?<name>.{1,2000})/;
/** The lines that Salt prints at the margin of a state run. */
export const STATE_LAYOUT = /^(?:Summary|Succeeded:|Failed:|Warnings:|Total |ID: |Name: |Not Run:)/;
const SUMMARY = /^Summary(?: for \S+)?$/;
const RESULTS = new Map([
  ["True", true],
  ["Clean", true],
  ["Changed", true],
  ["False", false],
  ["Failed", false],
  ["None", null],
  ["Differs", null],
]);

/** Markdown makes a rule of three dashes, which elsewhere in Salt's output frame an excerpt. */
export const isRule = (text: string | undefined): boolean => text === RULE || text === "---";

type Fields = Map<string, string[]>;

const terseOf = (text: string): Partial<Record<string, string>> | undefined =>
  text.includes("Name: ") ? (TERSE.exec(text) ?? TABULAR.exec(text))?.groups : undefined;
export const isTerse = (text: string): boolean => terseOf(text) !== undefined;

/** Whether these two lines begin a state run's output, in today's layout, that of 2012, or the terse one. */
export function beginsStates(first: string, second: string): boolean {
  if (isRule(first)) return /^(?:ID: |State: - )/.test(second);
  if (first.startsWith("ID: ")) return second.startsWith("Function: ");
  return (
    isTerse(first) ||
    first === "Warnings:" ||
    (SUMMARY.test(first) && (isRule(second) || second.startsWith("Succeeded: ")))
  );
}

/** The messages under "Data failed to compile", which rules of dashes set apart. */
function parseCompileOutput(lines: string[]): string[] {
  const messages: string[][] = [[]];
  for (const line of lines) {
    if (line.trim() === RULE) messages.push([]);
    else if (line.trim() !== COMPILE_HEADING) messages.at(-1)?.push(line);
  }
  const texts = messages.map((message) => message.join("\n").trim()).filter(Boolean);
  // With no command above it, only the heading shows that a message of any other kind is an error.
  return compileErrors(texts).length > 0 ? texts : [`${COMPILE_HEADING} ${texts[0] ?? "the input lacks the message"}`];
}

/** An orchestration's step shows the output of its minions, each under its id. */
function stepReturns(lines: string[]): Data {
  const minions = entriesOf(dedent(lines), (line) => /^[^\s:]+:$/.test(line));
  const parse = (body: string[]): unknown =>
    body[0] === RULE ? parseStateOutput(body, false) : parseAnswer(body, false, false);
  return Object.fromEntries(minions.map(([minion, body]) => [minion.slice(0, -1), parse(body)]));
}

function stateOf(fields: Fields, order: number, mayNest: boolean): [string, Data] {
  const text = (name: string): string =>
    fields
      .get(name)
      ?.map((line) => line.trim())
      .join("\n")
      .trim() ?? "";
  const word = (name: string): string => text(name).split("\n", 1)[0] ?? "";
  // In 2012 `State` held the module, `Name` the id, and `Function` only the function's own name.
  const [module = "", fun = ""] = fields.has("State")
    ? [word("State").replace(/^- /, ""), word("Function")]
    : word("Function").split(".");
  const id = word("ID") || word("Name");
  const changed = fields.get("Changes")?.slice(1) ?? [];
  const hasRule = isRule(changed[0]?.trim());
  const changes =
    mayNest && module === "salt" && !hasRule
      ? { ret: stepReturns(changed) }
      : parseNested([RULE, ...dedent(changed.slice(hasRule ? 1 : 0))]);
  const data: Data = {
    __id__: id,
    __run_num__: order,
    name: word("Name") || id,
    // People write their remarks beside the result.
    result: RESULTS.get(word("Result").split(" ", 1)[0] ?? ""),
    comment: text("Comment"),
    duration: word("Duration") || undefined,
    changes: isData(changes) ? changes : {},
  };
  return [stateKey(module, id, `${order}`, fun), data];
}

function terseFields({ name = "", fun = "", result = "", duration = "" }: Partial<Record<string, string>>): Fields {
  const changes = result === "Changed" ? ["", RULE, "changed:", "    True"] : [];
  return new Map(
    Object.entries({ Name: [name], Function: [fun], Result: [result], Duration: [duration], Changes: changes }),
  );
}

/** Turns printed states back into the object that the minion returned, so that one judge serves both. */
export function parseStateOutput(lines: string[], mayNest = true): Data {
  const states: Fields[] = [];
  let field: string[] | undefined;
  let colonColumn = Number.POSITIVE_INFINITY;
  let summary: string[] = [];
  for (const [at, line] of lines.entries()) {
    // Fields are right-aligned, and whatever is nested in a field stands to the right of their colons.
    const [text, below = ""] = [indentOf(line) < colonColumn ? line.trim() : "", lines[at + 1]];
    if (SUMMARY.test(text) || (at === 0 && text.startsWith("Succeeded: "))) {
      summary = lines.slice(at);
      break;
    }
    const terse = terseOf(text);
    const [, name, value = ""] = STATE_FIELD.exec(text) ?? [];
    const hasLostId = at === 0 && (name === "Function" || name === "Result");
    if (terse) states.push(terseFields(terse));
    else if (name === "ID" || name === "State" || hasLostId) {
      states.push(new Map(hasLostId ? [["ID", ["(not shown)"]]] : []));
      // The first line of a paste often loses its indentation.
      colonColumn = Math.max(line.indexOf(":"), STATE_FIELD.test(below.trim()) ? below.indexOf(":") : 0);
    }
    if (terse) field = undefined;
    else if (name && !states.at(-1)?.has(name)) {
      field = [value];
      states.at(-1)?.set(name, field);
    } else if (!(isRule(text) && beginsStates(text, below.trim()))) field?.push(line);
  }
  const run: Data = Object.fromEntries(states.map((fields, order) => stateOf(fields, order, mayNest)));
  const saysFailed = summary.some((line) => /^\s*Failed: +[1-9]/.test(line));
  if (saysFailed && !Object.values(run).some((state) => isData(state) && state.result === false))
    run[UNSEEN_STATE] = { result: false, comment: "the summary counts a failed state that is not in the input" };
  return run;
}

/** Whether the first line under a minion's id is a state's key as `--out=yaml` writes it. */
export const beginsYamlStates = (first: string): boolean =>
  first.includes("_|-") && (first.endsWith(":") || first.startsWith("? "));

/** Reads what was printed under a minion's id, in any layout. */
export function parseAnswer(body: string[], isYaml = false, mayNest = true): unknown {
  const [first = "", second = ""] = body
    .filter((line) => line !== "")
    .slice(0, 2)
    .map((line) => line.trim());
  if (first === COMPILE_HEADING) return parseCompileOutput(body);
  if (beginsStates(first, second)) return parseStateOutput(body, mayNest);
  const isFlushList = body[0]?.startsWith("- ");
  return (isYaml || isFlushList || beginsYamlStates(first) ? parseYaml(body) : undefined) ?? parseNested(body);
}
