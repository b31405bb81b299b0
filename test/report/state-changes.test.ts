import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { capture, event, fleetOf, job, reportOn, states } from "../support/bus.js";
import { ALL_FOLDERS, cases } from "../support/fixtures.js";
import { ROUTES, reportBy, TINY } from "../support/routes.js";

const CHANGES = { include: ["changes"] };
const DRY = [{ __kwarg__: true, test: true }];
const tick = { id: "tick", changes: { pid: 1 } };
const sshd = { id: "sshd", fun: "file.managed" };
const edited = { ...sshd, changes: { diff: "-Port 2222\n+Port 22\n" } };
const pending = { ...edited, result: null };
const broken = { id: "other", result: false, comment: "no" };

/** One job, with each minion's states. */
function run(at, byMinion, arg = [], fun = "state.apply") {
  const own = job(at, fun, Object.keys(byMinion), { arg });
  return [own.publish, ...Object.entries(byMinion).map(([id, results]) => own.ret(at + 1, id, states(...results)))];
}

const gistOf = ({ changes }) =>
  changes.states.map(({ kind, id, minions }) => `${kind} ${id} ${minions.map((m) => `${m.id} ${m.count}/${m.runs}`)}`);
const gistOn = (events, options = {}) => gistOf(reportOn(events, { ...CHANGES, ...options }));

const night = [
  run(0, { a: [tick, sshd], b: [tick, sshd] }),
  run(100, { a: [tick, edited], b: [tick, sshd] }, [], "state.highstate"),
  run(200, { a: [tick, sshd], b: [tick, sshd], c: [tick, sshd] }),
  run(300, { a: [{ id: "deploy" }] }, ["app"]),
  run(400, { a: [sshd], b: [pending] }, DRY),
];

test("a rare change comes first, out of the real runs of its own call, and what always changes comes last", () => {
  expect(gistOn(night)).toEqual(["occasional sshd a 1/3", "drift sshd b 1/1", "every-run tick a 3/3,b 3/3,c 1/1"]);
});

test("a state that always changes on one minion does not hide a rare change on another", () => {
  const events = [0, 100, 200].map((at) => run(at, { a: [edited], b: [at === 100 ? edited : sshd] }));
  expect(gistOn(events)).toEqual(["occasional sshd b 1/3", "every-run sshd a 3/3"]);
});

test("a run that failed before it reached a state does not make that state occasional", () => {
  const events = [run(0, { a: [tick] }), run(100, { a: [broken] }), run(200, { a: [tick] })];
  expect(gistOn(events)).toEqual(["every-run tick a 2/3"]);
});

test("filters narrow the counts, and every run still decides the kind", () => {
  expect(gistOn(night, { job: "100140" })).toEqual(["occasional sshd a 1/1", "every-run tick a 1/1,b 1/1"]);
  expect(gistOn(night, { minions: ["b"], since: { secondsBeforeEnd: 250 } })).toEqual([
    "drift sshd b 1/1",
    "every-run tick b 1/1",
  ]);
  expect(gistOn(night, { statuses: ["failed"] })).toEqual([]);
});

test.each([
  ["a real run applies it", run(100, { a: [edited] }), 0],
  ["a later dry run no longer finds it", run(100, { a: [sshd] }, DRY), 0],
  ["a run of its SLS has no need to", run(100, { a: [sshd] }, ["app"]), 0],
  ["another SLS runs", run(100, { a: [tick] }, ["db"]), 1],
  ["another environment runs", run(100, { a: [sshd] }, ["saltenv=dev"]), 1],
  ["the real run fails before it", run(100, { a: [broken] }), 1],
  ["the real run is only mocked", run(100, { a: [sshd] }, ["mock=True"]), 1],
])("drift, when %s", (_, later, drift) => {
  const report = reportOn([run(0, { a: [pending] }, DRY), later], CHANGES);
  expect(report.minions[0].drift).toBe(drift);
  expect(gistOf(report)).toContainEqual(expect.stringMatching(drift ? /^drift sshd/ : /^past-drift sshd/));
});

test("the last highstate is neither a dry run, however it was asked for, nor a run of one SLS", () => {
  const { minions } = reportOn([night, run(500, { a: [pending] })], CHANGES);
  expect(minions[0].highstate).toMatchObject({ time: "2025-05-06T10:03:21.000000Z", status: "succeeded", changed: 1 });
});

