import Table from "cli-table3";
import type { Style } from "./style.js";

export interface Column {
  head: string;
  align?: "right";
  /** The narrowest that it may be made when the table is too wide. Longer cells then wrap. Without it none does. */
  least?: number;
  /** Columns are dropped in this order, from 1, when wrapping is not enough. */
  dropped?: number;
}

const GAP = 2;
/** cli-table3's time grows with the square of the rows, so it is given a few at a time. */
const ROWS_AT_ONCE = 20;
const NO_BORDERS = Object.fromEntries(
  [
    "top",
    "top-mid",
    "top-left",
    "top-right",
    "bottom",
    "bottom-mid",
    "bottom-left",
    "bottom-right",
    "left",
    "left-mid",
    "mid",
    "mid-mid",
    "right",
    "right-mid",
  ].map((name) => [name, ""]),
);

interface Fitted extends Column {
  index: number;
  width: number;
}

function fit(style: Style, columns: Column[], rows: string[][], room: number): Fitted[] {
  let fitted = columns
    .map((column, index) => ({
      ...column,
      index,
      width: rows.reduce((widest, row) => Math.max(widest, style.measure(row[index] ?? "")), 0),
    }))
    .filter(({ width }) => width > 0)
    .map((column) => ({ ...column, width: Math.max(column.width, column.head.length) }));
  const excess = (widthOf: (column: Fitted) => number): number =>
    fitted.reduce((sum, column) => sum + widthOf(column) + GAP, -GAP) - room;
  const narrowest = ({ width, least = width }: Fitted): number => Math.min(width, least);
  for (let order = 1; order <= columns.length && excess(narrowest) > 0; order++)
    fitted = fitted.filter(({ dropped }) => dropped !== order);
  for (let over = excess(({ width }) => width); over > 0; over--) {
    const slack = (column: Fitted): number => column.width - narrowest(column);
    const loosest = fitted.reduce((best, column) =>
      slack(column) > slack(best) || (slack(best) <= 0 && slack(column) <= 0 && column.width > best.width)
        ? column
        : best,
    );
    loosest.width--;
  }
  return fitted;
}

function cellOf(style: Style, content: string, width: number): Table.Cell {
  if (style.measure(content) <= width) return content;
  if (content.split(" ").every((word) => style.measure(word) <= width)) return { content, wordWrap: true };
  // The library would cut off a word that is wider than its column, and the end of an id is what tells it apart.
  return style.wrap(style.uncolored(content), width).join("\n");
}

/** A table without borders that fits the width. A column with nothing in it is left out. */
export function table(style: Style, columns: Column[], rows: string[][], indent = ""): string[] {
  if (rows.length === 0) return [];
  const fitted = fit(style, columns, rows, style.width - indent.length);
  const heads = columns.some(({ head }) => head !== "") ? [columns.map(({ head }) => style.color.dim(head))] : [];
  const cells = [...heads, ...rows].map((row) =>
    fitted.map(({ index, width }) => cellOf(style, row[index] ?? "", width)),
  );
  const lines: string[] = [];
  for (let first = 0; first < cells.length; first += ROWS_AT_ONCE) {
    const grid = new Table({
      chars: { ...NO_BORDERS, middle: " ".repeat(GAP) },
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
      colWidths: fitted.map(({ width }) => width),
      colAligns: fitted.map(({ align }) => align ?? "left"),
    });
    grid.push(...cells.slice(first, first + ROWS_AT_ONCE));
    for (const line of grid.toString().split("\n")) lines.push((indent + line).trimEnd());
  }
  return lines;
}
