import { expect, test } from "vitest";
import { auth, beacon, event, outcomeIn, reportOn, startup } from "../../support/bus.js";
import { byGrain, byName, isMute } from "../../support/silences.js";

test.each([
  { cause: "key-not-accepted", when: "its key was denied", events: [auth(-5, "b", "denied"), isMute(byGrain)] },
  {
    cause: "key-not-accepted",
    when: "its key was rejected earlier",
    events: [event(-5, "salt/auth", { result: false, id: "b", pub: "KEY" }), isMute(byName)],
  },
  {
    cause: "key-not-accepted",
    when: "its key was denied, and mended later",
    events: [auth(-5, "b", "denied"), isMute(byName), startup(600, "b")],
  },
  {
    cause: "offline",
    when: "it was heard of after an impostor was denied",
    events: [auth(-5, "b", "denied"), beacon(-2, "b"), isMute(byName)],
  },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
