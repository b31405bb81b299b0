import { ANY_LANDMARK, EXCEPTION, HOST_NAME, LANDMARKS } from "./landmarks.js";

const { compile, exit, frame, jid, log, refusal, rule, silence } = LANDMARKS;
const LANDMARK = new RegExp(String.raw`^\S+@\S+[#$] |^[#$] (?=salt|sudo)|(?<!\S)(?<!\] )(?:${ANY_LANDMARK})`, "g");
/** These stand on lines of their own, so the text on both sides of them begins a line. */
const WHOLE_LINES = new RegExp(
  String.raw`(?<!\S)(${rule}|---|${compile}|${jid}|${exit}|Summary for \S+|${frame}\d*, in \S+|${silence}[\w ]+\]|Pillar failed to render with the following messages:|During handling of the above exception, another exception occurred:)(?!\S)`,
  "g",
);
const LINE_STARTS = new RegExp(
  String.raw` (?=${log}|salt-run jobs\.lookup_jid|The conflicting ID is|in "<|Salt request timed out|Reason: |(?:Succeeded|Failed|Total states run|Total run time): +\d)(?<!\d\d,\d{3} )`,
  "g",
);
const FIELD = /(?<!\S)(?<!- )(ID|Function|Name|Result|Comment|Started|Duration|Changes):(?!\S)/g;
const RAISED = new RegExp(` (?=${EXCEPTION} )`);
const ANSWER = new RegExp(String.raw`^(?:${rule}|${compile}|${silence}|${refusal}|True\b|False\b|ID: )`);
const ID = /(?<!\S)([\w.-]{1,255}):(?: +|$)/g;
const IS_HOST = new RegExp(`^(?:local|${HOST_NAME})$`);
const ANSWERS_THEN_EXIT = new RegExp(String.raw`(?<!\S)${HOST_NAME}: .{1,300} ${exit}`);
const AT_MARGIN = new RegExp(`^(?:${rule}|---$|${log}|${exit}|${jid}|Summary for|Succeeded:|Failed:|Total )`);
const STREAMS = / ?(?<!\S)(pid|retcode|stderr|stdout):(?: |$)/;

function isFlattened(text: string): boolean {
  if (text.length < 40 || /^\s*(?:Comment|Name):/.test(text)) return false;
  const found = text.slice(0, 5000).match(LANDMARK) ?? [];
  if (found.length === 0) return false;
  return (
    new Set(found.map((words, at) => (words.startsWith("-") ? "rule" : at))).size >
    (text.includes("ERROR: ") && ANSWERS_THEN_EXIT.test(text.slice(-2000)) ? 0 : 1)
  );
}

/** Puts each minion's id on a line of its own. In an answer of plain words, only a host's name begins the next. */
function partIds(piece: string, next: string, isAnswerDue: boolean, isAfterAnswer: boolean): string[] {
  if (piece === compile) return [piece];
  const parts: string[] = [];
  let from = 0;
  for (const { 0: whole, 1: id = "", index } of piece.matchAll(ID)) {
    const rest = piece.slice(index + whole.length, index + whole.length + 200);
    const isAnswered = ANSWER.test(rest || next);
    const isFirst = index === 0 ? isAnswerDue || isAnswered : isAnswered && (isAfterAnswer || from > 0);
    if (!(IS_HOST.test(id) ? isAnswered || isAnswerDue : isFirst && /^(?!messages$)[a-z]/.test(id))) continue;
    parts.push(piece.slice(from, index), `${id}:`);
    from = index + whole.length;
  }
  return [...parts, piece.slice(from)];
}

/** Salt logs a failed command's streams with their line breaks spelt out, which shows where the same words had them. */
function withKnownBreaks(stream: string, whole: string): string[] {
  const spelt = whole.slice(0, 20_000).match(/(?<=')[^']*\\n[^']*(?=')/g) ?? [];
  return spelt.find((each) => each.replaceAll("\\n", " ") === stream)?.split("\\n") ?? [stream];
}

/** The lines of output whose line breaks became spaces, laid out as Salt had them; nothing if the text is not that. */
export function unflatten(text: string): string[] | undefined {
  if (!isFlattened(text)) return undefined;
  const hasStates = / Function: \w+\.\w+ /.test(text);
  const broken = text.replace(/\s+/g, " ").replace(WHOLE_LINES, "\n$1\n").replace(LINE_STARTS, "\n");
  const pieces = (hasStates ? broken.replace(FIELD, "\n$1:") : broken).split("\n").map((piece) => piece.trim());
  const full = pieces.filter(Boolean);
  const lines: string[] = [];
  let [indent, isInChanges] = [0, false];
  for (const [at, piece] of full.entries()) {
    const [before = "", next = ""] = [full[at - 1], full[at + 1]];
    const field = hasStates ? piece.match(FIELD)?.find((name) => piece.startsWith(name)) : undefined;
    const isInnerRule: boolean = isInChanges && piece.startsWith("----") && !/^(?:ID: |Succeeded|Total)/.test(next);
    const isAtMargin: boolean = AT_MARGIN.test(piece) && !isInnerRule;
    isInChanges = field === "Changes:" || (isInChanges && !field && !isAtMargin);
    if (field) [indent] = [14, lines.push(" ".repeat(13 - field.length) + piece)];
    else if (isInChanges && STREAMS.test(piece)) {
      for (const [index, part] of piece.split(STREAMS).entries()) {
        const texts = index % 2 ? [`${part}:`] : withKnownBreaks(part, text).map((each) => `    ${each}`);
        if (part) lines.push(...texts.map((each) => " ".repeat(14) + each));
      }
    } else {
      const isAnswerDue =
        /^jid: /.test(before) || (at === 0 && (/^\S*[#$] /.test(piece) || next.startsWith("ERROR: M")));
      const parts = before.startsWith('File "') ? piece.split(RAISED) : [piece];
      const texts = parts
        .flatMap((part) => partIds(part, next, isAnswerDue, indent > 0 || /^\S*[#$] /.test(piece)))
        .filter(Boolean);
      for (const [index, part] of texts.entries()) {
        const isId = /^[\w.-]+:$/.test(part) && !isInChanges;
        if (isId || part.startsWith("[")) indent = isId ? 4 : 0;
        lines.push(" ".repeat(isId || (isAtMargin && index === 0) ? 0 : indent) + part.trim());
      }
    }
  }
  return lines;
}
