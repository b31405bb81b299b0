import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "../../src/index.js";
import { judgeGate } from "../../src/report/gate.js";
import { auth, beacon, capture, codesOf, fleetOf, grainJob, job, stampAt, startup } from "../support/bus.js";
import { fixturePath, textOf } from "../support/fixtures.js";
import { fleetCaptures } from "../support/fleets.js";
import { ROUTES, reportBy, TINY } from "../support/routes.js";
import { holds } from "../support/seeded.js";

const BOUNDED = { endless: true, countsHealthy: true, thresholds: { ...TINY, jobs: 8, signsOfLife: 30 } };

/** A healthy job each minute. */
const traffic = (from, jobs) =>
  Array.from({ length: jobs }, (_, index) => {
    const ping = job(from + index * 60, "test.ping", ["a"], { tgt: "a" });
    return [ping.publish, ping.ret(from + index * 60 + 1, "a")];
  });

test("a failure that comes long after a healthy return reopens it", () => {
  const run = job(0, "cmd.run", ["a"]);
  const input = capture(run.publish, run.ret(1, "a"), traffic(10, 8), run.fail(500, "a", "disk full"));
  expect(codesOf(reportBy({ ...ROUTES.text, thresholds: TINY }, { input }))).toEqual([
    "duplicate-return",
    "nonzero-exit",
  ]);
});

test("a start or a return long after a job still corrects it", () => {
  const first = grainJob(0, "test.ping", ["a", "b", "c"], "role:web");
  const input = capture(
    first.publish,
    first.ret(1, "a"),
    first.probe(5, { b: null, c: null }),
    traffic(10, 15),
    startup(1010, "b"),
    first.ret(1011, "c"),
  );
  expect(reportBy({ ...ROUTES.text, thresholds: TINY }, { input }).findings.map(({ id }) => id)).toEqual([
    "offline:b",
    "late-return:c",
  ]);
});

test("what a healthy job showed of the master's cache outlives that job", () => {
  const [db, web] = [grainJob(0, "test.ping", ["a"], "role:db"), grainJob(6000, "test.ping", ["a", "b"], "role:web")];
  const input = capture(
    db.publish,
    db.ret(1, "a"),
    traffic(10, 90),
    web.publish,
    web.ret(6001, "a"),
    traffic(6010, 90),
  );
  const { findings, notes } = reportBy(BOUNDED, { input });
  expect(findings.map(({ id }) => id)).toEqual(["offline:b"]);
  expect(notes.join()).toContain("remain only as counts");
});

test("dropped silences lose their cause when later evidence overturns it", () => {
  const webs = Array.from({ length: 40 }, (_, index) => {
    const web = grainJob(index * 60, "test.ping", ["a", "b"], "role:web");
    return [web.publish, web.ret(index * 60 + 1, "a")];
  });
  const db = grainJob(3000, "test.ping", ["a"], "role:db");
  const input = capture(webs, db.publish, db.ret(3001, "a"));
  expect(codesOf(analyze(input))).toEqual(["offline"]);
  expect(reportBy(BOUNDED, { input }).findings.toSorted((a, b) => b.id.localeCompare(a.id))).toMatchObject([
    { id: "unknown:b", title: expect.stringContaining("no longer kept") },
    { id: "offline:b" },
  ]);
});

test("the job that a gate waits for keeps its counts past every bound", () => {
  const fleet = fleetOf(200);
  const deploy = job(0, "cmd.run", fleet);
  const returns = fleet.map((id, index) => (index === 0 ? deploy.fail(1, id, "boom") : deploy.ret(1, id)));
  const report = reportBy(
    { ...BOUNDED, job: deploy.jid },
    { input: capture(deploy.publish, returns, traffic(10, 300)) },
  );
  expect(judgeGate(report, 0.99)).toMatchObject({
    state: "passed",
    reason: "199 of 200 minions succeeded; node0000 did not",
  });
});

test("past its bounds an endless input loses no outcome, and a verdict only gets weaker", () => {
  holds(
    fc.property(fleetCaptures, (input) => {
      const [whole, bounded] = [analyze(input), reportBy({ ...BOUNDED, countsHealthy: false }, { input })];
      expect(bounded.summary).toMatchObject({ jobs: whole.summary.jobs });
      expect(bounded.summary.outcomes).toMatchObject({
        succeeded: whole.summary.outcomes.succeeded,
        failed: whole.summary.outcomes.failed,
      });
      const found = new Set(whole.findings.flatMap(({ code, minions }) => minions.map((id) => `${code} ${id}`)));
      const others = bounded.findings
        .filter(({ severity }) => severity !== "info")
        .flatMap(({ code, minions }) => minions.map((id) => `${code} ${id}`));
      expect(others.filter((each) => !found.has(each) && !each.startsWith("unknown "))).toEqual([]);
    }),
    100,
  );
});

test("an endless input keeps a bounded number of jobs, and loses no count and no finding", () => {
  const analyzer = createAnalyzer({ endless: true, onlyProblems: true });
  const early = job(-10, "cmd.run", ["a"]);
  analyzer.write(capture(early.publish, early.fail(-9, "a", "long ago")));
  const JOBS = 36_000;
  for (let index = 0; index < JOBS; index++) {
    const ping = job(index * 10, "test.ping", ["a", "dead"]);
    analyzer.write(capture(ping.publish, ping.ret(index * 10 + 1, "a")));
  }
  analyzer.write(capture(beacon(JOBS * 10, "a")));
  const { jobs, summary, findings, minions, notes } = analyzer.end();
  expect(jobs.length).toBeLessThan(20_000);
  expect(summary).toMatchObject({ jobs: JOBS + 1, outcomes: { succeeded: JOBS, silent: JOBS, failed: 1 } });
  expect(findings.map(({ code, count }) => [code, count])).toEqual([
    ["offline", JOBS],
    ["nonzero-exit", 1],
  ]);
  expect(minions.map(({ counts }) => counts.succeeded + counts.silent)).toEqual([JOBS, JOBS]);
  expect(notes.join()).toContain("remain only as counts");
});

test.each([0, 3000])("a key refused at %d s is not told twice once the job that named its host is old", (at) => {
  const ping = job(10, "test.ping", ["a"], { tgt: ["a", "new"], type: "list", missing: ["new"] });
  const refusal = auth(at, "new", "pend");
  const input = capture(at ? [] : refusal, ping.publish, ping.ret(11, "a"), traffic(20, 40), at ? refusal : []);
  expect(codesOf(reportBy(BOUNDED, { input }))).toEqual(["unknown-minion"]);
  expect(codesOf(analyze(input))).toEqual(["unknown-minion"]);
});

test.each([
  ["loose/schedule-stops.log", "schedule-stopped"],
  ["incidents/slow-pillar.log", "master-fault"],
])("the finding of %s outlives the jobs that showed it", (name, code) => {
  const text = textOf(fixturePath(name));
  const after = (Date.parse(analyze(text).input.to) - Date.parse(`${stampAt(0)}Z`)) / 1000;
  const input = text + capture(traffic(Math.ceil(after) + 10, 150));
  const { findings, notes } = reportBy(
    { ...BOUNDED, thresholds: { firstSweep: 50, rarestSweep: 50, jobs: 60 } },
    { input },
  );
  expect(notes.join()).toContain("remain only as counts");
  expect(codesOf({ findings })).toContain(code);
  expect(codesOf({ findings })).toEqual(codesOf(analyze(input)));
});
