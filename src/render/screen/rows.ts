import { grouped, someOf } from "../../diagnose/phrases.js";
import type { Finding, Time } from "../../report/types.js";
import { printable } from "../printable.js";
import { countsText, outcomeText } from "../terminal/jobs.js";
import type { Style } from "../terminal/style.js";
import { affectedBy, duration, jobTitle, namesItsMinion, targetText } from "../wording.js";
import { cut } from "./cut.js";
import type { Item } from "./listing.js";
import type { Cursor, ListName } from "./state.js";

interface Column<T> {
  head: string;
  cell(item: T): string;
  isRight?: boolean;
  /** The narrowest that it may be cut. Without it, it never is. */
  least?: number;
  /** Columns are dropped in this order, from 1, when cutting is not enough. */
  dropped?: number;
  /** Its ends tell more than its middle. */
  isName?: boolean;
}

interface Fitted<T> extends Column<T> {
  width: number;
}

const [MARGIN, GAP] = [2, 2];
const TITLE_SHARE = 0.45;
/** Widths go by this many first rows and by those in view, so that a long list costs no more than a short one. */
const ROWS_MEASURED = 200;

function stateOf(style: Style, { severity, recovered }: Finding): string {
  return recovered
    ? style.color.green("recovered")
    : style.severity(severity)(severity === "warning" ? "warn" : severity);
}

function columnsOf(style: Style, { cursor, isInJob, span }: ListView): { [L in ListName]: Column<Item<L>>[] } {
  const clock = style.clockFor(span);
  const { dim, yellow } = style.color;
  const whom = (finding: Finding): string => (namesItsMinion(finding) ? "" : printable(someOf(affectedBy(finding), 1)));
  return {
    findings: [
      { head: "", cell: (finding) => stateOf(style, finding) },
      // The time by which the list is sorted is the last to go.
      { head: "SINCE", cell: ({ first }) => dim(clock(first)), dropped: cursor.isResorted ? 2 : 4 },
      { head: "LAST", cell: ({ last }) => dim(clock(last)), dropped: cursor.isResorted ? 4 : 2 },
      { head: "CODE", cell: ({ code }) => code, least: 14, dropped: 5 },
      {
        head: "FINDING",
        cell: ({ title, recovered }) => (recovered ? dim : String)(printable(title)),
        least: Math.floor(style.width * TITLE_SHARE),
      },
      { head: "ON", cell: ({ minions }) => (minions.length > 0 ? grouped(minions.length) : ""), isRight: true },
      { head: "MINIONS", cell: whom, least: 24, dropped: 3 },
      { head: "TIMES", cell: ({ count }) => grouped(count), isRight: true, dropped: 1 },
      { head: "REASON", cell: ({ reason }) => reason ?? "", dropped: 1 },
    ],
    jobs: [
      { head: "JID", cell: ({ key }) => printable(key), least: 20, isName: true },
      { head: "START", cell: ({ start }) => dim(clock(start)), dropped: 3 },
      { head: "FUNCTION", cell: (job) => printable(jobTitle(job)), least: 18 },
      { head: "TARGET", cell: (job) => printable(targetText(job).slice(0, 40)), least: 8, dropped: 4 },
      { head: "USER", cell: ({ user }) => printable(user ?? ""), least: 8, dropped: 1 },
      { head: "TOOK", cell: ({ seconds }) => duration(seconds), isRight: true, dropped: 2 },
      { head: "MINIONS", cell: (job) => outcomeText(style, job), least: 26 },
    ],
    minions: [
      { head: "MINION", cell: ({ id }) => printable(id), least: 26, isName: true },
      { head: "GROUP", cell: ({ group }) => printable(group ?? ""), least: 8, dropped: 3 },
      { head: isInJob ? "IN THIS JOB" : "LAST JOB", cell: ({ status }) => style.status(status)(status ?? "") },
      { head: "JOBS", cell: ({ counts }) => (isInJob ? "" : countsText(style, counts)), least: 20, dropped: 4 },
      { head: "STARTS", cell: ({ starts }) => (starts > 0 ? `${starts}` : ""), isRight: true, dropped: 1 },
      { head: "LAST SEEN", cell: ({ lastSeen }) => dim(clock(lastSeen)), dropped: 2 },
      { head: "FINDINGS", cell: ({ findings }) => yellow(findings.join(", ")), least: 16 },
    ],
  };
}

function fit<T>(style: Style, columns: Column<T>[], items: T[]): Fitted<T>[] {
  let fitted = columns.flatMap((column) => {
    const width = items.reduce((widest, item) => Math.max(widest, style.measure(column.cell(item))), 0);
    return width === 0 ? [] : [{ ...column, width: Math.max(width, column.head.length) }];
  });
  const excess = (widthOf: (column: Fitted<T>) => number): number =>
    fitted.reduce((sum, column) => sum + widthOf(column) + GAP, MARGIN - GAP) - style.width;
  const narrowest = ({ width, least = width }: Fitted<T>): number => Math.min(width, least);
  for (let order = 1; order <= columns.length && excess(narrowest) > 0; order++)
    fitted = fitted.filter(({ dropped }) => dropped !== order);
  const cuttable = fitted.filter(({ least }) => least !== undefined);
  const share = ({ width, least = width }: Fitted<T>): number => width / least;
  for (let over = excess(({ width }) => width); over > 0 && cuttable.length > 0; over--)
    cuttable.reduce((widest, column) => (share(column) > share(widest) ? column : widest)).width--;
  return fitted;
}

function lineOf<T>(style: Style, columns: Fitted<T>[], textOf: (column: Fitted<T>) => string): string {
  const cells = columns.map((column) => {
    const { width, isName, isRight } = column;
    const text = cut(style, textOf(column), width, isName ? "middle" : "end");
    const padding = " ".repeat(Math.max(0, width - style.measure(text)));
    return isRight ? padding + text : text + padding;
  });
  return cells.join(" ".repeat(GAP)).trimEnd();
}

export interface ListView<L extends ListName = ListName> {
  list: L;
  items: Item<L>[];
  cursor: Cursor;
  height: number;
  /** The lists are those related to one job. */
  isInJob: boolean;
  /** The capture's first and last time. */
  span: (Time | null)[];
}

/** The heads of the columns, then one line for each row in view. The views' own tables wrap, and so cannot scroll. */
export function listLines<L extends ListName>(style: Style, view: ListView<L>): string[] {
  const { list, items, cursor, height } = view;
  const shown = items.slice(cursor.top, cursor.top + height);
  const all = columnsOf(style, view)[list];
  const columns = fit(style, all, [...items.slice(0, ROWS_MEASURED), ...shown]);
  const rows = shown.map((item, at) => {
    const line = lineOf(style, columns, ({ cell }) => cell(item));
    const isSelected = cursor.top + at === cursor.index;
    return isSelected ? style.color.inverse(style.pad(`› ${style.uncolored(line)}`, style.width)) : `  ${line}`;
  });
  return [style.color.dim(`  ${lineOf(style, columns, ({ head }) => head)}`), ...rows];
}
