import { expect, test } from "vitest";
import { outcomeIn, states } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  { is: "succeeded", fun: "file.file_exists", body: false },
  { is: "succeeded", fun: "service.status", body: false, fields: failed },
  { is: "nonzero-exit", fun: "service.start", body: false, fields: failed },
  { is: "nonzero-exit", fun: "cmd.run", body: "ERROR: from the shell", fields: { success: false, retcode: 5 } },
  { is: "nonzero-exit", fun: "cmd.run_all", body: { retcode: 2, stderr: "no", stdout: "" }, fields: { retcode: 2 } },
  { is: "nonzero-exit", fun: "state.apply", body: states({ id: "x" }), fields: failed },
  {
    is: "nonzero-exit",
    fun: ["test.ping", "cmd.run"],
    body: [true, "no"],
    fields: { retcode: [0, 3], success: [true, false] },
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});
