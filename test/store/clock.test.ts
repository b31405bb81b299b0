import { expect, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { beacon, capture, job, outcomeIn, reportOn } from "../support/bus.js";
import { fixturePath, textOf } from "../support/fixtures.js";

const YEAR = 365 * 86_400;
const ping = job(0, "test.ping", ["w1", "w2"]);

test.each([
  ["a step of the clock", textOf(fixturePath("loose/idle-after-clock-step.log"))],
  ["a stray stamp", textOf(fixturePath("loose/idle-after-stray-stamp.log"))],
  ["a stray stamp that comes last", capture(ping.publish, ping.ret(1, "w1"), beacon(YEAR))],
])("a live job still times out after %s", (_, input) => {
  const analyzer = createAnalyzer({ endless: true });
  analyzer.write(input);
  expect(analyzer.report().findings).toEqual([]);
  analyzer.idle(20);
  expect(analyzer.report().findings).toMatchObject([{ code: "offline", minions: ["w2"] }]);
});

test.each([
  ["the clock has stepped back before it", [beacon(590), beacon(600), ping.publish, ping.ret(0.5, "w1"), beacon(1)]],
  ["a stamp in the middle of it lies ahead", [ping.publish, beacon(1800), ping.ret(0.5, "w1"), beacon(1)]],
])("a job has not waited long because %s", (_, events) => {
  expect(outcomeIn(reportOn(events), ping, "w2")).toBe("pending");
});
