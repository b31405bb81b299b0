import { expect, test } from "vitest";
import { job, outcomeIn, reportOn } from "../../support/bus.js";
import { logLine } from "../../support/logs.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  { is: "pillar-error", fun: "state.apply", body: "VALUE_TRIMMED", fields: { success: false, retcode: 5 } },
  {
    is: "pillar-error",
    fun: "state.apply",
    body: [
      "Pillar failed to render with the following messages:",
      "Rendering SLS 'p' failed. Please see master log for details.",
    ],
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});

test("the master's log gives the error that the minion is not told", () => {
  const run = job(0, "state.apply", ["a"]);
  const told = [
    "Pillar failed to render with the following messages:",
    "Rendering SLS 'users' failed. Please see master log for details.",
  ];
  const logged = logLine(1, "Rendering SLS 'users' failed, render error: Jinja variable 'uid' is undefined", {
    logger: "salt.pillar",
  });
  const { findings } = reportOn([run.publish, logged, run.fail(2, "a", told, 5)]);
  expect(
    findings
      .find(({ code }) => code === "pillar-error")
      .evidence.map(({ note }) => note)
      .join(),
  ).toContain("'uid' is undefined");
});
