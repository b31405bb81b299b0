import type { AnalysisOptions } from "../../analysis.js";
import { someOf } from "../../diagnose/phrases.js";
import { printable } from "../../render/printable.js";
import { renderJob } from "../../render/terminal/job.js";
import { renderOverview } from "../../render/terminal/overview.js";
import { judgeGate } from "../../report/gate.js";
import type { Job, Report } from "../../report/types.js";
import { EXIT, UserError } from "../errors.js";
import { planInputs } from "../inputs.js";
import type { Watcher } from "../live/pulse.js";
import { Session } from "../session.js";
import type { Settings } from "../settings.js";
import { exitStatusOf, needsOf, printReport } from "./formats.js";
import { type Invocation, livePrinter } from "./reports.js";

/** A syndic's list or a batch's next wave may follow a job that looks done. A minion given up on may still answer. */
const HOLDS_FOR_MS = { passed: 1500, failed: 5000, unfinished: 0 };

/** The job that the user meant. The report also holds its relatives, and a probe's jid leads to its job. */
function pickJob({ jobs }: Report, part: string): Job | undefined {
  const exact = jobs.find((job) => job.key === part || job.probes.some(({ jid }) => jid === part));
  const matching = exact ? [exact] : jobs.filter(({ key }) => key.includes(part));
  if (matching.length > 1)
    throw new UserError(`${matching.length} jids hold ${part}: ${someOf(matching.map(({ key }) => key))}`);
  return matching[0];
}

/** Stops the reading once the verdict has held for a moment, or at the deadline. */
function gateKeeper({ minSuccess = 1, deadline }: Settings, stop: () => void): Watcher {
  const timer = deadline === undefined ? undefined : setTimeout(stop, Math.min(deadline * 1000, 2 ** 31 - 1));
  let held = { reason: "", since: 0 };
  return {
    update(report) {
      const { state, isFinal, reason } = judgeGate(report, minSuccess);
      if (reason !== held.reason) held = { reason, since: performance.now() };
      if (isFinal && performance.now() - held.since >= HOLDS_FOR_MS[state]) stop();
    },
    close: () => clearTimeout(timer),
  };
}

export async function job(part: string, { files, settings, log }: Invocation): Promise<number> {
  const isGate = settings.wait === true;
  if (isGate && (settings.status ?? settings.cause ?? settings.onlyProblems))
    throw new UserError("--wait judges the whole job, so it cannot be used with --status, --cause or --only-problems");
  const options: AnalysisOptions = { ...needsOf(settings, true), job: part, include: ["timelines", "changes"] };
  const watch = (_: unknown, stop: () => void): Watcher[] => [
    ...livePrinter(settings, false),
    ...(isGate ? [gateKeeper(settings, stop)] : []),
  ];
  const session = new Session(planInputs(files, settings, isGate), settings, log, options, {
    watch,
    mayBeEmpty: isGate && files.length === 0,
  });
  const { report, lastChanges } = await session.run();
  const found = pickJob(report, part);
  if (!found && !isGate) {
    const isFilteredOut =
      (await session.report({ onlyProblems: false, minions: undefined, statuses: undefined, causes: undefined })).jobs
        .length > 0;
    if (!isFilteredOut) throw new UserError(`no job in the input has ${part} in its jid; "saltscope jobs" lists them`);
  }
  const index = found ? report.jobs.indexOf(found) : -1;
  await printReport(settings, report, lastChanges, (style, safe) =>
    safe.jobs[index] ? renderJob(style, safe, safe.jobs[index]) : isGate ? [] : renderOverview(style, safe),
  );
  if (!isGate) return exitStatusOf(report, settings);
  const { state, reason } = judgeGate(report, settings.minSuccess ?? 1);
  process.stderr.write(
    `saltscope: job ${printable(found?.key ?? part)} ${state === "unfinished" ? "did not pass" : state}: ${reason}\n`,
  );
  if (state === "unfinished") return EXIT.unfinished;
  if (state === "failed") return settings.failOn === "never" ? EXIT.fine : EXIT.findings;
  return settings.failOn === "warning" && report.summary.warnings > 0 ? EXIT.findings : EXIT.fine;
}
