import { expect, test } from "vitest";
import { createAnalyzer } from "../../../src/index.js";
import { capture, codesOf, job, reportOn } from "../../support/bus.js";

const work = job(0, "cmd.run", ["a", "b"]);

test.each([
  { codes: ["duplicate-return"], when: "one id returns twice", events: [work.ret(1, "a"), work.ret(1.1, "a")] },
  { codes: [], when: "one line stands twice", events: [work.ret(1, "a"), work.ret(1, "a")] },
  {
    codes: ["duplicate-return", "nonzero-exit"],
    when: "the second return failed",
    events: [work.ret(1, "a"), work.fail(2, "a", "no")],
  },
  {
    codes: [],
    when: "scheduled runs all come as req",
    events: [1, 2].map((at) => job(0, "test.ping", [], { jid: "req" }).ret(at, "a")),
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});

test("one return as two masters saw it is no duplicate", () => {
  const analyzer = createAnalyzer();
  analyzer.write(capture(work.ret(1, "a")), "lower.log");
  analyzer.write(capture(work.ret(1.4, "a")), "upper.log");
  expect(analyzer.end().findings).toEqual([]);
});