test("a highstate that did not compile is the last one, and no chance to change", () => {
  const last = job(500, "state.apply", ["a"]);
  const report = reportOn([night, last.publish, last.fail(501, "a", ["Rendering SLS 'base:x' failed"])], CHANGES);
  expect(report.minions[0].highstate).toMatchObject({ status: "failed", changed: null });
  expect(gistOf(report)[0]).toBe("occasional sshd a 1/3");
});

test("a trimmed return is counted as unseen", () => {
  const own = job(0, "state.apply", ["a"]);
  expect(reportOn([own.publish, own.ret(1, "a", "VALUE_TRIMMED")], CHANGES).changes).toMatchObject({
    runs: 1,
    unseenRuns: 1,
  });
});

test("a return counts once, however many files tell of it and in whatever order", () => {
  const [older, newer] = [capture(night.slice(0, 3)), capture(night.slice(1))];
  const otherMaster = newer.replaceAll('.000000"', '.500000"');
  for (const files of [
    { older, newer, otherMaster },
    { otherMaster, newer, older },
  ])
    expect(gistOf(reportBy(CHANGES, files))).toEqual(gistOn(night));
});

test("a run that only an orchestration's step tells of takes its call from the publish", () => {
  const child = job(10, "state.highstate", ["a"]);
  const step = { result: true, __jid__: child.jid, changes: { ret: { a: states(edited) } } };
  const body = { data: { master: { "salt_|-web_|-web_|-state": step } }, outputter: "highstate", retcode: 0 };
  const end = event(20, "salt/run/20250506100000000001/ret", { fun: "runner.state.orchestrate", return: body });
  for (const events of [
    [child.publish, end],
    [end, child.publish],
    [end, child.publish, child.ret(11, "a", states(edited))],
  ]) {
    const report = reportOn(events, CHANGES);
    expect(gistOf(report)).toEqual(["occasional sshd a 1/1"]);
    expect(report.minions[0].highstate.job).toBe(child.jid);
  }
});

test("diffs, commands and the values in comments show only with the data", () => {
  const body = {
    "cmd_|-join_|-join plainword_|-run": { result: true, changes: { pid: 1 }, comment: 'Command "join plainword" run' },
    "grains_|-key_|-key_|-present": { result: true, changes: { key: "x" }, comment: "Set grain key to plainword" },
    "file_|-conf_|-/etc/swordfish9_|-managed": { result: true, changes: { diff: "+plainword" }, comment: "updated" },
  };
  const own = job(0, "state.apply", ["a"], { arg: [{ pillar: { password: "swordfish9" } }] });
  const changesWith = (showData) => reportOn([own.publish, own.ret(1, "a", body)], { ...CHANGES, showData }).changes;
  expect(JSON.stringify(changesWith(false))).not.toMatch(/plainword|swordfish9/);
  expect(changesWith(true).states[0]).toMatchObject({ name: "/etc/swordfish9", minions: [{ diff: ["+plainword"] }] });
});

test("an endless input drops its oldest runs, and says so", () => {
  const everyone = Object.fromEntries(fleetOf(10).map((id) => [id, [tick]]));
  const input = capture(Array.from({ length: 100 }, (_, at) => run(100 * at, everyone)));
  const report = reportBy({ ...CHANGES, endless: true, thresholds: { outcomes: 2000 } }, { input });
  expect(report.changes.runs).toBeLessThan(500);
  expect(report.changes.runs).toBeGreaterThan(250);
  expect(report.notes.join()).toContain("oldest state runs");
});

test.each(cases(...ALL_FOLDERS).filter(({ text }) => text.includes("state.")))(
  "$name has the same changes by every route",
  ({ text }) => {
    const answerOf = ({ changes, minions }) => ({ changes, minions });
    const whole = answerOf(analyze(text, CHANGES));
    for (const options of [ROUTES.text, ROUTES.endless])
      expect(answerOf(reportBy({ ...options, ...CHANGES, thresholds: TINY }, { input: text }))).toEqual(whole);
  },
);

test("a state whose path differs by minion is one row, unless it has several on one minion", () => {
  const at = (...paths) =>
    Object.fromEntries(paths.map((path) => [`file_|-motd_|-${path}_|-managed`, Object.values(states(edited))[0]]));
  const own = job(0, "state.apply", ["a", "b"]);
  const changesOn = (...paths) =>
    reportOn([own.publish, own.ret(1, "a", at(...paths)), own.ret(2, "b", at("/b/motd"))], CHANGES).changes.states;
  expect(changesOn("/a/motd")).toMatchObject([
    { name: "/b/motd", minions: [{ id: "a", name: "/a/motd" }, { id: "b" }] },
  ]);
  expect(changesOn("/a/motd", "/a/issue")).toHaveLength(3);
});
