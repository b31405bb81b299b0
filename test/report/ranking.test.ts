import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, event, fleetOf, job, reportOn, stampAt, states } from "../support/bus.js";

const failing = (id, comment = "no") => ({ id, result: false, comment });
const idsOf = ({ findings }) => findings.map(({ error, code }) => error?.stateId ?? code);

function apply(at, arg, minions, ...results) {
  const own = job(at, "state.apply", minions, { arg, tgt: minions, type: "list" });
  const ret = (id) => own.ret(at + 1, id, states(...results), { retcode: results[0].result === false ? 2 : 0 });
  return [own.publish, minions.map(ret)];
}

test("what is open comes first, and then what does the most harm", () => {
  const ping = job(500, "test.ping", ["a", "gone"]);
  const report = reportOn([
    apply(0, ["old"], fleetOf(30), { ...failing("mended"), __sls__: "old" }),
    apply(50, ["old"], fleetOf(30), { id: "mended", __sls__: "old" }),
    apply(100, ["app", "test=True"], ["a"], failing("dry")),
    apply(200, ["app"], ["a"], failing("one")),
    apply(300, [], ["a"], failing("highstate")),
    apply(400, ["app"], fleetOf(20), failing("everywhere")),
    [ping.publish, ping.ret(501, "a"), ping.probe(505, { gone: null }), beacon(560)],
  ]);
  expect(idsOf(report)).toEqual(["everywhere", "offline", "highstate", "one", "dry", "mended"]);
});

test("states that a loop made, and that fail for one reason, are one finding", () => {
  const homeless = (name) => ({
    ...failing(`profile-${name}`, `Parent directory not present: /home/${name}`),
    fun: "file.managed",
  });
  const other = { ...homeless("x"), id: "motd" };
  const report = reportOn([apply(0, ["app"], ["a"], homeless("ann"), homeless("bob"), other)]);
  expect(idsOf(report).sort()).toEqual(["motd", "profile-ann"]);
  expect(report.findings.find(({ why }) => why.includes("profile-bob"))).toMatchObject({ count: 1, chances: 1 });
});

/** As on 3006, each wave of the batch has a jid of its own, and the step has none. */
function batchedStep(jid, announcedUnder, fun_args) {
  const ping = job(3, "test.ping", ["a", "b"], { tgt: "web*" });
  const [first, second] = ["a", "b"].map((id, at) =>
    job(3.4 + at, "state.sls", [id], { tgt: [id], type: "list", arg: ["app"] }),
  );
  const step = { ...failing("webs", "Run failed on minions: b"), fun: "salt.state", name: "webs" };
  const call = { fun: "runner.state.orchestrate", jid, fun_args };
  const events = [
    event(2, `salt/run/${jid}/new`, call),
    event(2.5, `salt/run/${announcedUnder}/args`, { type: "state", tgt: "web*", name: "webs", args: { batch: "1" } }),
    [ping.publish, ping.ret(3.1, "a"), ping.ret(3.2, "b")],
    [first.publish, first.ret(4, "a", states({ id: "release" }))],
    [second.publish, second.fail(5, "b", states(failing("release")), 2)],
    event(6, `salt/run/${jid}/ret`, {
      ...call,
      return: { data: { m: states(step) }, outputter: "highstate", retcode: 1 },
    }),
  ];
  return { events, jids: [ping.jid, first.jid, second.jid] };
}

const [OUTER, INNER] = [0, 2].map((at) => stampAt(at).replace(/\D/g, ""));

test("a batched step has all of the batch's jobs, and follows from the minion that failed", () => {
  const { events, jids } = batchedStep(INNER, INNER, ["orch.deploy"]);
  const { jobs, findings } = reportOn([events]);
  expect(jobs.find(({ jid }) => jid === INNER).steps).toMatchObject([{ id: "webs", job: jids[2] }]);
  expect(jobs.filter(({ parent }) => parent === INNER).map(({ jid }) => jid)).toEqual(jids);
  expect(findings).toMatchObject([{ minions: ["b"] }, { minions: [], causedBy: findings[0].id }]);
});

test("so does one in a nested orchestration, which announces it under the outer jid", () => {
  const { events, jids } = batchedStep(INNER, OUTER, ["orch.deploy", { orchestration_jid: OUTER }]);
  const call = { fun: "runner.state.orchestrate", jid: OUTER, fun_args: ["orch.all"] };
  const step = { ...failing("inner", "Runner function failed"), fun: "salt.runner", __jid__: INNER };
  const report = reportOn([
    event(0, `salt/run/${OUTER}/new`, call),
    events,
    event(7, `salt/run/${OUTER}/ret`, {
      ...call,
      return: { data: { m: states(step) }, outputter: "highstate", retcode: 1 },
    }),
  ]);
  expect(report.jobs.find(({ jid }) => jid === INNER).steps[0].job).toBe(jids[2]);
  expect(idsOf(report)).toEqual(["release", "webs", "inner"]);
});

test("a check that meets the same error follows from it, and ends with it", () => {
  const error = "Jinja syntax error: unexpected '}'; line 6";
  const [run, check] = [job(0, "state.apply", ["a"], { arg: ["app"] }), job(50, "slsutil.renderer", ["a"])];
  const events = [
    [run.publish, run.fail(1, "a", [`Rendering SLS 'base:app' failed: ${error}`])],
    [check.publish, check.fail(51, "a", `ERROR executing 'slsutil.renderer': ${error}`)],
  ];
  const { findings } = reportOn(events);
  expect(findings).toMatchObject([{ code: "render-error" }, { causedBy: findings[0].id }]);
  expect(reportOn([...events, apply(100, ["app"], ["a"], { id: "x" })], { open: true }).findings).toEqual([]);
});

test("a key that was pending is over once the minion runs on without trying again", () => {
  const line = (time, level, text) => `2025-05-06 10:${time},000 [salt.crypt       :1508][${level}][166] ${text}\n`;
  const pending = (time) => line(time, "ERROR   ", "The Salt Master has cached the public key for this node");
  const stoppedAt = (time) =>
    analyze(pending("00:00") + pending("00:10") + line(time, "WARNING ", "Minion received a SIGTERM. Exiting."));
  const recoveryIn = ({ findings }) => findings.find(({ reason }) => reason === "key-pending").recovered;
  expect([stoppedAt("05:00"), stoppedAt("00:15")].map(recoveryIn)).toEqual([true, null]);
});
