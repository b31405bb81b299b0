import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, event, job, reportOn } from "../support/bus.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const orchestration = textOf(samplePath("orchestration.log")).trimEnd().split("\n");
const stepsOf = (lines) =>
  analyze(lines.join("\n"))
    .jobs.find(({ kind }) => kind === "runner")
    .steps.map(({ id, status, job }) => [id, status, job]);
const wave = (at, minions, jid?) => job(at, "cmd.run", minions, { tgt: minions, type: "list", jid });
const ping = job(0, "test.ping", ["a", "b", "c"]);
const pinged = [ping.publish, ping.ret(0.2, "a"), ping.ret(0.3, "b")];

test("an orchestration has its steps, their jobs, the step that broke it and those that never ran", () => {
  expect(stepsOf(orchestration)).toEqual([
    ["drain", "succeeded", "20261225113415444237"],
    ["deploy", "failed", "20261225113415747350"],
    ["enable", "skipped", null],
  ]);
});

test("until it returns, its steps are linked to their jobs by target", () => {
  expect(stepsOf(orchestration.slice(0, -1)).map(([, , key]) => key)).toEqual([
    "20261225113415444237",
    "20261225113415747350",
  ]);
});

test("its return alone gives the minions of its steps", () => {
  const { jobs } = analyze(orchestration.at(-1));
  expect(jobs.find(({ jid }) => jid === "20261225113415747350").minions).toMatchObject([
    { cause: "state-failed" },
    { id: "web2", status: "silent" },
  ]);
});

test("a batch is one run, and says who missed its opening ping", () => {
  const [first, second] = [wave(15.2, ["a"]), wave(16, ["b"])];
  const { batches, findings } = reportOn([
    pinged,
    ping.probe(5, { c: null }),
    first.publish,
    first.ret(15.5, "a"),
    second.publish,
  ]);
  expect(batches).toMatchObject([
    { fun: "cmd.run", ping: ping.jid, waves: [{ job: first.jid }, { job: second.jid }], missed: ["c"] },
  ]);
  expect(findings).toMatchObject([{ minions: ["c"], why: expect.stringContaining("cmd.run was never sent") }]);
});

test("a ping and a list job typed after it are no batch", () => {
  expect(reportOn([pinged, ping.ret(0.4, "c"), wave(9, ["a"]).publish]).batches).toEqual([]);
});

test("waves that share a jid each have their own clock, and the run is open until its last event", () => {
  const [first, second] = [wave(0, ["a"], "batch"), wave(100, ["b"], "batch")];
  const events = [event(0, "salt/batch/batch/new", { fun: "cmd.run" }), first.publish, first.ret(1, "a")];
  expect(reportOn(events).jobs).toMatchObject([{ settled: false }]);
  const { jobs, batches } = reportOn([
    events,
    second.publish,
    second.ret(102, "b"),
    event(103, "salt/batch/batch/complete"),
  ]);
  expect(jobs).toMatchObject([{ settled: true, minions: [{ seconds: 1 }, { seconds: 2 }] }]);
  expect(batches[0].waves).toHaveLength(2);
});

test("a scheduled run's progress joins its return, and leaves no job running", () => {
  const { jobs } = analyze(textOf(fixturePath("failures/scheduled-failure.log")));
  expect(jobs.filter(({ settled }) => !settled)).toEqual([]);
  expect(jobs.find(({ origin }) => origin === "schedule").minions).toMatchObject([
    { status: "failed", progress: { done: 4 } },
  ]);
});

test("a runner and a wheel have outcomes of their own, and the listener is no job", () => {
  const report = reportOn([
    event(0, "salt/run/1/new", { fun: "runner.state.event" }),
    event(1, "salt/wheel/2/ret", { fun: "wheel.key.list_all", return: {}, success: true }),
    event(2, "salt/run/3/ret", {
      fun: "runner.jobs.x",
      return: "Exception occurred in runner jobs.x: boom",
      success: false,
    }),
  ]);
  expect(report.jobs.map(({ kind, status }) => [kind, status])).toEqual([
    ["wheel", "succeeded"],
    ["runner", "failed"],
  ]);
  expect(report.findings).toMatchObject([{ code: "exception", minions: [] }]);
});

test("a return from salt-ssh is a job by itself", () => {
  const report = reportOn([
    event(0, "salt/job/1/ret/roster-host", { id: "roster-host", fun: "test.ping", return: true }),
    beacon(900),
  ]);
  expect(report.jobs).toMatchObject([{ fun: "test.ping", status: "succeeded", settled: true }]);
});

test("an unknown tag is counted, and is no error", () => {
  expect(reportOn([event(0, "acme/some thing/new", { a: 1 })]).input).toMatchObject({
    events: 1,
    unknownTags: 1,
    problems: [],
  });
});
