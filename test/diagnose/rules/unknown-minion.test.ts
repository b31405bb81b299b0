import { expect, test } from "vitest";
import { codesOf, event, job, reportOn } from "../../support/bus.js";

test.each([
  {
    codes: ["unknown-minion"],
    when: "a list names a stranger",
    events: [job(0, "cmd.run", ["a"], { tgt: ["a", "typo"], type: "list", missing: ["typo"] }).publish],
  },
  {
    codes: ["unknown-minion"],
    when: "an old master just leaves it off",
    events: [event(0, "salt/job/1/new", { fun: "cmd.run", tgt: ["a", "typo"], tgt_type: "list", minions: ["a"] })],
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
