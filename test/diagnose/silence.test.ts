import { expect, test } from "vitest";
import { auth, beacon, event, grainJob, job, outcomeIn, refresh, reportOn, startup } from "../support/bus.js";

const byName = job(0, "cmd.run", ["a", "b"]);
const byGrain = grainJob(0, "cmd.run", ["a", "b"], "role:web");
const compound = (tgt) => job(0, "cmd.run", ["a", "b"], { tgt, type: "compound" });
const apply = grainJob(0, "state.apply", ["a", "b"], "role:web");
const ignores = (each) => [each.publish, each.ret(1, "a"), each.probe(5, { b: false }), beacon(16)];
const isMute = (each) => [each.publish, each.ret(1, "a"), each.probe(5, { b: null }), beacon(16)];
const runsThen = (events, answer) => [
  byName.publish,
  byName.ret(1, "a"),
  byName.probe(5, { b: true }),
  events,
  byName.probe(15, { b: answer }),
  beacon(26),
];
const answered = (at, tgt, minions) =>
  [grainJob(at, "test.ping", minions, tgt)].flatMap((each) => [
    each.publish,
    ...minions.map((id) => each.ret(at + 0.2, id)),
  ]);
const kill = (body, fun = "saltutil.kill_job") =>
  [job(8, fun, ["b"], { arg: [byName.jid] })].flatMap((each) => [each.publish, each.ret(8.1, "b", body)]);

test.each([
  {
    cause: "job-killed",
    when: "a kill reached it",
    events: runsThen(kill(`Signal 9 sent to job ${byName.jid} at pid 7`), false),
  },
  {
    cause: "job-killed",
    when: "all its jobs were ended",
    events: runsThen(kill(`Signal 15 sent to job ${byName.jid} at pid 7`, "saltutil.term_all_jobs"), false),
  },
  { cause: "return-lost", when: "the kill found no job", events: runsThen(kill(""), false) },
  {
    cause: "running",
    when: "the job survived the kill",
    events: runsThen(kill(`Signal 15 sent to job ${byName.jid} at pid 7`), true),
  },
  { cause: "minion-restarted", when: "it started in mid-job", events: runsThen(startup(8, "b"), false) },
  { cause: "return-lost", when: "another minion started", events: runsThen(startup(8, "a"), false) },
  { cause: "return-lost", when: "it only signed in again", events: runsThen(auth(8, "b"), false) },
  {
    cause: "return-lost",
    when: "it restarted after the job was gone",
    events: [runsThen([], false), startup(60, "b")],
  },
  {
    cause: "return-lost",
    when: "only the late twin of an earlier start came",
    events: [startup(-1, "b"), runsThen(event(6, "minion_start", { id: "b" }), false)],
  },
  {
    cause: "minion-restarted",
    when: "it asked for pillar and then restarted",
    events: [isMute(apply), refresh(0.5, "b"), startup(40, "b")],
  },
  { cause: "offline", when: "it asked for pillar and then died", events: [isMute(apply), refresh(0.5, "b")] },
  { cause: "offline", when: "it died in mid-job", events: runsThen([], null) },
  { cause: "offline", when: "its next sign of life is to start", events: [isMute(byGrain), startup(600, "b")] },
  { cause: "key-not-accepted", when: "its key was denied", events: [auth(-5, "b", "denied"), isMute(byGrain)] },
  {
    cause: "key-not-accepted",
    when: "its key was rejected earlier",
    events: [event(-5, "salt/auth", { result: false, id: "b", pub: "KEY" }), isMute(byName)],
  },
  {
    cause: "key-not-accepted",
    when: "its key was denied, and mended later",
    events: [auth(-5, "b", "denied"), isMute(byName), startup(600, "b")],
  },
  {
    cause: "offline",
    when: "it was heard of after an impostor was denied",
    events: [auth(-5, "b", "denied"), beacon(-2, "b"), isMute(byName)],
  },
  { cause: "missing-cache", when: "nothing shows that the master held its data", events: isMute(byGrain) },
  { cause: "missing-cache", when: "it is up and ignores the grain", events: ignores(byGrain) },
  {
    cause: "missing-cache",
    when: "a target left it out only after a refresh",
    events: [ignores(byGrain), refresh(20, "b"), answered(30, "role:db", ["a"])],
  },
  {
    cause: "missing-cache",
    when: "a target left it out before its key was accepted",
    events: [answered(-30, "role:db", ["a"]), event(-20, "salt/key", { id: "b", act: "accept" }), isMute(byGrain)],
  },
  {
    cause: "missing-cache",
    when: "a test of ids left it out",
    events: [isMute(byGrain), job(30, "cmd.run", ["a"], { tgt: "G@role:db and a*", type: "compound" }).publish],
  },
  { cause: "offline", when: "another grain left it out", events: [isMute(byGrain), answered(30, "role:db", ["a"])] },
  {
    cause: "offline",
    when: "it answered that grain before",
    events: [answered(-30, "role:web", ["a", "b"]), isMute(byGrain)],
  },
  {
    cause: "offline",
    when: "the release lists no uncached minions",
    events: isMute(byGrain),
    options: { saltVersion: "3006.26" },
  },
  {
    cause: "missing-cache",
    when: "the release still lists them",
    events: isMute(byGrain),
    options: { saltVersion: "3007.14" },
  },
  {
    cause: "offline",
    when: "a versions report names such a release",
    events: ["Salt Version:", "   Salt: 3008.2", isMute(byGrain)],
  },
  { cause: "offline", when: "the grain is negated", events: isMute(compound("not G@role:db")) },
  { cause: "offline", when: "the compound also names it", events: isMute(compound("G@role:db or b")) },
  {
    cause: "offline",
    when: "cache.grains shows its grains",
    events: [isMute(byGrain), '{"b": {"saltversion": "3006.0"}}'],
  },
  {
    cause: "missing-cache",
    when: "cache.grains shows none, despite a refresh",
    events: [refresh(-9, "b"), isMute(byGrain), '{"b": {}}'],
  },
  { cause: "stale-cache", when: "it ignores the grain after a refresh", events: [refresh(-9, "b"), ignores(byGrain)] },
  {
    cause: "return-lost",
    when: "it ignores a grain that it answered before",
    events: [answered(-30, "role:web", ["a", "b"]), ignores(byGrain)],
  },
  { cause: "target-mismatch", when: "it ignores a compound of ids", events: ignores(compound("E@^[ab] and not c*")) },
  { cause: "unknown", when: "it sends beacons and answers nothing", events: [isMute(byName), beacon(9, "b")] },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});

