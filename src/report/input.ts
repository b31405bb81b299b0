import type { RuleContext } from "../diagnose/context.js";
import { count } from "../diagnose/phrases.js";
import { FORMS, type Form } from "../input/forms.js";
import type { Reading } from "../input/reading.js";
import type { FactsView } from "../store/facts.js";
import { timeAt } from "./sightings.js";
import type { Input } from "./types.js";

export function inputOf(reading: Reading, { facts, version }: RuleContext, unknownTags: number): Input {
  const { sources, events, damagedEvents, repeatedEvents, problems, problemCount } = reading;
  const stretches = facts.coverage.stamp.all.length > 0 ? facts.coverage.stamp.all : facts.coverage.log.all;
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
    problems: [...problems],
    problemCount,
    from: timeAt(stretches[0]?.from),
    to: timeAt(stretches.at(-1)?.to),
    gaps: stretches
      .slice(1)
      .map(({ from }, index) => ({ from: timeAt(stretches[index]?.to) ?? "", to: timeAt(from) ?? "" })),
    saltVersion: version ?? null,
  };
}

/** What the forms that were read cannot show. */
export function inputNotes({ forms, events, gaps }: Input, facts: FactsView): string[] {
  const has = (form: Form): boolean => forms.includes(form);
  const notes: [boolean, string][] = [
    [
      has("terminal") && events === 0,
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
      has("master-log") && events === 0,
      "This log has no events. It shows who returned, but not how it went, and only at debug level who was expected.",
    ],
    [
      has("master-records") || facts.minions.some((minion) => minion.cacheRecord),
      "The master's records show the present, not the time of the jobs.",
    ],
    [gaps.length > 0, `The capture has ${count(gaps.length, "gap")}. Time in a gap counts against no minion.`],
  ];
  return notes.flatMap(([applies, note]) => (applies ? [note] : []));
}
