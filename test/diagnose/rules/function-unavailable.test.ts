import { expect, test } from "vitest";
import { outcomeIn } from "../../support/bus.js";
import { reportFor } from "../../support/returns.js";

test.each([
  {
    is: "function-unavailable",
    fun: "x.y",
    body: { "x.y": "'x' __virtual__ returned False: no library" },
    fields: { retcode: 254 },
  },
  {
    is: "function-unavailable",
    fun: ["test.ping", "x.y"],
    body: { "test.ping": true, "x.y": "'x.y' is not available." },
    fields: { retcode: { "test.ping": 0 }, success: { "test.ping": true, "x.y": false } },
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
