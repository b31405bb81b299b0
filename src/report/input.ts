import type { RuleContext } from "../diagnose/context.js";
import { count, someOf } from "../diagnose/phrases.js";
import { FORMS, type Form } from "../input/forms.js";
import type { Reading } from "../input/reading.js";
import type { FactsView } from "../store/facts.js";
import { timeAt } from "./provenance.js";
import type { Input, Omission } from "./types.js";

/** The inputs that held something and were not read, or not to their end. */
function omissionsOf({ sources, problems, faults }: Reading): Omission[] {
  const read = new Set<string>();
  for (const { name } of sources.filter(({ forms }) => forms.size > 0)) {
    // The name of a member begins with that of its archive.
    for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1)) read.add(name.slice(0, end));
  }
  const whys = new Map<string, string>();
  for (const { name, isUnread } of sources)
    if (isUnread) whys.set(name, "it holds no Salt events, log lines or output");
  for (const { file, message } of problems) if (!read.has(file) && !whys.has(file)) whys.set(file, message);
  for (const [file, why] of faults) whys.set(file, why);
  return [...whys].map(([file, why]) => ({ file, why: why.split(";")[0] ?? why, partly: read.has(file) }));
}

export function inputOf(reading: Reading, { facts, version }: RuleContext, unknownTags: number): Input {
  const { sources, events, damagedEvents, repeatedEvents, problems, problemCount } = reading;
  const { stretches } = facts;
  const omissions = omissionsOf(reading);
  // A log at the default level is quiet for hours, and misses nothing in them.
  const listened = stretches === facts.coverage.other.all ? [] : stretches;
  const searched = sources.filter(({ isTreeFile, forms }) => !isTreeFile || forms.size > 0);
  const texts = searched.filter(({ lines, forms }) => lines > 0 || [...forms].every((form) => FORMS[form].hasLines));
  return {
    events,
    damagedEvents,
    repeatedEvents,
    unknownTags,
    lines: texts.reduce((sum, { lines }) => sum + lines, 0),
    skippedLines: texts.reduce((sum, { lines, usedLines }) => sum + Math.max(0, lines - usedLines), 0),
    forms: [...new Set(sources.flatMap(({ forms }) => [...forms]))].sort(),
    files: texts.map(({ name, lines, forms }) => ({ name, lines, forms: [...forms].sort() })),
    unread: omissions.flatMap(({ file, partly }) => (partly ? [] : [file])),
    omissions,
    ...(reading.passedOver > 0 && { passedOverFiles: reading.passedOver }),
    problems: [...problems],
    problemCount,
    from: timeAt(stretches[0]?.from),
    to: timeAt(stretches.at(-1)?.to),
    gaps: listened
      .slice(1)
      .map(({ from }, index) => ({ from: timeAt(stretches[index]?.to) ?? "", to: timeAt(from) ?? "" })),
    saltVersion: version ?? null,
  };
}

/** What the forms that were read cannot show. */
export function inputNotes(
  { forms, events, gaps, files, unread, passedOverFiles = 0 }: Input,
  facts: FactsView,
  hasSilence: boolean,
): string[] {
  const has = (form: Form): boolean => forms.includes(form);
  const omitted = new Set(unread);
  const bare = files.filter(({ name, lines, forms }) => lines > 0 && forms.length === 0 && !omitted.has(name));
  const notes: [boolean, string][] = [
    [
      has("terminal") && events === 0 && hasSilence,
      "Printed output does not show Salt's find_job calls, restarts or cache refreshes, so it seldom proves why a minion was silent. The output of salt-run state.event does.",
    ],
    [
      has("job-cache"),
      "The job cache does not record restarts, sign-ins, cache refreshes, progress or second returns, so restarts and key problems look like any other silence. Times are taken from its files' dates.",
    ],
    [
      (has("json-lines") || has("table")) && !facts.hasOtherEvents,
      "This export holds only job events, so no minion was called silent for a lack of other signs of life.",
    ],
    [
      events === 0 && [...facts.jobs.values()].some(({ form }) => form === "master-log"),
      "This log has no events. It shows who returned, but not how it went, and only at debug level who was expected.",
    ],
    [
      has("master-records") || facts.minions.some((minion) => minion.cacheRecord),
      "The master's records show the present, not the time of the jobs.",
    ],
    [
      facts.messages.dropped > 0,
      `The logs hold too many different errors to keep: the oldest ${count(facts.messages.dropped, "line")} are only counted.`,
    ],
    [
      facts.coverage.stamp.strayCount > 0,
      `Not used for timing: ${count(facts.coverage.stamp.strayCount, "timestamp")} more than a week from all the others.`,
    ],
    [
      facts.coverage.stamp.hasStepped,
      "The timestamps jump backwards at some point. Later events are timed by the clock as it was after the jump.",
    ],
    [bare.length > 0, `Found no output, log record or error message in ${someOf(bare.map(({ name }) => name))}.`],
    [
      passedOverFiles > 0,
      `Passed over ${count(passedOverFiles, "file")} of the support bundle that are not Salt's logs, jobs or keys.`,
    ],
    [
      gaps.length > 0,
      `The capture has ${count(gaps.length, "gap")}. No minion is called silent for the time in which nobody was listening.`,
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies ? [note] : []));
}
