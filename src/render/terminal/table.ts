import Table from "cli-table3";
import type { Style } from "./style.js";

export interface Column {
  head: string;
  align?: "right";
  /** The narrowest that it may be cut to when the table is too wide. Without it the column is never cut. */
  least?: number;
  /** Columns are dropped in this order, from 1, when cutting is not enough. */
  dropped?: number;
}

const GAP = 2;
/** cli-table3 takes seconds for a few thousand rows, so longer tables are padded directly. */
const MOST_ROWS_FOR_LIBRARY = 300;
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

/** A table without borders that fits the width. A column with nothing in it is left out. */
export function table(style: Style, columns: Column[], rows: string[][], indent = ""): string[] {
  if (rows.length === 0) return [];
  const fitted = fit(style, columns, rows, style.width - indent.length);
  const heads = columns.some(({ head }) => head !== "") ? [columns.map(({ head }) => style.color.dim(head))] : [];
  const cells = [...heads, ...rows].map((row) => fitted.map(({ index, width }) => style.cut(row[index] ?? "", width)));
  if (rows.length > MOST_ROWS_FOR_LIBRARY) {
    return cells.map((row) =>
      (
        indent + fitted.map(({ width, align }, at) => style.pad(row[at] ?? "", width, align)).join(" ".repeat(GAP))
      ).trimEnd(),
    );
  }
  const grid = new Table({
    chars: { ...NO_BORDERS, middle: " ".repeat(GAP) },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: fitted.map(({ align }) => align ?? "left"),
  });
  grid.push(...cells);
  return grid
    .toString()
    .split("\n")
    .map((line) => (indent + line).trimEnd());
}
