import { expect, test } from "vitest";
import { codesOf, job, outcomeIn, reportOn, states } from "../support/bus.js";

const failed = { success: false, retcode: 1 };
const broken = states({ id: "x", result: false, comment: "no" });

function reportFor(fun, body, fields = {}) {
  const run = job(0, fun, ["a"]);
  return { run, report: reportOn([run.publish, run.ret(1, "a", body, fields)]) };
}

test.each([
  { is: "succeeded", fun: "file.file_exists", body: false },
  { is: "succeeded", fun: "service.status", body: false, fields: failed },
  { is: "nonzero-exit", fun: "service.start", body: false, fields: failed },
  { is: "succeeded", fun: "cmd.run", body: "ERROR: only a word in the output" },
  { is: "nonzero-exit", fun: "cmd.run", body: "ERROR: from the shell", fields: { success: false, retcode: 5 } },
  {
    is: "exception",
    fun: "cmd.run",
    body: "ERROR: Specified cwd does not exist",
    fields: { ...failed, out: "nested" },
  },
  { is: "exception", fun: "pkg.install", body: "Passed invalid arguments to pkg.install: x", fields: failed },
  { is: "nonzero-exit", fun: "cmd.run_all", body: { retcode: 2, stderr: "no", stdout: "" }, fields: { retcode: 2 } },
  {
    is: "function-unavailable",
    fun: "x.y",
    body: { "x.y": "'x' __virtual__ returned False: no library" },
    fields: { retcode: 254 },
  },
  { is: "succeeded", fun: "state.apply", body: states({ id: "x", result: null }) },
  { is: "succeeded", fun: "state.show_states", body: ["base", "web"] },
  { is: "state-failed", fun: "state.apply", body: broken },
  { is: "nonzero-exit", fun: "state.apply", body: states({ id: "x" }), fields: failed },
  { is: "state-failed", fun: "state.apply", body: "VALUE_TRIMMED", fields: { success: false, retcode: 2 } },
  { is: "pillar-error", fun: "state.apply", body: "VALUE_TRIMMED", fields: { success: false, retcode: 5 } },
  { is: "render-error", fun: "state.apply", body: ["State 'x' in SLS 'app' is not formed as a list"] },
  { is: "render-error", fun: "state.sls", body: ["Rendering SLS app failed, render error: bad"], fields: failed },
  {
    is: "render-error",
    fun: "state.highstate",
    body: states({ id: "states", fun: "no.None", result: false, comment: "Unable to render top file: bad" }),
    fields: failed,
  },
  {
    is: "sls-not-found",
    fun: "state.highstate",
    body: ["Specified SLS app in saltenv base is not available on the salt master"],
    fields: failed,
  },
  {
    is: "pillar-error",
    fun: "state.apply",
    body: [
      "Pillar failed to render with the following messages:",
      "Rendering SLS 'p' failed. Please see master log for details.",
    ],
    fields: failed,
  },
  {
    is: "nonzero-exit",
    fun: ["test.ping", "cmd.run"],
    body: [true, "no"],
    fields: { retcode: [0, 3], success: [true, false] },
  },
  {
    is: "function-unavailable",
    fun: ["test.ping", "x.y"],
    body: { "test.ping": true, "x.y": "'x.y' is not available." },
    fields: { retcode: { "test.ping": 0 }, success: { "test.ping": true, "x.y": false } },
  },
])("$fun returning $body is $is", ({ is, fun, body, fields }) => {
  const { run, report } = reportFor(fun, body, fields);
  expect(outcomeIn(report, run, "a")).toBe(is);
});

test("each root failure has its real error, and its followers are counted under it", () => {
  const follower = (id, of) => ({ id, result: false, comment: `One or more requisite failed: app.${of}` });
  const body = states(
    {
      id: "migrate",
      result: false,
      comment: 'Command "x" run',
      changes: { retcode: 2, stderr: "connecting\nerror: table is locked\nbye" },
    },
    { id: "conf.d", fun: "file.managed", result: false, comment: "Parent directory not present" },
    follower("reload", "conf.d"),
    follower("announce", "reload"),
  );
  const errors = reportFor("state.apply", body, failed).report.findings.map(({ error }) => [
    error.stateId,
    error.message,
    error.followers,
  ]);
  expect(errors.sort()).toEqual([
    ["conf.d", "Parent directory not present", 2],
    ["migrate", "error: table is locked", 0],
  ]);
});

test("retcode 0 around a failed state is put down to onfail, except in a scheduled run", () => {
  expect(reportFor("state.apply", broken).report.findings[0].why).toContain("onfail");
  expect(reportFor("state.apply", broken, { schedule: "nightly" }).report.findings[0].why).toContain(
    "only means that nothing threw",
  );
});

test("a trimmed return says how to get the rest", () => {
  const { run, report } = reportFor("cmd.run", "VALUE_TRIMMED", failed);
  expect(report.findings[0].check[0].command).toBe(`salt-run jobs.lookup_jid ${run.jid}`);
  expect(reportFor("cmd.run", "VALUE_TRIMMED").report.jobs[0].notes[0]).toContain("jobs.lookup_jid");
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
  const recovery = (later) =>
    reportOn([apply(0, "app").fail(1, "a", broken, 2), later.publish, later.ret(11, "a", states({ id: "x" }))])
      .findings[0].recovered;
  expect([recovery(apply(10, "app")), recovery(apply(10, "other"))]).toEqual([true, false]);
});

test("a locked run cites the job that holds the lock", () => {
  const [holder, refused] = [job(0, "state.apply", ["a"]), job(5, "state.apply", ["a"])];
  const report = reportOn([
    holder.publish,
    refused.publish,
    refused.fail(6, "a", [
      `The function "state.apply" is running as PID 7 and was started at 10:00 with jid ${holder.jid}`,
    ]),
  ]);
  expect(codesOf(report)).toEqual(["state-locked"]);
  expect(report.findings[0]).toMatchObject({ error: { lockedBy: holder.jid }, evidence: [{ line: 1 }, { line: 3 }] });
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
