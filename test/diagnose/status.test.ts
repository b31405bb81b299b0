import { expect, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import {
  beacon,
  capture,
  codesOf,
  event,
  grainJob,
  job,
  outcomeIn,
  refresh,
  reportOn,
  startup,
} from "../support/bus.js";

const work = job(0, "cmd.run", ["a", "b"]);
const ping = job(0, "test.ping", ["a", "b"]);
const apply = job(0, "state.apply", ["a", "b"]);
const begun = (each) => [each.publish, each.ret(1, "a")];

test.each([
  { when: "the capture just ends", events: begun(work), is: "pending" },
  {
    when: "a probe has been unanswered for 9 s",
    events: [begun(work), work.probe(5, { b: null }), beacon(14)],
    is: "pending",
  },
  {
    when: "a probe has been unanswered for 10 s",
    events: [begun(work), work.probe(5, { b: null }), beacon(15)],
    is: "offline",
  },
  {
    when: "it missed one probe and runs at the next",
    events: [begun(work), work.probe(5, { b: null }), work.probe(15, { b: true }), beacon(90)],
    is: "running",
  },
  {
    when: "it said 'not running' 4 s ago",
    events: [begun(work), work.probe(5, { b: false }), beacon(9)],
    is: "pending",
  },
  {
    when: "it said 'not running' 6 s ago",
    events: [begun(work), work.probe(5, { b: false }), beacon(11)],
    is: "return-lost",
  },
  { when: "a ping is 4 s old", events: [begun(ping), beacon(4)], is: "pending" },
  { when: "a ping is 5 s old", events: [begun(ping), beacon(5)], is: "offline" },
  { when: "59 s have passed", events: [begun(work), beacon(59)], is: "pending" },
  { when: "60 s have passed", events: [begun(work), beacon(60)], is: "offline" },
  {
    when: "its peer needed 20 s, and 199 s have passed",
    events: [work.publish, work.ret(20, "a"), beacon(199)],
    is: "pending",
  },
  { when: "no peer has returned to compare it with", events: [work.publish, beacon(900)], is: "pending" },
  { when: "it sends beacons", events: [begun(work), beacon(30, "b"), beacon(900)], is: "pending" },
  { when: "--timeout is shorter", events: [begun(work), beacon(21)], options: { timeoutSeconds: 20 }, is: "offline" },
  { when: "--timeout is longer", events: [begun(work), beacon(500)], options: { timeoutSeconds: 600 }, is: "pending" },
  { when: "the time passed in a gap", events: [begun(work), beacon(4000)], is: "pending" },
  {
    when: "the listener was restarted",
    events: [begun(ping), "# saltscope: gap in the capture", beacon(30), beacon(90)],
    is: "pending",
  },
  {
    when: "the probe leaves it out",
    events: [work.publish, work.probe(5, { a: true }), work.ret(6, "a"), beacon(900)],
    is: "pending",
  },
  {
    when: "its peer reported progress and finished",
    events: [apply.publish, apply.progress(1, "a"), apply.ret(2, "a"), beacon(6)],
    is: "offline",
  },
  {
    when: "its peer was just quicker to start",
    events: [apply.publish, apply.progress(0.2, "a"), apply.ret(0.3, "a"), beacon(2)],
    is: "pending",
  },
  {
    when: "it asked for pillar, and its peer finished",
    events: [apply.publish, refresh(0.5, "b"), apply.progress(1, "a"), apply.ret(2, "a"), beacon(600)],
    is: "pending",
  },
  {
    when: "it restarted, and the job may have outlived that",
    events: [apply.publish, apply.progress(1, "b"), startup(5, "b"), beacon(30)],
    is: "running",
  },
  {
    when: "the capture holds nothing but publishes",
    events: [ping.publish, job(60, "test.ping", ["a"]).publish],
    is: "pending",
  },
])("a minion is $is when $when", ({ events, options, is }) => {
  expect(outcomeIn(reportOn(events, options), work, "b")).toBe(is);
});

test("a minion that was silent, and has not been heard from since, is silent in the next job at once", () => {
  const next = job(30, "cmd.run", ["a", "b"]);
  expect(outcomeIn(reportOn([begun(ping), next.publish]), next, "b")).toBe("offline");
  expect(outcomeIn(reportOn([begun(ping), beacon(20, "b"), next.publish]), next, "b")).toBe("pending");
});

test("ignoring a grain target says nothing about a job that names the minion", () => {
  const [byGrain, byName] = [grainJob(0, "test.ping", ["a", "b"], "role:web"), job(30, "cmd.run", ["b"])];
  expect(outcomeIn(reportOn([begun(byGrain), byName.publish, beacon(31)]), byName, "b")).toBe("pending");
});

test("a minion that is busy with an earlier job is not overdue", () => {
  const next = job(10, "cmd.run", ["a", "b"]);
  expect(
    outcomeIn(
      reportOn([
        apply.publish,
        apply.progress(1, "b"),
        apply.ret(2, "a"),
        next.publish,
        next.ret(11, "a"),
        beacon(300),
      ]),
      next,
      "b",
    ),
  ).toBe("pending");
});

test("idle time on a live input counts, until an event shows that the clock had not come so far", () => {
  const analyzer = createAnalyzer();
  analyzer.write(capture(begun(ping)));
  analyzer.idle(6);
  expect(codesOf(analyzer.report())).toEqual(["offline"]);
  analyzer.write(capture(beacon(2)));
  expect(codesOf(analyzer.report())).toEqual([]);
});

test("a quiet hour on an open pipe is no gap", () => {
  const analyzer = createAnalyzer();
  analyzer.write(capture(begun(work)));
  analyzer.idle(7200);
  analyzer.write(capture(beacon(7202)));
  expect(outcomeIn(analyzer.end(), work, "b")).toBe("offline");
});

test("a probe belongs to the job that it names, which it creates if need be", () => {
  const [other] = [job(-100, "pkg.upgrade", [])];
  const report = reportOn([begun(work), other.probe(2, { b: true })]);
  expect(report.jobs.map(({ jid, fun, probes }) => [jid, fun, probes.length])).toEqual([
    [work.jid, "cmd.run", 0],
    [other.jid, "pkg.upgrade", 1],
  ]);
});

test("somebody's own find_job on every minion blames none of them", () => {
  const question = job(0, "saltutil.find_job", ["a", "b"], { arg: ["20250101000000000000"] });
  expect(codesOf(reportOn([question.publish, question.ret(1, "a", {}), question.ret(1, "b", {}), beacon(60)]))).toEqual(
    [],
  );
});

test("the publish and start events of newer releases are read", () => {
  const publish = event(0, `salt/job/${work.jid}/publish`, {
    jid: work.jid,
    fun: "cmd.run",
    tgt: "*",
    tgt_type: "glob",
  });
  const start = event(1, `salt/job/${work.jid}/start/b`, { id: "b", cmd: "_minion_event", data: { fun: "cmd.run" } });
  expect(reportOn([publish, start]).jobs).toMatchObject([
    { fun: "cmd.run", target: "*", minions: [{ id: "b", status: "running" }] },
  ]);
});
