import { expect, test } from "vitest";
import { job, reportOn, states } from "../../support/bus.js";

function run(at, names, arg = [], result = true) {
  const own = job(at, "state.apply", ["a"], { arg });
  return [own.publish, own.ret(at + 1, "a", states(...names.map((id) => ({ id, __sls__: id, result }))))];
}
const whole = run(0, ["base", "app", "db"]);

test.each([
  { when: "it is gone", events: [whole, run(10, ["base", "db"]), run(20, ["base", "db"])], lines: [2, 4] },
  { when: "the runs come in another order", events: [run(10, ["base", "db"]), whole], lines: [2, 4] },
  { when: "it is back", events: [whole, run(10, ["base"]), run(20, ["db", "base", "app"])], lines: [] },
  { when: "the highstate grew", events: [run(-10, ["base"]), whole], lines: [] },
  { when: "one SLS is applied", events: [whole, run(10, ["base"], ["base"])], lines: [] },
  { when: "it is excluded", events: [whole, run(10, ["base"], [{ exclude: "app" }])], lines: [] },
  { when: "the saltenv differs", events: [whole, run(10, ["base"], [{ saltenv: "dev" }])], lines: [] },
  { when: "the run failed", events: [whole, run(10, ["base"], [], false)], lines: [] },
])("cites lines $lines when $when, however the input is read", ({ events, lines }) => {
  for (const options of [{}, { onlyProblems: true }, { showData: true }]) {
    const found = reportOn(events, options).findings.filter(({ code }) => code === "sls-vanished");
    expect(found.flatMap(({ evidence }) => evidence.map(({ line }) => line))).toEqual(lines);
  }
});
