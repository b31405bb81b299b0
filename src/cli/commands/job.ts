import type { AnalysisOptions } from "../../analysis.js";
import { renderOverview } from "../../render/terminal/overview.js";
import { NO_FILTERS } from "../../report/options.js";
import type { Job, Report } from "../../report/types.js";
import { nearestName } from "../../salt/nearest.js";
import { UserError } from "../errors.js";
import { planInputs } from "../inputs.js";
import { Session } from "../session.js";
import { exitStatusOf, needsOf } from "./formats.js";
import { pickJob, printJob } from "./one-job.js";
import { type Invocation, livePrinter } from "./reports.js";

/** What is run to look at a job, and so comes after the one that the user means. */
const LOOKS_ON = /^(?:runner\.(?:jobs\.|event\.send$)|saltutil\.(?:running|is_running|find_cached_job)$)/;

/** The latest job that somebody asked for, or else the latest of all. An orchestration stands for its steps' jobs. */
function lastJob({ jobs, batches }: Report): Job | undefined {
  const byKey = new Map<string | null | undefined, Job>(jobs.map((job) => [job.key, job]));
  let last = jobs.findLast(({ origin, fun }) => origin !== "schedule" && !LOOKS_ON.test(fun ?? "")) ?? jobs.at(-1);
  for (const seen = new Set<Job>(); last && !seen.has(last); ) {
    seen.add(last);
    const { parent, batch } = last;
    const ping = byKey.get(batches.find(({ key }) => key === batch)?.ping);
    last = byKey.get(parent) ?? byKey.get(ping?.parent) ?? last;
  }
  return last;
}

export async function job(part: string, invocation: Invocation): Promise<number> {
  const { files, settings, log } = invocation;
  if (settings.wait) return (await import("../gate/wait.js")).waitForJob(part, invocation);
  if (part.trim() === "") throw new UserError('the jid is empty; give part of one, or "last"');
  const isLast = part === "last";
  const options: AnalysisOptions = {
    ...needsOf(settings, true),
    job: isLast ? undefined : part,
    include: ["timelines", "changes"],
  };
  const session = new Session(planInputs(files, settings, false), settings, log, options, {
    watch: () => livePrinter(settings, false),
  });
  await session.read();
  const brief = isLast ? await session.report({ countsHealthy: true, include: [] }) : undefined;
  const wanted = brief ? lastJob(brief)?.key : part;
  if (wanted === undefined) throw new UserError(`there is no last job: ${brief?.summary.headline}`);
  const { report, lastChanges } = await session.lastReport({ job: wanted });
  const found = pickJob(report, wanted);
  if (!found) {
    const unfiltered = { ...NO_FILTERS, onlyProblems: false, countsHealthy: true, include: [] };
    if ((await session.report({ ...unfiltered, job: wanted })).jobs.length === 0) {
      const near = nearestName(
        part,
        (await session.report(unfiltered)).jobs.map(({ key }) => key),
      );
      throw new UserError(
        `no job in the input has ${part} in its jid; ${near ? `did you mean ${near}?` : '"saltscope jobs" lists them'}`,
      );
    }
  }
  await printJob(settings, report, lastChanges, found, renderOverview);
  return exitStatusOf(report, settings);
}
