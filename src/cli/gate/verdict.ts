import type { AnalysisOptions } from "../../analysis.js";
import { renderJunit } from "../../render/junit.js";
import { printable } from "../../render/printable.js";
import { type GateOptions, type GateResult, judgeGate } from "../../report/gate.js";
import { parseExpectedSls } from "../../report/gate-expectations.js";
import type { ViewOptions } from "../../report/options.js";
import type { Report } from "../../report/types.js";
import { EXIT, UserError } from "../errors.js";
import { replaceFile } from "../replace-file.js";
import type { Settings } from "../settings.js";
import { inWorkspace } from "../workspace.js";

/** A syndic's list or a batch's next wave may follow a job that looks done. A minion given up on may still answer. */
const HOLDS_FOR_MS = { passed: 1500, failed: 5000, unfinished: 1500 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Every row of every job in the family. A filter on jobs could hide the very child that failed. */
export const WHOLE_FAMILY: ViewOptions = {
  countsHealthy: false,
  since: undefined,
  until: undefined,
  funs: undefined,
  users: undefined,
  minions: undefined,
  include: [],
};

export const say = (text: string): void => void process.stderr.write(`saltscope: ${printable(text)}\n`);

/** Checks the settings, and gives what a gate needs of its analysis: no minion is given up on for its slowness alone. */
export function prepareGate(name: string, settings: Settings): AnalysisOptions {
  if (settings.status ?? settings.cause ?? settings.onlyProblems)
    throw new UserError(`${name} judges the whole job, so it cannot be used with --status, --cause or --only-problems`);
  // This finds a bad path before the deploy, and leaves no earlier pass behind if saltscope is killed.
  const reason = "saltscope ended before it had a verdict";
  writeJunit(settings, name, { state: "unfinished", isFinal: false, reason, minions: [] });
  if (settings.expectSls?.map(parseExpectedSls).some(({ minions, sls }) => !minions || !sls))
    throw new UserError("--expect-sls takes an SLS such as app, or a glob of minions and an SLS, such as 'web*:app'");
  return {
    timeoutSeconds: settings.timeout ?? Number.POSITIVE_INFINITY,
    include: ["timelines", "changes"],
    listsSls: settings.expectSls !== undefined,
  };
}

export function judge(settings: Settings, report: Report, known: GateOptions = {}): GateResult {
  const { minSuccess = 1, allowDryRun: allowsDryRun, minion: only, expectSls, expectChanges: changes } = settings;
  return judgeGate(report, minSuccess, {
    allowsDryRun,
    only,
    sls: expectSls?.map(parseExpectedSls),
    changes,
    ...known,
  });
}

export function atDeadline({ deadline }: Settings, act: () => void): NodeJS.Timeout | undefined {
  return deadline === undefined ? undefined : setTimeout(act, Math.min(deadline * 1000, LONGEST_TIMER_MS));
}

/** Gives a test of whether a verdict is final, and has stayed the same for long enough. */
export function holding(): (result: GateResult) => boolean {
  let held = { reason: "", since: 0 };
  return ({ state, isFinal, reason }) => {
    if (reason !== held.reason) held = { reason, since: performance.now() };
    return isFinal && performance.now() - held.since >= HOLDS_FOR_MS[state];
  };
}

function writeJunit({ junit }: Settings, title: string, result: GateResult, report?: Report): void {
  if (junit !== undefined) replaceFile(junit, renderJunit(title, result, report?.findings ?? [], inWorkspace));
}

/** Prints the report, tells the verdict, and gives the exit status. */
export async function conclude(
  settings: Settings,
  title: string,
  judged: GateResult,
  report: Report,
  print: () => Promise<void>,
): Promise<number> {
  const isWarned = judged.state === "passed" && settings.failOn === "warning" && report.summary.warnings > 0;
  const result: GateResult = isWarned
    ? { ...judged, state: "failed", reason: `${judged.reason}, but there are warnings` }
    : judged;
  const { state, reason } = result;
  writeJunit(settings, title, result, report);
  await print();
  if (state === "failed" && report.findings.some(({ recovered }) => recovered))
    say("what has recovered since still counts, as only this deploy is judged");
  say(`${title} ${state === "unfinished" ? "did not pass" : state}: ${reason}`);
  if (state === "unfinished") return EXIT.unfinished;
  return state === "failed" && settings.failOn !== "never" ? EXIT.findings : EXIT.fine;
}
