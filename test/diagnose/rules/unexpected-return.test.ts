import { expect, test } from "vitest";
import { codesOf, grainJob, reportOn } from "../../support/bus.js";

const byGrain = grainJob(0, "test.ping", ["a"], "role:web");

test.each([
  {
    codes: ["unexpected-return"],
    when: "a minion that was not listed returns",
    events: [byGrain.publish, byGrain.ret(1, "a"), byGrain.ret(1, "b")],
  },
  {
    codes: [],
    when: "the list was elided",
    events: [byGrain.publish.replace('["a"]', '["a", ...]'), byGrain.ret(1, "a"), byGrain.ret(1, "b")],
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
