import { expect, test } from "vitest";
import { createAnalyzer } from "../../../src/index.js";
import { beacon, capture, codesOf, job, reportOn } from "../../support/bus.js";
import { logLine, masterLine } from "../../support/logs.js";

const PENDING = "The Salt Master has cached the public key for this node, this salt minion will wait for 10 seconds";
const UNRESOLVED = "Master hostname: 'salt' not found or not responsive. Retrying in 30 seconds";

test("a log is an answer by itself, with its repeats counted and timed", () => {
  const { findings, summary } = reportOn([0, 10, 20].map((at) => logLine(at, PENDING)));
  expect(findings).toMatchObject([
    {
      code: "logged-error",
      reason: "key-pending",
      count: 3,
      first: "2025-05-06T10:00:00.000000Z",
      last: "2025-05-06T10:00:20.000000Z",
    },
  ]);
  expect(summary.assessment).toBe("problems");
});

test("an unknown error is quoted by the end of its traceback, and no cause is claimed", () => {
  const { findings } = reportOn([
    logLine(0, "Engine 'tide' stopped"),
    "Traceback (most recent call last):",
    '  File "/opt/saltstack/salt/lib/python3.10/site-packages/salt/engines/tide.py", line 4, in start',
    "    ebb()",
    "FloatingPointError: the tide is out",
  ]);
  expect(findings).toMatchObject([{ code: "logged-error", title: expect.stringContaining("the tide is out") }]);
  expect(findings[0].reason).toBeUndefined();
});

test("what healthy daemons log raises no alarm, and is no all-clear either", () => {
  const { findings, summary } = reportOn([logLine(0, "Task was destroyed but it is pending!", { logger: "asyncio" })]);
  expect(findings).toMatchObject([{ severity: "info" }]);
  expect(summary.assessment).toBe("inconclusive");
});

test("a symptom is left out beside its cause", () => {
  const { findings } = reportOn([
    logLine(0, UNRESOLVED),
    logLine(60, "Minion unable to successfully connect to a Salt Master."),
  ]);
  expect(findings.map(({ reason }) => reason)).toEqual(["master-unresolved"]);
});

test("a logged request stays out of the report", () => {
  const request =
    "{'cmd': '_return', 'id': 'web1', 'return': 'hunter2-in-the-output', 'tok': b'abcdef', 'fun': 'cmd.run', 'fun_args': ['ls']}";
  const report = reportOn([
    logLine(0, `Timeout encountered while sending ${request} request`),
    masterLine(1, `Odd load ${request}`),
  ]);
  expect(report.findings.length).toBe(2);
  expect(JSON.stringify(report)).not.toMatch(/hunter2|abcdef/);
});

function withLog(name, silent, at = 1) {
  const ping = job(0, "test.ping", ["db1", ...silent]);
  const analyzer = createAnalyzer();
  analyzer.write(capture(ping.publish, ping.ret(0.1, "db1"), beacon(30)), "events.log");
  analyzer.write(capture(logLine(at, UNRESOLVED)), name);
  return analyzer.end();
}

test("a log that names nobody is taken for the one silent minion's, and the finding says so", () => {
  expect(withLog("minion.log", ["web1"]).findings).toMatchObject([
    { minions: ["web1"], reason: "master-unresolved", why: expect.stringContaining("assumed to come from web1") },
  ]);
});

test("among several silent minions, only its path says whose it is", () => {
  const explained = (name) =>
    withLog(name, ["web1", "web2"]).findings.flatMap(({ reason, minions }) => (reason ? [minions] : []));
  expect(explained("minion.log")).toEqual([[]]);
  expect(explained("web2/var/log/salt/minion")).toEqual([["web2"]]);
});

test("a log from another week explains no silence", () => {
  const report = withLog("minion.log", ["web1"], -7 * 86_400);
  expect(codesOf(report)).toContain("logged-error");
  expect(report.findings.find(({ minions }) => minions.includes("web1")).reason).toBeUndefined();
});
