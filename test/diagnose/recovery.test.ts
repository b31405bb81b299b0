import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { capture, job, states } from "../support/bus.js";
import { fixturePath, textOf } from "../support/fixtures.js";
import { ROUTES, reportBy } from "../support/routes.js";

const conf = { id: "conf" };
const base = { id: "motd", __sls__: "base" };
const failing = (state) => ({ ...state, result: false, comment: "no" });

function run(at, fun, arg, results, fields = {}) {
  const own = job(at, fun, ["a"], { arg });
  const retcode = results.some(({ result }) => result === false) ? 2 : 0;
  const ret = own.ret(at + 1, "a", states(...results), { retcode, ...fields });
  return "schedule" in fields ? [ret] : [own.publish, ret];
}

test.each([
  ["a highstate", true, run(100, "state.apply", [], [base, conf])],
  ["a scheduled highstate", true, run(100, "state.apply", [], [base, conf], { schedule: "hs" })],
  ["a highstate in which another SLS fails", true, run(100, "state.apply", [], [failing(base), { id: "x" }, conf])],
  ["state.sls_id for that state", true, run(100, "state.sls_id", ["conf", "app"], [conf])],
  ["state.sls_id for another state", false, run(100, "state.sls_id", ["dir", "app"], [{ id: "dir" }])],
  ["a highstate without its SLS", false, run(100, "state.apply", [], [base])],
  ["a highstate that its SLS cut short", false, run(100, "state.apply", [], [base, failing({ id: "dir" })])],
  ["a highstate that excludes it", false, run(100, "state.apply", ["exclude=conf"], [base, { id: "dir" }])],
  ["a dry run", false, run(100, "state.apply", ["test=True"], [base, conf])],
  ["another saltenv", false, run(100, "state.apply", ["saltenv=dev"], [base, conf])],
])("after %s, a failed state has recovered: %s", (_, recovered, later) => {
  const text = capture(run(0, "state.apply", ["app"], [failing(conf)]), later);
  for (const route of Object.values(ROUTES))
    expect(reportBy(route, { bus: text }).findings.find(({ error }) => error?.stateId === "conf").recovered).toBe(
      recovered,
    );
});

test("on a real fleet, later runs close a failed dry run of one state and a run that the lock refused", () => {
  const text = textOf(fixturePath("loose/fixed-by-a-highstate.log"));
  expect(analyze(text, { open: true, minions: ["web2"] })).toMatchObject({ findings: [], summary: { recovered: 2 } });
});

test("an SLS that only includes others is known by what a run of it held", () => {
  const included = { id: "conf", __sls__: "app.config" };
  const refused = job(50, "state.apply", ["a"], { arg: ["app"] });
  const lock =
    'The function "state.apply" is running as PID 7 and was started at 2025, May 06 10:00:49.000000 with jid 1';
  const events = [refused.publish, refused.fail(51, "a", [lock]), run(100, "state.apply", [], [base, included])];
  const recoveryIn = (...all) => analyze(capture(all)).findings.map(({ recovered }) => recovered);
  expect(recoveryIn(run(0, "state.apply", ["app"], [included]), events)).toEqual([true]);
  expect(recoveryIn(events)).toEqual([false]);
});
