/** A line of YAML, with those that are indented under it. */
export interface Entry {
  index: number;
  /** The column of its key, or of an item's text after the dash. */
  column: number;
  isItem: boolean;
  /** Absent for a line that is only a value. */
  key: string | undefined;
  /** Without its quotes. */
  value: string;
  isQuoted: boolean;
  children: Entry[];
}

const LINE = /^(\s*)(-\s+|-$)?(?:\?\s+)?(.*)$/;
const QUOTED_KEY = /^(["'])(.*?)\1\s*:(?:\s+(.*))?$/;
const PLAIN_KEY = /^([^"'[{].*?)\s*:(?:\s+(.*))?$/;

function entryOf(index: number, column: number, isItem: boolean, text: string): Entry {
  const quoted = QUOTED_KEY.exec(text)?.slice(2);
  const [key, rest = ""] = quoted ?? PLAIN_KEY.exec(text.replace(/\s+#.*/, ""))?.slice(1) ?? [undefined, text];
  const inQuotes = /^(["'])(.*)\1\s*(?:#.*)?$/.exec(rest)?.[2];
  const value = inQuotes ?? rest.replace(/(?:^|\s+)#.*/, "");
  return { index, column, isItem, key, value, isQuoted: inQuotes !== undefined, children: [] };
}

/**
 * Arranges lines by their indentation alone. A YAML parser cannot do this for an SLS: the file may be the very one that
 * is broken, and the two branches of a Jinja condition need not make valid YAML together.
 */
export function outlineOf(lines: readonly string[]): Entry[] {
  const roots: Entry[] = [];
  const open: { depth: number; entry: Entry }[] = [];
  let textBelow = Number.POSITIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const [, { length: indent } = "", dash = "", text = ""] = LINE.exec(line.trimEnd()) ?? [];
    if (indent > textBelow || (dash === "" && /^(?:#|---$|\.\.\.$|$)/.test(text))) continue;
    // A list may stand at the same indent as its key.
    const depth = indent + (dash ? 0.5 : 0);
    while ((open.at(-1)?.depth ?? -1) >= depth) open.pop();
    const entry = entryOf(index, indent + dash.length, dash !== "", text);
    (open.at(-1)?.entry.children ?? roots).push(entry);
    open.push({ depth, entry });
    textBelow = isBlockText(entry) ? indent : Number.POSITIVE_INFINITY;
  }
  return roots;
}

export const isBlockText = ({ value, isQuoted }: Entry): boolean => !isQuoted && /^[|>][-+\d]*$/.test(value);

export const withDescendants = (entries: readonly Entry[]): Entry[] =>
  entries.flatMap((entry) => [entry, ...withDescendants(entry.children)]);
