import type { Observation } from "../../input/observation.js";
import { Reading } from "../../input/reading.js";
import { printable, printableJson } from "../../render/printable.js";
import type { Moment } from "../../report/options.js";
import { eventFilter } from "../../rewrite/event-filter.js";
import { SECOND } from "../../salt/time.js";
import { UserError } from "../errors.js";
import { planInputs, readFeeds, readFinite, readingOptions, requireRecognised, stopOnSignals } from "../inputs.js";
import { print } from "../output.js";
import { parseMoment } from "../values.js";
import type { Invocation } from "./reports.js";

const MOST_PROBLEMS_TOLD = 20;

export const tell = (message: string): boolean => process.stderr.write(`saltscope: ${printable(message)}\n`);

/** A line that was written from a capture keeps its one tab, and nothing else that a terminal would act on. */
export const outputLine = (line: string): string => `${printableJson(line).replace(/[\0-\x08\x0a-\x1f]/g, "?")}\n`;

/** Reads the inputs and prints, as it goes, what `rewrite` makes of each observation that passes the filters. */
export async function rewriteInputs(
  { files, settings, log }: Invocation,
  rewrite: (observation: Observation) => string[],
  finish = (line: string): string => line,
): Promise<Reading> {
  if (settings.status ?? settings.cause ?? settings.onlyProblems ?? settings.ignore) {
    throw new UserError(
      "this command judges nothing, so it takes no --status, --cause, --only-problems or --ignore; try --minion or --fun",
    );
  }
  const passes = eventFilter({
    tags: settings.tag,
    funs: settings.fun,
    minions: settings.minion,
    users: settings.user,
  });
  const [since, until] = (["since", "until"] as const).map((name) =>
    parseMoment(`--${name}`, settings[name], settings.tz ?? "UTC"),
  );
  // A time before the capture's end is known only at the end.
  const mustWait = [since, until].some((moment) => moment && !(moment instanceof Date));
  let ready: { at: number | undefined; lines: string[] }[] = [];
  let latest = 0;
  const timeOf = (moment: Moment): number =>
    moment instanceof Date ? moment.getTime() * 1000 : latest - moment.secondsBeforeEnd * SECOND;
  const isInTime = (at: number | undefined): boolean =>
    at === undefined || ((!since || at >= timeOf(since)) && (!until || at <= timeOf(until)));
  const observe = (observation: Observation): void => {
    const at =
      "sighting" in observation && observation.sighting.timing !== "guess" ? observation.sighting.at : undefined;
    latest = Math.max(latest, at ?? 0);
    if ((observation.kind !== "event" || passes(observation)) && (mustWait || isInTime(at)))
      ready.push({ at, lines: rewrite(observation) });
  };
  const flush = async (): Promise<void> => {
    const lines = ready.flatMap((item) => (isInTime(item.at) ? item.lines : []));
    ready = [];
    if (lines.length > 0) await print(lines.map((line) => outputLine(finish(line))));
  };
  const afterChunk = async (): Promise<void> => (mustWait ? undefined : flush());

  const plan = planInputs(files, settings, false);
  const reading = new Reading({ observe }, readingOptions(settings));
  const feeds = await readFinite(plan, settings, reading, log, afterChunk);
  const signal = feeds.length > 0 ? stopOnSignals().signal : undefined;
  if (signal) await readFeeds(feeds, settings, reading, log, signal, afterChunk);
  if (!signal?.aborted) requireRecognised(reading, plan);
  await flush();
  for (const { file, line, message } of reading.problems.slice(0, MOST_PROBLEMS_TOLD))
    tell(`${file}${line === null ? "" : `:${line}`}: ${message}`);
  if (reading.problemCount > MOST_PROBLEMS_TOLD)
    tell(`and ${reading.problemCount - MOST_PROBLEMS_TOLD} more places that could not be read`);
  return reading;
}
