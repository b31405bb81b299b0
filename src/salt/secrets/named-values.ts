import { looksLikePassword, MASK, OTHER_SECRET_NAME, SECRET_WORD, type SecretListener } from "./names.js";

/** A quote, also as JSON inside JSON, a URL or a page spells it. */
const QUOTE = String.raw`\\{0,15}["']|\\{1,8}u002[27]|%2[27]|&quot;|&#(?:3[49]|x2[27]);`;
const NAME = String.raw`(?:${SECRET_WORD})(?:[_-]\w{1,20})?|${OTHER_SECRET_NAME}|(?<plural>passwords|secrets|tokens)`;
const NAMED = new RegExp(
  String.raw`(?:${NAME})(?:${QUOTE})?\]?(?<sign>(?:\s|\\t){0,80}(?::=|=>|[:=]|%3[AD])(?:[ \t]|\\t|%20){0,200})`,
  "gi",
);
/** These say where the value comes from, or whether there is one. */
const NO_VALUE = /^(?:\\?["']?\{[{%]|salt[[.]|pillar[[.]|(?:YES|NO)\)|[|>][+-]?\d?\s*$|[[{]\s*$)/;
const OPENING = new RegExp(`^[ub]?("""|'''|${QUOTE})`);
/** The lines below a name, in a text whose line breaks are escaped. */
const ESCAPED_BLOCK = /^(?:[|>][+-]?)?(\\{1,8}n {1,80})(?:[^\\"]|\1)+/;
const PLAIN = String.raw`[^\s,;&"'})\]]+`;
/** Punctuation ends a value only before a space or the next `name=`, since passwords hold punctuation too. */
const WORD = new RegExp(String.raw`^${PLAIN}(?:[,;&"'})\]]{1,3}(?![\w -]{1,40}[=:])(?=[\w!@#$%^*+~])${PLAIN}){0,8}`);
/** A line of YAML or of an INI file. At the very start, `passwd:` is the program that complains. */
const SETTING = /^(?!\w*passwd: )[\s#+-]*["']?[\w.-]+["']?(?:\s*:\s+|\s+=\s*)$/;
const LINE_END = /(?: {2,8}<={10,})?\s*$/;
const LONGEST_VALUE = 16_000;

function quotedLength(rest: string, opening: string, quote: string): number {
  for (let at = rest.indexOf(quote, opening.length); at >= 0; at = rest.indexOf(quote, at + quote.length)) {
    const end = at + quote.length;
    // A quote that is escaped, doubled or followed by more of the word is part of the value.
    if (quote === "'" && rest[end] === quote) at++;
    else if (rest[at - 1] !== "\\" && !/[A-Za-z\d]/.test(rest.charAt(end))) return end;
  }
  return rest.length;
}

function nestedLength(rest: string): number {
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(/"[^"]*"|'[^']*'|[[\]{}]/g)) {
    if (token === "[" || token === "{") depth++;
    else if (token.length === 1 && --depth === 0) return index + 1;
  }
  return rest.length;
}

/** `before` is the line up to the value, and `rest` the line from there on. */
function plainLength(before: string, rest: string): number {
  if (SETTING.test(before)) return rest.length;
  // In a connection string, only a semicolon ends a value.
  if (/;\s?[\w ]+=$/.test(before) && /^[^;="']+;/.test(rest)) return rest.indexOf(";");
  const first = WORD.exec(rest)?.[0].length ?? 0;
  // In a sentence, nothing but their looks says that the next words belong to the value.
  const next = before.endsWith(" ") ? [...rest.slice(0, first + 100).matchAll(/\S+/g)].slice(1, 5) : [];
  const last = next.findLast(([word]) => looksLikePassword(word));
  return last ? last.index + last[0].length : first;
}

function valueLength(before: string, rest: string, isPlural: boolean): number {
  if (NO_VALUE.test(rest)) return 0;
  if (/^[[{]/.test(rest)) return nestedLength(rest);
  const block = ESCAPED_BLOCK.exec(rest);
  if (block || isPlural) return block?.[0].length ?? 0;
  const [opening, quote = ""] = OPENING.exec(rest) ?? [];
  return opening ? quotedLength(rest, opening, quote) : plainLength(before, rest);
}

/** Masks the whole of each value that follows a secret's name on its line, however it is padded, quoted or nested. */
export function maskNamedValues(text: string, found?: SecretListener): string {
  let masked = "";
  let done = 0;
  for (const { 0: mark, index, groups } of text.matchAll(NAMED)) {
    if (index < done) continue;
    const start = index + mark.length;
    const lead = text.slice(Math.max(0, start - 400), start);
    const [line = ""] = text.slice(start, start + LONGEST_VALUE).split("\n", 1);
    const rest = line.slice(0, line.length - (LINE_END.exec(line.slice(-80))?.[0].length ?? 0));
    const length = valueLength(lead.slice(lead.lastIndexOf("\n") + 1), rest, groups?.plural !== undefined);
    if (length === 0) continue;
    found?.(rest.slice(0, length), mark);
    masked += text.slice(done, start) + MASK;
    done = start + length;
  }
  return masked + text.slice(done);
}

const EDGE_QUOTES = new RegExp(`^[ub]?(?:${QUOTE})+|(?:${QUOTE})+$`, "g");
/** A key with its colon, or a value, in a list or a dictionary. */
const ITEM = /(?:[ub]?(\\{0,15}["']).*?\1|[^\s"'\\,[\]{}:]+):?/g;

/** The single values in what `maskNamedValues` found, each with whether it stood in quotes. */
export function valuesIn(found: string): { value: string; isQuoted: boolean }[] {
  const lines = ESCAPED_BLOCK.test(found) ? found.split(/\\+n +(?:- )?/) : [found];
  const items = /^[{[]/.test(found) ? (found.match(ITEM) ?? []).filter((item) => !item.endsWith(":")) : lines;
  return items.map((item) => ({
    value: item.replace(EDGE_QUOTES, ""),
    isQuoted: OPENING.test(item),
  }));
}
