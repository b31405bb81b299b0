import { expect, test } from "vitest";
import { outcomeIn } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  {
    is: "sls-not-found",
    fun: "state.highstate",
    body: ["Specified SLS app in saltenv base is not available on the salt master"],
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
