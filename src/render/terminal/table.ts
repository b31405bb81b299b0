import Table from "cli-table3";
import type { Style } from "./style.js";

export interface Column {
  head: string;
  align?: "right";
  /** The narrowest that it may be made when the table is too wide. Longer cells then wrap. Without it none does. */
  least?: number;
  /** Longer cells are cut to this, or to whatever more the other columns leave. */
  most?: number;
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
  /** The width of its widest cell. */
  whole: number;
}

const narrowest = ({ width, least = width }: Fitted): number => Math.min(width, least);
const spareOf = (columns: Fitted[], room: number, widthOf = ({ width }: Fitted): number => width): number =>
  columns.reduce((left, column) => left - widthOf(column) - GAP, room + GAP);

/** Drops columns in their order until the rest fit, and takes back those for which a later one has made room. */
function choose(columns: Fitted[], room: number): Fitted[] {
  const optional = columns.filter(({ dropped }) => dropped).sort((a, b) => (a.dropped ?? 0) - (b.dropped ?? 0));
  const gone = new Set<Fitted>();
  const kept = (): Fitted[] => columns.filter((column) => !gone.has(column));
  for (const column of optional) if (spareOf(kept(), room, narrowest) < 0) gone.add(column);
  for (const column of [...gone].reverse()) if (spareOf(kept(), room) >= column.width + GAP) gone.delete(column);
  return kept();
}

function shrink(columns: Fitted[], room: number): void {
  const slack = (column: Fitted): number => column.width - narrowest(column);
  for (let over = -spareOf(columns, room); over > 0; over--) {
    const loosest = columns.reduce((best, column) =>
      slack(column) > slack(best) || (slack(best) <= 0 && slack(column) <= 0 && column.width > best.width)
        ? column
        : best,
    );
    loosest.width--;
  }
}

/** Wrapped cells seldom fill their column. What they leave goes to the columns that lack the least. */
function share(style: Style, columns: Fitted[], rows: string[][], room: number): void {
  const cramped = columns.filter(({ width, whole }) => width < whole);
  const used = ({ index, head }: Fitted, width: number): number =>
    rows
      .flatMap((row) => style.wrap(style.uncolored(row[index] ?? ""), width))
      .reduce((widest, line) => Math.max(widest, style.measure(line)), Math.min(width, head.length));
  for (const column of cramped) if (column.most === undefined) column.width = used(column, column.width);
  for (const column of cramped.sort((a, b) => a.whole - a.width - (b.whole - b.width))) {
    const width = Math.min(column.whole, column.width + Math.max(0, spareOf(columns, room)));
    column.width = column.most === undefined ? Math.max(column.width, used(column, width)) : width;
  }
}

function fit(style: Style, columns: Column[], rows: string[][], room: number): Fitted[] {
  const filled = columns.flatMap((column, index): Fitted[] => {
    const widest = rows.reduce((most, row) => Math.max(most, style.measure(row[index] ?? "")), 0);
    const whole = Math.max(widest, column.head.length);
    return widest > 0 ? [{ ...column, index, whole, width: Math.min(whole, column.most ?? whole) }] : [];
  });
  const fitted = choose(filled, room);
  shrink(fitted, room);
  if (Number.isFinite(room)) share(style, fitted, rows, room);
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
    fitted.map(({ index, width, most = Number.POSITIVE_INFINITY }) =>
      cellOf(style, style.cut(row[index] ?? "", Math.max(most, width)), width),
    ),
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
