import { dsvFormat } from "d3-dsv";

/** CSV with commas or semicolons, the bars of psql and mysql, or the tabs of `mysql -B` and `COPY`. */
export type Delimiter = "," | ";" | "|" | "\t";

/** Finds the end of the cell that starts here. A bar inside a JSON string is not one. */
function endOfCell(text: string, start: number): number {
  const isJson = /^\s*["[{]/.test(text.slice(start, start + 20));
  let isInString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === "|" && !isInString) return at;
    if (isJson && character === '"') isInString = !isInString;
    else if (isInString && character === "\\") at++;
  }
  return text.length;
}

function barredCells(line: string): string[] {
  const text = line.trim().replace(/^\|/, "");
  const cells: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = endOfCell(text, start);
    cells.push(text.slice(start, end));
    start = end + 1;
  }
  return cells;
}

export function cellsOf(line: string, delimiter: Delimiter): string[] {
  const isQuoted = delimiter !== "\t" || line.includes('\t"{""');
  const cells =
    delimiter === "|"
      ? barredCells(line)
      : isQuoted
        ? (dsvFormat(delimiter).parseRows(line)[0] ?? [])
        : line.split("\t");
  return cells.map((cell) => cell.trim());
}
