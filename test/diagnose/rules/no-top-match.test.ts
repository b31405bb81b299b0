import { expect, test } from "vitest";
import { outcomeIn, states } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  {
    is: "no-top-match",
    fun: "state.highstate",
    body: states({
      id: "states",
      fun: "no.None",
      result: false,
      comment: "No Top file or master_tops data matches found.",
    }),
    fields: failed,
  },
  {
    is: "state-failed",
    fun: "state.highstate",
    body: states({ id: "states", result: false, comment: "No Top file" }),
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
