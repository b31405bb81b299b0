import { expect, test } from "vitest";
import { beacon, event, job, outcomeIn, refresh, reportOn, startup } from "../support/bus.js";

const run = job(0, "state.apply", ["a", "b"], { arg: ["app"] });
const begun = [run.publish, refresh(1, "a"), refresh(1, "b"), run.ret(30, "a")];
const ping = job(60, "test.ping", ["a", "b"]);
const next = job(60, "state.apply", ["b"], { arg: ["other"] });
const chores = Array.from({ length: 25 }, (_, index) => job(31 + index, "cmd.run", ["b"])).map((chore, index) => [
  chore.publish,
  chore.ret(31.5 + index, "b"),
]);
const beats = (id, until) => Array.from({ length: until / 5 + 3 }, (_, index) => beacon(index * 5 - 10, id));

test.each([
  ["pending", "nothing more is known", [beacon(100)]],
  ["pending", "its beacons go on", [beats("b", 100)]],
  ["offline", "its beacons stop, and its peer's go on", [beats("b", 10), beats("a", 100)]],
  ["offline", "a later ping goes unanswered", [ping.publish, ping.ret(61, "a"), beacon(100)]],
  ["pending", "a later ping is answered", [ping.publish, ping.ret(61, "a"), ping.ret(61, "b"), beacon(100)]],
  ["minion-restarted", "it has started anew", [startup(40, "b"), beacon(100)]],
  ["pending", "it has only just started anew", [startup(40, "b"), beacon(45)]],
  ["return-lost", "a later state run has taken the lock", [next.publish, next.ret(70, "b"), beacon(100)]],
  ["return-lost", "that run comes after many other jobs", [chores, next.publish, next.ret(70, "b"), beacon(100)]],
  ["pending", "it only returns many other jobs", [chores, beacon(100)]],
  ["unknown", "a batch has long ended without it", [event(31, `salt/batch/${run.jid}/complete`), beacon(400)]],
])("in a job that nobody probes, a minion is %s when %s", (is, _, events) => {
  expect(outcomeIn(reportOn([begun, events]), run, "b")).toBe(is);
});

const holder = job(0, "state.apply", ["a"], { arg: ["slow"] });
const queued = job(2, "state.apply", ["a"], { arg: ["app", { queue: true, __kwarg__: true }] });
const waiting = [holder.publish, queued.publish, queued.probe(7, { a: false }), beacon(60)];

test("a queued run waits, and is over when it returns under a new jid", () => {
  expect(outcomeIn(reportOn(waiting), queued, "a")).toBe("pending");
  const renamed = job(70, "state.apply", ["a"], { arg: ["app"] });
  const report = reportOn([waiting, holder.ret(65, "a"), renamed.ret(72, "a")]);
  expect([outcomeIn(report, queued, "a"), report.summary.assessment]).toEqual(["succeeded", "healthy"]);
});

const later = job(100, "state.apply", ["a"], { arg: ["other"] });

test.each([
  { when: "its minion restarts", events: [startup(70, "a"), beacon(140)], outcome: "minion-restarted" },
  {
    when: "a run begins after the restart",
    events: [startup(70, "a"), refresh(72, "a"), beacon(140)],
    outcome: "pending",
  },
  {
    when: "a later run overtakes it",
    events: [holder.ret(65, "a"), later.publish, later.ret(101, "a"), beacon(170)],
    outcome: "return-lost",
  },
  { when: "the lock has just come free", events: [holder.ret(65, "a"), beacon(300)], outcome: "pending" },
  {
    when: "the lock has long been free",
    events: [holder.ret(65, "a"), Array.from({ length: 70 }, (_, at) => beacon(100 + 60 * at))],
    outcome: "return-lost",
  },
])("a queued run is $outcome when $when", ({ events, outcome }) => {
  expect(outcomeIn(reportOn([waiting, events]), queued, "a")).toBe(outcome);
});

test("a run that was not refused behind another one is queued by the minion's configuration", () => {
  const plain = job(2, "state.apply", ["a"], { arg: ["app"] });
  const events = [plain.publish, plain.probe(7, { a: false }), beacon(60)];
  expect(outcomeIn(reportOn([holder.publish, events]), plain, "a")).toBe("pending");
  expect(outcomeIn(reportOn(events), plain, "a")).toBe("return-lost");
});

test("a queued run on a minion that answers no probe is silent all the same", () => {
  expect(outcomeIn(reportOn([queued.publish, queued.probe(7, { a: null }), beacon(60)]), queued, "a")).toBe("offline");
});
