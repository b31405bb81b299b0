import { expect, test } from "vitest";
import { outcomeIn, states } from "../../support/bus.js";
import { broken, failed, reportFor } from "../../support/returns.js";

test.each([
  { is: "succeeded", fun: "state.apply", body: states({ id: "x", result: null }) },
  { is: "state-failed", fun: "state.apply", body: broken },
  { is: "state-failed", fun: "state.apply", body: "VALUE_TRIMMED", fields: { success: false, retcode: 2 } },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});

test("each root failure has its real error, and its followers are counted under it", () => {
  const follower = (id, of) => ({ id, result: false, comment: `One or more requisite failed: app.${of}` });
  const body = states(
    {
      id: "migrate",
      result: false,
      comment: 'Command "x" run',
      changes: { retcode: 2, stderr: "connecting\nerror: table is locked\nbye" },
    },
    { id: "conf.d", fun: "file.managed", result: false, comment: "Parent directory not present" },
    follower("reload", "conf.d"),
    follower("announce", "reload"),
  );
  const errors = reportFor("state.apply", body, failed).report.findings.map(({ error }) => [
    error.stateId,
    error.message,
    error.followers,
  ]);
  expect(errors.sort()).toEqual([
    ["conf.d", "Parent directory not present", 2],
    ["migrate", "error: table is locked", 0],
  ]);
});

test("retcode 0 around a failed state is put down to onfail, except in a scheduled run", () => {
  expect(reportFor("state.apply", broken).report.findings[0].why).toContain("onfail");
  expect(reportFor("state.apply", broken, { schedule: "nightly" }).report.findings[0].why).toContain(
    "only means that no exception was raised",
  );
});
