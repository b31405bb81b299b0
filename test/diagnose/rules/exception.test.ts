import { expect, test } from "vitest";
import { outcomeIn } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  { is: "succeeded", fun: "cmd.run", body: "ERROR: only a word in the output" },
  {
    is: "exception",
    fun: "cmd.run",
    body: "ERROR: Specified cwd does not exist",
    fields: { ...failed, out: "nested" },
  },
  { is: "exception", fun: "pkg.install", body: "Passed invalid arguments to pkg.install: x", fields: failed },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
