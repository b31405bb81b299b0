import { expect, test } from "vitest";
import { outcomeIn } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  {
    is: "conflicting-ids",
    fun: "state.apply",
    body: [
      "Detected conflicting IDs, SLS IDs need to be globally unique.\n    The conflicting ID is 'x' and is found in SLS 'base:a' and SLS 'base:b'",
    ],
    fields: failed,
  },
  {
    is: "render-error",
    fun: "state.apply",
    body: ["Rendering SLS 'base:a' failed: while constructing a mapping\nfound conflicting ID 'x'"],
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
