import type { RuleContext } from "../diagnose/context.js";
import { count } from "../diagnose/phrases.js";
import { FORMS, type Form } from "../input/forms.js";
import type { Reading } from "../input/reading.js";
import type { FactsView } from "../store/facts.js";
import { timeAt } from "./sightings.js";
import type { Input } from "./types.js";

/** The inputs that held something, in which nothing was recognised or which could not be opened. */
function unreadOf({ sources, problems }: Reading): string[] {
  const names = new Set(sources.filter(({ forms }) => forms.size > 0).map(({ name }) => name));
  const blank = sources
    .filter(({ lines, forms, hasText }) => lines > 0 && forms.size === 0 && hasText)
    .map(({ name }) => name);
  return [...new Set([...blank, ...problems.map(({ file }) => file).filter((file) => !names.has(file))])];
}

export function inputOf(reading: Reading, { facts, version }: RuleContext, unknownTags: number): Input {
  const { sources, events, damagedEvents, repeatedEvents, problems, problemCount } = reading;
  const { stretches } = facts;
  // A log at the default level is quiet for hours, and misses nothing in them.
  const listened = stretches === facts.coverage.other.all ? [] : stretches;
  const texts = sources.filter(({ lines, forms }) => lines > 0 || [...forms].every((form) => FORMS[form].hasLines));
  return {
    events,
    damagedEvents,
    repeatedEvents,
    unknownTags,
    lines: texts.reduce((sum, { lines }) => sum + lines, 0),
    skippedLines: texts.reduce((sum, { lines, usedLines }) => sum + Math.max(0, lines - usedLines), 0),
    forms: [...new Set(sources.flatMap(({ forms }) => [...forms]))].sort(),
    files: texts.map(({ name, lines, forms }) => ({ name, lines, forms: [...forms].sort() })),
    unread: unreadOf(reading),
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
export function inputNotes({ forms, events, gaps }: Input, facts: FactsView, hasSilence: boolean): string[] {
  const has = (form: Form): boolean => forms.includes(form);
  const notes: [boolean, string][] = [
    [
      has("terminal") && events === 0 && hasSilence,
      "Printed output has no probes, starts or cache refreshes, so it seldom proves why a minion was silent. A capture from salt-run state.event does.",
    ],
    [
      has("job-cache"),
      "The job cache has no starts, sign-ins, refreshes, progress or second returns, so restarts and key problems look like any other silence. Its times are those of its files.",
    ],
    [
      has("json-lines") && !facts.hasOtherEvents,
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
      `Left out of the clock: ${count(facts.coverage.stamp.strayCount, "lone stamp")} more than a week from all others.`,
    ],
    [
      facts.coverage.stamp.hasStepped,
      "The stamps go back in time at some point. What follows is timed by the stamps after it.",
    ],
    [gaps.length > 0, `The capture has ${count(gaps.length, "gap")}. Time in a gap counts against no minion.`],
  ];
  return notes.flatMap(([applies, note]) => (applies ? [note] : []));
}
