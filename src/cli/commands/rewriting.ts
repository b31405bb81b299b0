import { lossesOf } from "../../input/losses.js";
import type { BusEvent, Observation } from "../../input/observation.js";
import { Reading } from "../../input/reading.js";
import { printable, printableJson } from "../../render/printable.js";
import { windowOf } from "../../report/window.js";
import { eventFilter } from "../../rewrite/event-filter.js";
import { MinionIds } from "../../rewrite/minion-ids.js";
import { UserError } from "../errors.js";
import { planInputs, readFeeds, readFinite, readingOptions, requireRecognised, stopOnSignals } from "../inputs.js";
import { print, printOrEnd } from "../output.js";
import { Spool } from "../spool.js";
import { parseMoment } from "../values.js";
import type { Invocation } from "./reports.js";

const MOST_PROBLEMS_TOLD = 20;

export const tell = (message: string): boolean => process.stderr.write(`saltscope: ${printable(message)}\n`);

/** A line that was written from a capture keeps its one tab, and nothing else that a terminal would act on. */
export const outputLine = (line: string): string => `${printableJson(line).replace(/[\0-\x08\x0a-\x1f]/g, "?")}\n`;

export interface Rewriter {
  /** A pipe is read to its end before anything is written, as a file is. */
  waitsForPipe?: boolean;
  /** Takes out what must not be shown or stored. */
  clean(observation: Observation): Observation | undefined;
  /** If given, it sees every cleaned observation before the first is written. */
  survey?(observation: Observation): void;
  write(observation: Observation): string[];
  /** Writes the record of what could not be read of the input. */
  writeLoss(loss: BusEvent): string;
  /** The copy stands for the input in an analysis, so it also tells of single lines that were cut. */
  tellsOfLines?: boolean;
}

const timeOfProvenance = (observation: Observation): number | undefined =>
  "provenance" in observation && observation.provenance.timing !== "guess" ? observation.provenance.at : undefined;

/** Reads the inputs and prints each observation that passes the filters: as it goes, unless something must wait. */
export async function rewriteInputs(
  { files, settings, log }: Invocation,
  { waitsForPipe, clean, survey, write, writeLoss, tellsOfLines = false }: Rewriter,
): Promise<Reading> {
  if (settings.status ?? settings.cause ?? settings.onlyProblems ?? settings.ignore) {
    throw new UserError(
      "this command only copies events, so it takes no --status, --cause, --only-problems or --ignore; try --minion or --fun",
    );
  }
  const { passes, misses } = eventFilter({
    tags: settings.tag,
    funs: settings.fun,
    minions: settings.minion,
    users: settings.user,
  });
  const [since, until] = (["since", "until"] as const).map((name) =>
    parseMoment(`--${name}`, settings[name], settings.tz ?? "UTC"),
  );
  // A time before the capture's end is known only at the end.
  const isTimeOpen = [since, until].some((moment) => moment && !(moment instanceof Date));
  const plan = planInputs(files, settings, false);
  // A secret may be recognised only after the place that repeats it.
  const waitsForSecrets = !settings.showData && (!plan.live || (waitsForPipe && plan.live === "stdin"));
  const minions = new MinionIds();
  const spool = isTimeOpen || survey || waitsForSecrets ? new Spool<Observation>() : undefined;
  const ready: Observation[] = [];
  let [earliest, latest] = [Number.POSITIVE_INFINITY, 0];
  let hasEvents = false;
  let window: [number, number] | undefined;
  const isInTime = (at: number | undefined): boolean => {
    window ??= windowOf({ since, until }, earliest, latest);
    return at === undefined || (at >= window[0] && at <= window[1]);
  };
  const observe = (observation: Observation): void => {
    const at = timeOfProvenance(observation);
    [earliest, latest] = [Math.min(earliest, at ?? earliest), Math.max(latest, at ?? 0)];
    const isWanted = (observation.kind !== "event" || passes(observation)) && (isTimeOpen || isInTime(at));
    const safe = isWanted ? clean(observation) : undefined;
    if (!safe) return;
    minions.note(safe);
    survey?.(safe);
    if (spool) spool.add(safe);
    else ready.push(safe);
  };
  function* linesOf(observations: Iterable<Observation>): Generator<string> {
    for (const each of observations) {
      if (!isInTime(timeOfProvenance(each))) continue;
      hasEvents ||= each.kind === "event";
      yield* write(settings.showData ? each : reading.secrets.maskAll(each, minions.has)).map(outputLine);
    }
  }
  const afterChunk = async (): Promise<void> => (ready.length > 0 ? printOrEnd(linesOf(ready.splice(0))) : undefined);

  const reading = new Reading({ observe }, readingOptions(settings));
  const feeds = await readFinite(plan, settings, reading, log, afterChunk);
  const signal = feeds.length > 0 ? stopOnSignals().signal : undefined;
  if (signal) await readFeeds(feeds, settings, reading, log, signal, afterChunk);
  if (!signal?.aborted) requireRecognised(reading, plan);
  await print(linesOf(spool?.drain() ?? ready));
  await print(lossesOf(reading, tellsOfLines).map((loss) => outputLine(writeLoss(loss))));
  const unmatched = reading.events > 0 ? misses() : [];
  for (const miss of unmatched) tell(miss);
  if (reading.events > 0 && !hasEvents && unmatched.length === 0) tell("no event passes the filters");
  for (const { file, line, message } of reading.problems.slice(0, MOST_PROBLEMS_TOLD))
    tell(`${file}${line === null ? "" : `:${line}`}: ${message}`);
  if (reading.problemCount > MOST_PROBLEMS_TOLD)
    tell(`and ${reading.problemCount - MOST_PROBLEMS_TOLD} more places that could not be read`);
  // What could not be read is told even if the reader has gone.
  await printOrEnd([]);
  return reading;
}
