import type { Report, Stats } from "../../report/types.js";
import { duration } from "../wording.js";
import { footerLines, verdictLines } from "./footer.js";
import { statesLines } from "./states.js";
import { type Style, sections } from "./style.js";
import { type Column, table } from "./table.js";

const MOST_ROWS = 15;
const numbers = (...heads: string[]): Column[] =>
  heads.map((head, index) => ({ head, align: "right", dropped: index < 3 ? index + 1 : undefined }));

export function bounded(style: Style, columns: Column[], rows: string[][]): string[] {
  const shown = rows.slice(0, style.most(MOST_ROWS));
  return [...table(style, columns, shown), ...style.more(rows.length - shown.length, "row")];
}

export function renderStats(
  style: Style,
  report: Report,
  { functions, slowestMinions, states, tags }: Stats,
): string[] {
  const share = (events: number): string => `${((100 * events) / report.input.events).toFixed(1)}%`;
  return sections(
    verdictLines(style, report),
    bounded(
      style,
      [{ head: "FUNCTION", least: 16 }, ...numbers("RETURNS", "FAILED", "SILENT", "JOBS", "MEDIAN", "95%", "MAX")],
      functions.map((each) => [
        each.fun,
        ...[each.returns, each.failed, each.silent, each.jobs].map(String),
        ...[each.median, each.p95, each.max].map(duration),
      ]),
    ),
    bounded(
      style,
      [{ head: "SLOWEST MINIONS", least: 16 }, ...numbers("RETURNS", "MEAN", "MAX", "VS OTHERS")],
      slowestMinions.map(({ id, returns, mean, max, relative }) => [
        id,
        `${returns}`,
        duration(mean),
        duration(max),
        `${relative.toFixed(2)}x`,
      ]),
    ),
    statesLines(style, states),
    bounded(
      style,
      [{ head: "NOISIEST TAGS", least: 20 }, ...numbers("SHARE", "EVENTS")],
      tags.map(({ tag, events }) => [tag, share(events), `${events}`]),
    ),
    footerLines(style, report),
  );
}
