import { renderOverview } from "../../render/terminal/overview.js";
import { type GateResult, idsWith } from "../../report/gate.js";
import type { Job } from "../../report/types.js";
import { pickJob, printJob } from "../commands/one-job.js";
import { type Invocation, livePrinter } from "../commands/reports.js";
import { UserError } from "../errors.js";
import { planInputs } from "../inputs.js";
import type { Watcher } from "../live/live-diagnosis.js";
import { Session } from "../session.js";
import { atDeadline, conclude, holding, judge, prepareGate, WHOLE_FAMILY } from "./verdict.js";

/** `salt --async` prints the jid 0 when nobody matched, and nearly every jid holds that. */
const SHORTEST_PART = 4;
/** A jid ends in six digits of microseconds, and fourteen come before them. */
const [TAIL, HEAD] = [6, 14];

/** On an open input a job yet to come may hold the part too, unless the part reaches into the jid's microseconds. */
function isCertain({ key, probes }: Job, part: string, isInputOver: boolean): boolean {
  if (key === part || probes.some(({ jid }) => jid === part)) return true;
  return isInputOver
    ? part.length >= SHORTEST_PART
    : part.length > HEAD + 1 || (part.length >= TAIL && key.endsWith(part));
}

/** `job --wait`: reads until one job and its relatives have settled, and judges them. */
export async function waitForJob(part: string, { files, settings, log }: Invocation): Promise<number> {
  const options = { ...prepareGate("--wait", settings), job: part };
  if (part.trim() === "") throw new UserError("the jid is empty, so most likely nothing was published");
  if (part === "last")
    throw new UserError(
      '--wait needs a jid, since the last job may be anybody\'s; give one, or start the job with "saltscope run"',
    );
  const keeper = (stop: () => void): Watcher => {
    const [timer, hasHeld] = [atDeadline(settings, stop), holding()];
    return {
      async update(brief) {
        pickJob(brief, part);
        // The brief report is enough to tell that somebody is still awaited.
        const sketch = judge(settings, brief);
        const isAwaited = idsWith(sketch.minions, "awaited").length > 0;
        if (hasHeld(isAwaited ? sketch : judge(settings, await session.report(WHOLE_FAMILY)))) stop();
      },
      close: () => clearTimeout(timer),
    };
  };
  const session = new Session(planInputs(files, settings, true), settings, log, options, {
    watch: (_, stop) => [...livePrinter(settings, false), keeper(stop)],
    mayBeEmpty: files.length === 0,
  });
  const wasStopped = await session.read();
  const { report, lastChanges } = await session.lastReport();
  const whole = await session.report(WHOLE_FAMILY);
  const named = pickJob(whole, part);
  if (named && !isCertain(named, part, !wasStopped))
    throw new UserError(`${part} is too little of a jid to be sure of the job; give all of it, such as ${named.key}`);
  const isFilteredOut = named && !pickJob(await session.report({ minions: undefined, include: [] }), named.key);
  const result: GateResult = isFilteredOut
    ? { state: "unfinished", isFinal: true, reason: "the filters leave it out", minions: [] }
    : judge(settings, whole);
  const shown = report.jobs.find(({ key }) => key === named?.key);
  return conclude(settings, `job ${named?.key ?? part}`, result, report, () =>
    printJob(settings, report, lastChanges, shown, report.jobs.length > 0 ? renderOverview : () => []),
  );
}
