/** Stands where Jinja fills something in. Templates are never rendered, so such a text is a pattern. */
export const BLANK = "\ue000";

const OPENER = /\{[{%#]/g;
const CLOSERS: Record<string, string> = { "{{": "}}", "{%": "%}", "{#": "#}" };
const STATEMENT = "\ue001";
/** The text inside these goes into a variable, and not into the file. */
const CAPTURES = /^(?:(load_(?:yaml|json|text))\b|(set)\s+\w+\s*(?:\|.*)?$)/;

export interface JinjaTag {
  /** The index of the line on which it opens. */
  index: number;
  isStatement: boolean;
  code: string;
}

export interface Template {
  /** Line for line what the file renders to, with every branch taken and every loop run once. */
  lines: string[];
  tags: JinjaTag[];
}

const breaksIn = (text: string): string => text.replace(/[^\n]+/g, "");

function tidied(line: string): string {
  const inner = line.replace(/^(\s*)\ue001+/, "$1").replace(/[\s\ue001]+$/, "");
  const [first, last] = [inner.indexOf(STATEMENT), inner.lastIndexOf(STATEMENT)];
  const text =
    first < 0
      ? inner
      : inner.slice(0, first) + BLANK + (line.trimEnd().endsWith(STATEMENT) ? "" : inner.slice(last + 1));
  // A macro's call or a dumped mapping stands alone on its line, and may render to any lines at all.
  return /^[\s\ue000]*$/.test(text) ? "" : text;
}

/** Takes a file's Jinja out of it, and keeps each line where it was. */
export function readTemplate(lines: readonly string[]): Template {
  const text = lines.join("\n");
  const tags: JinjaTag[] = [];
  const opener = new RegExp(OPENER);
  let [out, at, index] = ["", 0, 0];
  let [capturing, isRaw]: [string | undefined, boolean] = [undefined, false];
  for (let found = opener.exec(text); found; found = opener.exec(text)) {
    const end = text.indexOf(CLOSERS[found[0]] as string, found.index + 2);
    if (end < 0) break;
    const code = text
      .slice(found.index + 2, end)
      .replace(/^[-+]|[-+]$/g, "")
      .trim();
    if (isRaw && code !== "endraw") continue;
    const [before, breaks] = [text.slice(at, found.index), breaksIn(text.slice(found.index, end))];
    index += breaksIn(before).length;
    out += capturing ? breaksIn(before) + breaks : before + (found[0] === "{{" ? BLANK : STATEMENT) + breaks;
    if (found[0] !== "{#") tags.push({ index, isStatement: found[0] === "{%", code });
    if (found[0] === "{%") {
      const [, loads, sets] = CAPTURES.exec(code) ?? [];
      capturing = /^end(?:load|set)/.test(code) ? undefined : (capturing ?? loads ?? sets);
      isRaw = code === "raw";
    }
    index += breaks.length;
    at = opener.lastIndex = end + 2;
  }
  return { lines: (out + text.slice(at)).split("\n").map((line) => tidied(line.slice(0, 2000))), tags };
}

/** Whether a text with blanks can render to this. */
export function canRenderTo(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(BLANK);
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) if (at >= 0) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : -1;
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}

export const isLiteral = (pattern: string): boolean => !pattern.includes(BLANK);

/** The files that it imports or includes by a name that is spelt out. */
export const importsOf = ({ tags }: Template): { index: number; name: string }[] =>
  tags.flatMap(({ index, code }) => {
    const [, folder, name] =
      /^(?:from|import(?:_\w+)?|include)\s+(?:(\w+)\s*[~+]\s*)?["']([^"']+)["']/.exec(code) ?? [];
    return name ? { index, name: folder ? `${BLANK}${name}` : name } : [];
  });

/** The names that it sets, imports or loops with. */
export const variablesOf = ({ tags }: Template): string[] =>
  tags.flatMap(({ code, isStatement }) => {
    const own =
      /^(?:set|for)\s+([\w\s,]+?)\s*(?:=|\sin\s|$)|^from\s.*\simport\s+(.*)|^(?:import|load)\w*\s(?:.*\s)?as\s+(\w+)|^macro\s+(.*)/.exec(
        code,
      );
    return (
      (isStatement &&
        own
          ?.slice(1)
          .join(" ")
          .replace(/\bwith(?:out)? context/, "")
          .match(/[A-Za-z_]\w*/g)) ||
      []
    );
  });

/** The statements, such as `for` and `if`, that are open at a line. */
export function openAt({ tags }: Template, index: number): JinjaTag[] {
  const open: JinjaTag[] = [];
  for (const tag of tags) {
    if (tag.index >= index) break;
    if (tag.isStatement && /^(?:for|if|macro)\b/.test(tag.code)) open.push(tag);
    else if (tag.isStatement && /^end(?:for|if|macro)\b/.test(tag.code)) open.pop();
  }
  return open;
}
