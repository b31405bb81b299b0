import { expect, test } from "vitest";
import { codesOf, job, outcomeIn, reportOn } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  {
    is: "state-locked",
    fun: "state.apply",
    body: ['The function "state.apply" is running as PID 7 and was started at 10:00 with jid 1'],
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});

test("a locked run cites the job that holds the lock", () => {
  const [holder, refused] = [job(0, "state.apply", ["a"]), job(5, "state.apply", ["a"])];
  const report = reportOn([
    holder.publish,
    refused.publish,
    refused.fail(6, "a", [
      `The function "state.apply" is running as PID 7 and was started at 10:00 with jid ${holder.jid}`,
    ]),
  ]);
  expect(codesOf(report)).toEqual(["state-locked"]);
  expect(report.findings[0]).toMatchObject({ error: { lockedBy: holder.jid }, evidence: [{ line: 1 }, { line: 3 }] });
});
