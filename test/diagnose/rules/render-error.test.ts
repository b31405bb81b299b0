import { expect, test } from "vitest";
import { outcomeIn, states } from "../../support/bus.js";
import { failed, reportFor } from "../../support/returns.js";

test.each([
  { is: "succeeded", fun: "state.show_states", body: ["base", "web"] },
  { is: "render-error", fun: "state.apply", body: ["State 'x' in SLS 'app' is not formed as a list"] },
  { is: "render-error", fun: "state.sls", body: ["Rendering SLS app failed, render error: bad"], fields: failed },
  {
    is: "render-error",
    fun: "state.highstate",
    body: states({ id: "states", fun: "no.None", result: false, comment: "Unable to render top file: bad" }),
    fields: failed,
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});

test.each([
  ["{{ pillar['db']['host'] }}", [{ source: "pillar", name: "db" }]],
  ["{{ salt['grains.get']('rack').id }}", [{ source: "grains", name: "rack" }]],
  ["{{ nothing }}", []],
])("an undefined value in %s names what it reads", (source, reads) => {
  const body = [
    `Rendering SLS 'base:app' failed: Jinja variable 'x' is undefined; line 4\n\n---\n${source}    <======================\n---`,
  ];
  expect(reportFor("state.apply", body, failed).report.findings[0].error).toMatchObject({
    sls: "base:app",
    line: 4,
    source,
    reads,
  });
});
