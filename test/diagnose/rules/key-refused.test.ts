import { expect, test } from "vitest";
import { auth, codesOf, reportOn } from "../../support/bus.js";

test.each([
  { codes: ["key-refused"], when: "a new host waits for its key", events: [auth(0, "new", "pend")] },
  { codes: [], when: "it has been let in since", events: [auth(0, "new", "pend"), auth(9, "new")] },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
