import { expect, test } from "vitest";
import { codesOf, job, reportOn } from "../../support/bus.js";

const work = job(0, "cmd.run", ["a", "b"]);

test.each([
  {
    codes: ["late-return"],
    when: "a return comes after Salt gave up",
    events: [work.publish, work.ret(1, "a"), work.probe(5, { b: null }), work.ret(16, "b")],
  },
  {
    codes: [],
    when: "it comes while Salt still waits",
    events: [work.publish, work.ret(1, "a"), work.probe(5, { b: null }), work.ret(14, "b")],
  },
  {
    codes: [],
    when: "a peer kept Salt waiting",
    events: [
      work.publish,
      work.probe(5, { a: true, b: null }),
      work.probe(15, { a: true, b: null }),
      work.ret(20, "b"),
      work.ret(21, "a"),
    ],
  },
  { codes: [], when: "nobody was waiting", events: [work.publish, work.ret(1, "a"), work.ret(500, "b")] },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