test("the suspicion of a missing cache grows with each unrelated target, and not with the same one", () => {
  const confidenceAfter = (...targets) =>
    reportOn([
      beacon(0),
      targets.map((tgt, index) => job(index * 20, "test.ping", ["b"], { tgt, type: "compound" }).publish),
      beacon(100),
    ]).findings[0].confidence;
  expect(confidenceAfter("G@role:web", "G@role:web and *")).toBe("low");
  expect(confidenceAfter("G@role:web", "G@role:db")).toBe("medium");
  expect(confidenceAfter("G@role:web", "G@role:db", "I@site:x")).toBe("high");
});

test("the advice for a missing cache is a refresh, and never `and *` or clearing the cache", () => {
  const [{ fix, evidence }] = reportOn(ignores(byGrain)).findings;
  expect(fix.map(({ command }) => command)).toEqual(["salt b saltutil.refresh_grains"]);
  expect(evidence.map(({ line }) => line)).toEqual([1, 4]);
});

test("nobody is told to delete the key of a minion that has been heard of since", () => {
  const [{ code, title, fix }] = reportOn([isMute(byGrain), beacon(30, "b")]).findings;
  expect({ code, title, commands: fix.map(({ argv }) => argv[0]) }).toEqual({
    code: "missing-cache",
    title: expect.stringContaining("did not answer"),
    commands: ["salt"],
  });
});

test("a dead minion in many jobs is one finding, which says when it has recovered", () => {
  const jobs = [0, 20, 40]
    .map((at) => job(at, "test.ping", ["a", "b"]))
    .map((each, index) => [each.publish, each.ret(index * 20 + 1, "a")]);
  expect(reportOn([jobs, beacon(50)]).findings).toMatchObject([
    { id: "offline:b", count: 3, chances: 3, recovered: false },
  ]);
  expect(reportOn([jobs, startup(50, "b")]).findings).toMatchObject([{ id: "offline:b", recovered: true }]);
});
