import { expect, test } from "vitest";
import { beacon, codesOf, job, outcomeIn, reportOn } from "../support/bus.js";

const JID = "20250506100000000000";
const PROBE = "20250506100005100000";
const line = (time, logger, message) => `2025-05-06 ${time} [${logger} :12 ][INFO    ][7] ${message}`;
const master = (time, message) => line(time, "salt.master", message);
const minion = (message) => line("19:00:00,000", "salt.minion", message);

test("an info log shows who returned and when, in UTC, and blames nobody", () => {
  const report = reportOn([
    master("12:00:00,001", `User root Published command cmd.run with jid ${JID}`),
    master("12:00:02,001", `Got return from a for job ${JID}`),
    master("12:30:00,000", "Authentication accepted from b"),
  ]);
  expect(report.jobs).toMatchObject([
    {
      fun: "cmd.run",
      user: "root",
      start: "2025-05-06T10:00:00.001000Z",
      minions: [{ id: "a", status: "returned", seconds: 2 }],
    },
  ]);
  expect(report.findings).toEqual([]);
});

test("a debug log without events still gives the list and the probe", () => {
  const report = reportOn([
    master("12:00:00,001", `Adding minions for job ${JID}: ['a', 'b']`),
    master(
      "12:00:00,002",
      `Published command details {'fun': 'cmd.run', 'arg': ['x'], 'tgt': '*', 'jid': '${JID}', 'tgt_type': 'glob'}`,
    ),
    master("12:00:01,000", `Got return from a for job ${JID}`),
    master(
      "12:00:05,101",
      `Published command details {'fun': 'saltutil.find_job', 'arg': ('${JID}',), 'tgt': ['b'], 'jid': '${PROBE}', 'tgt_type': 'list'}`,
    ),
    master("12:00:30,000", "Authentication accepted from a"),
  ]);
  expect(outcomeIn(report, { jid: JID }, "b")).toBe("offline");
});

test("a minion's log in another zone does not move the master's clock", () => {
  const ping = job(0, "test.ping", ["a", "b"]);
  expect(
    codesOf(
      reportOn([ping.publish, ping.ret(1, "a"), minion(`User root Executing command test.ping with jid ${ping.jid}`)]),
    ),
  ).toEqual([]);
});

test("a minion's log alone shows a return that it could not send", () => {
  const report = reportOn([
    minion('Setting up the Salt Minion "web1"'),
    minion(`Returning information for job: ${JID}`),
    minion(`The minion failed to return the job information for job ${JID}. This is often due to`),
  ]);
  expect(outcomeIn(report, { jid: JID }, "web1")).toBe("return-lost");
});

test("a minion's log shows how its job went, and its own bus is not the master's", () => {
  const report = reportOn([
    minion(
      `minion return: {u'success': False, u'return': b'gr\\xc3\\xb6\\xc3\\x9fe', u'retcode': 3L, 'jid': '${JID}', 'fun': 'cmd.run', 'id': 'web1'}`,
    ),
    line(
      "19:00:01,000",
      "salt.utils.event",
      "Sending event: tag = module_refresh; data = {'_stamp': '2025-05-06T10:00:01.000001'}",
    ),
  ]);
  expect(report.findings).toMatchObject([
    { code: "nonzero-exit", minions: ["web1"], error: { message: "größe", exitCode: 3 } },
  ]);
  expect(report.input.events).toBe(0);
});

test("an export of job events alone calls nobody silent for lack of other signs of life", () => {
  const work = job(0, "cmd.run", ["a", "b"]);
  const exported = (events) => events.map((each) => each.replace(/^(\S+)\t(.*)$/, '{"tag": "$1", "data": $2}'));
  const events = [work.publish, work.ret(1, "a"), job(600, "cmd.run", ["a"]).publish];
  expect(outcomeIn(reportOn(exported(events)), work, "b")).toBe("pending");
  expect(outcomeIn(reportOn(exported([...events, beacon(601)])), work, "b")).toBe("offline");
});
