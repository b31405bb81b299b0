import { expect, test } from "vitest";
import { auth, event, outcomeIn, refresh, reportOn, startup } from "../../support/bus.js";
import { apply, byName, isMute, runsThen } from "../../support/silences.js";

test.each([
  { cause: "minion-restarted", when: "it started in mid-job", events: runsThen(startup(8, "b"), false) },
  { cause: "return-lost", when: "another minion started", events: runsThen(startup(8, "a"), false) },
  { cause: "return-lost", when: "it only signed in again", events: runsThen(auth(8, "b"), false) },
  {
    cause: "return-lost",
    when: "it restarted after the job was gone",
    events: [runsThen([], false), startup(60, "b")],
  },
  {
    cause: "return-lost",
    when: "only the late twin of an earlier start came",
    events: [startup(-1, "b"), runsThen(event(6, "minion_start", { id: "b" }), false)],
  },
  {
    cause: "minion-restarted",
    when: "it asked for pillar and then restarted",
    events: [isMute(apply), refresh(0.5, "b"), startup(40, "b")],
  },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});
