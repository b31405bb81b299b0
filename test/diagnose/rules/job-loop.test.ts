import { expect, test } from "vitest";
import { codesOf, job, reportOn } from "../../support/bus.js";

const repeated = (pace, takes, fun = "state.apply", argOf = (_) => "announce") =>
  Array.from({ length: 12 }, (_, index) => {
    const run = job(index * pace, fun, ["a"], { arg: [argOf(index)] });
    return [run.publish, run.ret(index * pace + takes, "a")];
  });

test.each([0.5, 20])("a job of %d s that goes out again as it ends is a loop", (takes) => {
  expect(reportOn(repeated(takes + 0.1, takes)).findings).toMatchObject([{ code: "job-loop", count: 12 }]);
});

test("a timer, a monitor's ping and a script of different jobs are none", () => {
  const others = [
    repeated(5, 0.5),
    repeated(0.6, 0.5, "test.ping"),
    repeated(0.6, 0.5, "state.apply", (index) => `part${index}`),
  ];
  expect(others.flatMap((events) => codesOf(reportOn(events)))).toEqual([]);
});
