import { expect, test } from "vitest";
import { outcomeIn, refresh, reportOn } from "../../support/bus.js";
import { byGrain, byName, ignores } from "../../support/silences.js";

test.each([
  { cause: "stale-cache", when: "it ignores the grain after a refresh", events: [refresh(-9, "b"), ignores(byGrain)] },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
