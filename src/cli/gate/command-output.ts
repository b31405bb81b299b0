import { Analysis } from "../../analysis.js";
import { isHealthy } from "../../report/rows.js";
import type { Job, Report } from "../../report/types.js";

export const OUTPUT_NAME = "(the command's output)";

/** What the command's output shows by itself. */
export function reportOnOutput(text: string, showData = false): Report {
  const analysis = new Analysis({ showData, unsaved: [OUTPUT_NAME] });
  const reader = analysis.reading.open(OUTPUT_NAME);
  reader.write(Buffer.from(text));
  reader.end();
  return analysis.report();
}

/** Whether the output reads as a return from a minion that has none on the bus, as an odd outputter's might. */
export function claimsMore(text: string, { minions }: Job): boolean {
  const owing = new Set(minions.filter(({ status }) => !isHealthy(status) && status !== "failed").map(({ id }) => id));
  return reportOnOutput(text).jobs.some((job) =>
    job.minions.some(({ id, status }) => owing.has(id) && status !== "silent"),
  );
}

export const showsReturns = (text: string): boolean =>
  reportOnOutput(text).jobs.some(({ minions }) => minions.length > 0);
