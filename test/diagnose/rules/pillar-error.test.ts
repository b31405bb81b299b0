import { expect, test } from "vitest";
import { outcomeIn } from "../../support/bus.js";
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
