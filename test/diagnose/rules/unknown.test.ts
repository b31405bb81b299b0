import { expect, test } from "vitest";
import { beacon, outcomeIn, reportOn } from "../../support/bus.js";
import { byName, isMute } from "../../support/silences.js";

test.each([
  { cause: "unknown", when: "it sends beacons and answers nothing", events: [isMute(byName), beacon(9, "b")] },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
