import { expect, test } from "vitest";
import { outcomeIn, reportOn } from "../../support/bus.js";
import { byName, compound, ignores } from "../../support/silences.js";

test.each([
  { cause: "target-mismatch", when: "it ignores a compound of ids", events: ignores(compound("E@^[ab] and not c*")) },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
