import { expect, test } from "vitest";
import { judgeGate } from "../../src/report/gate.js";
import { parseExpectedSls } from "../../src/report/gate-expectations.js";
import { job, reportOn, states } from "../support/bus.js";
import { fixturePath, textOf } from "../support/fixtures.js";

const run = job(0, "state.apply", ["web1", "db1"]);
const common = Array.from({ length: 9 }, (_, at) => ({ id: `slow ${at}`, __sls__: "base", duration: 50 }));
const events = [
  run.publish,
  run.ret(1, "web1", states(...common, { id: "conf", __sls__: "app.config", changes: { diff: "x" } })),
  run.ret(1, "db1", states(...common, { id: "quick", __sls__: "db" })),
];

test.each([
  { sls: ["base", "web*:app", "db1:db"], state: "passed", says: "2 of 2" },
  { sls: ["app"], state: "failed", says: "on db1, no state of app" },
  { sls: ["web*:ap"], state: "failed", says: "on web1, no state of ap " },
  { sls: ["wbe*:app"], state: "failed", says: "no such minion" },
  { changes: true, state: "failed", says: "db1 did not; on db1, no state was seen to change" },
  { changes: true, only: ["web1"], state: "passed", says: "1 of 1" },
  { only: ["web1", "bd1"], state: "unfinished", says: "no minion matches bd1 (did you mean db1?)" },
])("expecting $sls, and changes $changes, is $state", ({ sls, changes, only, state, says }) => {
  const result = judgeGate(reportOn(events, { listsSls: true }), 1, { sls: sls?.map(parseExpectedSls), changes, only });
  expect(result).toMatchObject({ state, reason: expect.stringContaining(says) });
});

test("a step that was left in test mode fails the gate by its name, unless dry runs are allowed", () => {
  const report = reportOn([textOf(fixturePath("deploys/step-left-in-test-mode.log"))], { job: "20261231050427199521" });
  expect(judgeGate(report, 1)).toMatchObject({ state: "failed", reason: expect.stringContaining("the step webs ran") });
  expect(judgeGate(report, 1, { allowsDryRun: true }).state).toBe("passed");
});

test("that holds also where it is the only step that runs states", () => {
  const lines = textOf(fixturePath("deploys/step-left-in-test-mode.log")).split("\n");
  const report = reportOn(lines, { job: "20261231050427199521" });
  const jobs = report.jobs.map((each) => (each.sls === "db" ? { ...each, fun: "cmd.run", sls: null } : each));
  expect(judgeGate({ ...report, jobs }, 1).reason).toContain("the step webs ran");
});
