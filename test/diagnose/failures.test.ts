import { expect, test } from "vitest";
import { job, reportOn, states } from "../support/bus.js";
import { broken, failed, reportFor } from "../support/returns.js";

test("a trimmed return says how to get the rest", () => {
  const { run, report } = reportFor("cmd.run", "VALUE_TRIMMED", failed);
  expect(report.findings[0].check[0].command).toBe(`salt-run jobs.lookup_jid ${run.jid}`);
  expect(reportFor("cmd.run", "VALUE_TRIMMED").report.jobs[0].notes[0]).toContain("jobs.lookup_jid");
});

test.each([
  [1, "web1: cannot lock /run/a/812.pid (pid 812) at 10:01:02", "web2: cannot lock /run/b/77.pid (pid 77) at 11:00:59"],
  [1, "could not reach db7.example.com (10.0.0.7) after 30s", "could not reach db9.example.com (10.0.0.9) after 31s"],
  [2, "the server said 404", "the server said 500"],
  [2, "permission denied", "no space left on device"],
])("%i findings for '%s' and '%s'", (count, first, second) => {
  const run = job(0, "cmd.run", ["web1", "web2"]);
  expect(reportOn([run.publish, run.fail(1, "web1", first), run.fail(2, "web2", second)]).findings).toHaveLength(count);
});

test("a later run of the same SLS that worked counts as recovery, and one of another does not", () => {
  const apply = (at, sls) => job(at, "state.apply", ["a"], { arg: [sls] });
  const recovery = (sls) => {
    const later = apply(10, sls);
    const worked = later.ret(11, "a", states({ id: "x", __sls__: sls }));
    return reportOn([apply(0, "app").fail(1, "a", broken, 2), later.publish, worked]).findings[0].recovered;
  };
  expect([recovery("app"), recovery("other")]).toEqual([true, false]);
});

test.each([
  "cannot reach mysql://app:hunter2@db/app",
  "curl -u admin:hunter2 failed",
  "mysql -uroot -phunter2 failed",
  'bad config {"api_key": "hunter2"}',
  "DB_PASSWORD=hunter2 was refused",
  "tool --token hunter2 failed",
  "the kwarg hunter2 was refused",
])("the error '%s' is shown without its secret, unless data is asked for", (message) => {
  const run = job(0, "cmd.run", ["a"], { arg: [{ password: message.includes("kwarg") ? "hunter2" : "" }] });
  const events = [run.publish, run.fail(1, "a", message)];
  expect(JSON.stringify(reportOn(events))).not.toContain("hunter2");
  expect(reportOn(events, { showData: true }).findings[0].title).toContain("hunter2");
});
