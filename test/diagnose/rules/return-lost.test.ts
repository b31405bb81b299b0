import { expect, test } from "vitest";
import { outcomeIn, reportOn } from "../../support/bus.js";
import { answered, byGrain, byName, ignores } from "../../support/silences.js";

test.each([
  {
    cause: "return-lost",
    when: "it ignores a grain that it answered before",
    events: [answered(-30, "role:web", ["a", "b"]), ignores(byGrain)],
  },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
