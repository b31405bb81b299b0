import { indentOf } from "../../salt/values.js";

/** Takes off up to `margin` columns of indentation. */
export const outdent = (text: string, margin: number): string => text.slice(Math.min(margin, indentOf(text)));

export function dedent(lines: string[]): string[] {
  const margin = indentOf(lines.find((line) => line.trim() !== "") ?? "");
  return lines.map((line) => outdent(line, margin));
}

/** Splits lines at each one that begins an entry. */
export function entriesOf<T>(lines: T[], begins: (line: T) => boolean): [T, T[]][] {
  const entries: [T, T[]][] = [];
  for (const line of lines) {
    if (begins(line)) entries.push([line, []]);
    else entries.at(-1)?.[1].push(line);
  }
  return entries;
}
