import type { Report } from "../report/types.js";
import { printableJson } from "./printable.js";

/** Past this many rows nobody reads the JSON, and indentation would only double its size. */
const MOST_ROWS_INDENTED = 2000;

export const jsonLine = (value: unknown): string => `${printableJson(JSON.stringify(value))}\n`;

/** One document, in pieces, since a large report is longer than a string can be. */
export function* renderJson(report: Report): Iterable<string> {
  const rows = report.jobs.reduce((sum, job) => sum + 1 + job.minions.length, report.minions.length);
  if (rows <= MOST_ROWS_INDENTED) {
    yield `${printableJson(JSON.stringify(report, null, 2))}\n`;
    return;
  }
  for (const [index, [key, value]] of Object.entries(report).entries()) {
    yield `${index === 0 ? "{" : ","}\n"${key}": `;
    if (!Array.isArray(value)) yield printableJson(JSON.stringify(value));
    else {
      yield "[";
      for (const [position, item] of value.entries())
        yield `${position === 0 ? "" : ","}\n${printableJson(JSON.stringify(item))}`;
      yield "]";
    }
  }
  yield "\n}\n";
}
