import { expect, test } from "vitest";
import { createAnalyzer } from "../../../src/index.js";
import {
  auth,
  beacon,
  capture,
  codesOf,
  event,
  fleetOf,
  job,
  outcomeIn,
  reportOn,
  startup,
} from "../../support/bus.js";
import { masterLine } from "../../support/logs.js";

const FLEET = ["a", "b", "c"];
const all = (value) => Object.fromEntries(FLEET.map((id) => [id, value]));
const run = job(0, "cmd.run", FLEET);
const signIns = (at, ids = FLEET) => ids.map((id, index) => auth(at + index / 10, id));
const lost = [run.publish, run.probe(5, all(true)), run.probe(30, all(false)), beacon(60, "a")];
const reasonsOf = ({ findings }) => findings.map(({ reason }) => reason);

test("returns that a restart of the master cost are one finding, about the master", () => {
  const reconnects = FLEET.flatMap((id) => [
    event(25, `salt/minion/${id}/start`, { id }),
    event(25, `resource/refresh/${id}`),
  ]);
  for (const starts of [[], reconnects]) {
    expect(reportOn([lost, signIns(20), starts]).findings).toMatchObject([
      { code: "return-lost", reason: "master-restarted", fault: "master", scope: "fleet", minions: FLEET },
    ]);
  }
});

test("sign-ins after a rotation of the key, or with a real start, are no restart of the master", () => {
  expect(reasonsOf(reportOn([lost, event(15, "key", { rotate_aes_key: true }), signIns(20)]))).not.toContain(
    "master-restarted",
  );
  expect(codesOf(reportOn([lost, FLEET.map((id) => startup(20, id))]))).toEqual(FLEET.map(() => "minion-restarted"));
});

test("a minion that was dead through the restart keeps its own finding", () => {
  const ping = job(10, "test.ping", ["dead"]);
  expect(reportOn([lost, signIns(20), ping.publish]).findings.map(({ id }) => id)).toContain("offline:dead");
});

test("a waiting command that the master no longer knows shows a restart, and is no caller's fault", () => {
  const refused = { fun: "saltutil.find_job", arg: [run.jid], user: "root", error: { name: "AuthenticationError" } };
  const report = reportOn([run.publish, run.probe(5, all(true)), event(20, "salt/job/error", refused)]);
  expect(report.findings).toMatchObject([{ code: "master-fault", reason: "master-restarted", confidence: "high" }]);
});

test("a restart that cost nothing raises no alarm", () => {
  const report = reportOn([
    run.publish,
    FLEET.map((id) => run.ret(1, id)),
    masterLine(10, "Master received a SIGTERM. Exiting.", "WARNING"),
    signIns(30),
  ]);
  expect(report.findings).toMatchObject([{ reason: "master-restarted", severity: "info" }]);
});

test("returns that many minions send again, late, show an overload and no clones", () => {
  const twice = (at) => [run.publish, FLEET.flatMap((id) => [run.ret(at, id), run.ret(at + 0.5, id)])];
  expect(reportOn(twice(70)).findings).toMatchObject([{ code: "master-fault", reason: "master-not-responding" }]);
  expect(codesOf(reportOn(twice(0.2)))).toEqual(FLEET.map(() => "duplicate-return"));
});

test("minions that sign in again and again, and get no further, do not trust the master's key", () => {
  const ping = job(0, "test.ping", FLEET);
  const report = reportOn([ping.publish, [1, 6, 11, 16].map((at) => signIns(at)), ping.probe(5, all(null))]);
  expect(report.findings).toMatchObject([{ reason: "master-key-changed", minions: FLEET, confidence: "medium" }]);
  expect(report.findings[0].recovered).not.toBe(true);
  expect(outcomeIn(report, ping, "a")).toBe("master-fault");
});

const beating = (ids, from = 0) => [0, 10, 20, 30, 40].flatMap((at) => ids.map((id) => beacon(from + at, id)));

test("a pause against the rhythm of several minions is one finding; against one minion's it is none", () => {
  expect(reportOn([beating(FLEET), beating(FLEET, 400)]).findings).toMatchObject([
    { reason: "bus-quiet", severity: "warning" },
  ]);
  expect(reportOn([beating(["a"]), beating(["a"], 400)]).findings).toEqual([]);
  expect(reportOn([beating(FLEET), "# saltscope: gap in the capture", beating(FLEET, 400)]).findings).toEqual([]);
});

test("a live bus that falls quiet against its presence events is told", () => {
  const analyzer = createAnalyzer({ endless: true });
  analyzer.write(capture([0, 60, 120, 180].map((at) => event(at, "salt/presence/present", { present: FLEET }))));
  analyzer.idle(100);
  expect(analyzer.report().findings).toEqual([]);
  analyzer.idle(200);
  expect(reasonsOf(analyzer.report())).toEqual(["bus-quiet"]);
});

const printedSilence = [
  "$ salt '*' test.ping",
  ...FLEET.flatMap((id) => [`${id}:`, "    Minion did not return. [No response]"]),
];

test("printed output of the job that a changed key cost is no second finding", () => {
  const ping = job(0, "test.ping", FLEET);
  const bus = [ping.publish, [1, 6, 11, 16].map((at) => signIns(at)), ping.probe(5, all(null))];
  expect(reasonsOf(reportOn([...bus, printedSilence]))).toEqual(["master-key-changed"]);
});

test("the master's log takes the blame from minions that printed output gave up on", () => {
  const repeated = FLEET.map((id) =>
    masterLine(
      60,
      `An extra return was detected from minion ${id}, please verify the minion, this could be a replay attack`,
    ),
  );
  expect(reportOn([printedSilence, "$ salt-run x.y", repeated]).findings).toMatchObject([
    { reason: "master-not-responding", minions: FLEET },
  ]);
});

test("a login that is refused just after a stop in the master's log shows a restart", () => {
  const log = [
    masterLine(0, "Master received a SIGTERM. Exiting.", "WARNING"),
    masterLine(20, 'Authentication failure of type "user" occurred.', "WARNING"),
  ];
  expect(reasonsOf(reportOn(log))).toEqual(["master-restarted"]);
});

test("where no minion of a job answers, each finding points at the way to the master first", () => {
  expect(reportOn(printedSilence).findings.map(({ suspects }) => suspects[0])).toMatchObject(
    FLEET.map(() => ({ name: "cannot-sign-in", standing: "likely" })),
  );
});

test("on a large fleet a restart is still one finding, which names every minion that it cost a return", () => {
  const fleet = fleetOf(200);
  const answers = (value) => Object.fromEntries(fleet.map((id) => [id, value]));
  const big = job(0, "cmd.run", fleet);
  const again = fleet.map((id, index) => auth(15 + index / 20, id));
  const report = reportOn([
    big.publish,
    big.probe(5, answers(true)),
    again,
    big.probe(30, answers(false)),
    beacon(60, fleet[0]),
  ]);
  expect(report.findings).toMatchObject([{ reason: "master-restarted", minions: fleet }]);
});
