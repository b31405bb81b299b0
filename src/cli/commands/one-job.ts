import { someOf } from "../../diagnose/phrases.js";
import { renderJob } from "../../render/terminal/job.js";
import type { Change } from "../../report/changes.js";
import type { Job, Report } from "../../report/types.js";
import { UserError } from "../errors.js";
import type { Settings } from "../settings.js";
import { printReport, type View } from "./formats.js";

/** The job that the user meant. The report also holds its relatives, and a probe's jid leads to its job. */
export function pickJob({ jobs }: Report, part: string): Job | undefined {
  const exact = jobs.find((job) => job.key === part || job.probes.some(({ jid }) => jid === part));
  const matching = exact ? [exact] : jobs.filter(({ key }) => key.includes(part));
  if (matching.length > 1)
    throw new UserError(
      `${part} is part of ${matching.length} jids (${someOf(matching.map(({ key }) => key))}); give more of the one that you mean`,
    );
  return matching[0];
}

export function printJob(
  settings: Settings,
  report: Report,
  lastChanges: () => Change[],
  shown: Job | undefined,
  otherwise: View,
): Promise<void> {
  const index = shown ? report.jobs.indexOf(shown) : -1;
  return printReport(settings, report, lastChanges, (style, safe) =>
    safe.jobs[index] ? renderJob(style, safe, safe.jobs[index]) : otherwise(style, safe),
  );
}
