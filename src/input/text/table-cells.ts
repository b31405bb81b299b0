import { dsvFormat } from "d3-dsv";

/** CSV with commas or semicolons, the bars of psql and mysql, or the tabs of `mysql -B` and `COPY`. */
export type Delimiter = "," | ";" | "|" | "\t";

/** A bar inside a JSON string ends no cell. */
function barredCells(line: string): string[] {
  const text = line.trim().replace(/^\|/, "");
  const cells: string[] = [];
  for (let start = 0, at = 0; start < text.length; start = ++at) {
    const isJson = /^\s*["[{]/.test(text.slice(start, start + 20));
    for (let isInString = false; at < text.length && (isInString || text[at] !== "|"); at++) {
      if (isJson && text[at] === '"') isInString = !isInString;
      else if (isInString && text[at] === "\\") at++;
    }
    cells.push(text.slice(start, at).trim());
  }
  return cells;
}

export function cellsOf(line: string, delimiter: Delimiter): string[] {
  const isQuoted = delimiter !== "\t" || line.includes('\t"{""');
  if (delimiter === "|") return barredCells(line);
  return (isQuoted ? (dsvFormat(delimiter).parseRows(line)[0] ?? []) : line.split("\t")).map((cell) => cell.trim());
}
