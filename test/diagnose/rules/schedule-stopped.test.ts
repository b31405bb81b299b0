import { expect, test } from "vitest";
import { beacon, codesOf, job, reportOn } from "../../support/bus.js";

const runsAt = (...times) =>
  times.map((at) => job(at, "state.apply", ["a"]).ret(at, "a", true, { schedule: "highstate", tgt: "a" }));

test("a schedule that has missed three runs has stopped, and a minion that is up is not called down", () => {
  expect(reportOn([runsAt(0, 310, 600), beacon(1500, "a"), beacon(1600)]).findings).toMatchObject([
    { code: "schedule-stopped", minions: ["a"], why: expect.stringContaining("It is up") },
  ]);
});

test("one late run, two runs in all, or the end of the capture show nothing", () => {
  const others = [[runsAt(0, 300, 600), beacon(1200)], [runsAt(0, 300), beacon(3000)], runsAt(0, 300, 600)];
  expect(others.flatMap((events) => codesOf(reportOn(events)))).toEqual([]);
});
