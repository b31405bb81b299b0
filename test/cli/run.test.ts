import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beacon, event, job, states } from "../support/bus.js";
import { scratch, until } from "../support/command.js";
import { onBus, publishes, RUNNER_JID, startRun, verdictOf } from "../support/gate.js";

const SALT = ["--", "salt", "*", "state.apply"];
const ORCHESTRATE = ["--", "salt-run", "state.orchestrate", "rollout"];
const HALF = ["--min-success", "50%"];
const [GOOD, BAD] = [states({ id: "app" }), states({ id: "app", result: false, comment: "no" })];

const deploy = job(1, "state.apply", ["a", "b"]);
const good = publishes(deploy, deploy.ret(2, "a", GOOD), deploy.ret(2, "b", GOOD));
const halfGood = publishes(deploy, deploy.ret(2, "a", GOOD), deploy.fail(2, "b", BAD, 2));
/** Somebody else's job with the same target, function and user. */
const twin = job(0.9, "state.apply", ["a", "b"]);
const cmd = job(1, "cmd.run", ["a", "b"]);
const dry = job(1, "state.apply", ["a"], { arg: [{ test: true, __kwarg__: true }] });
const ping = job(0.5, "test.ping", ["a", "b"]);
const pinged = publishes(ping, ping.ret(0.6, "a"), ping.ret(0.6, "b"));
const pingedOnlyA = publishes(ping, ping.ret(0.6, "a"), ping.probe(5.5, { b: null }), beacon(16));

function wave(at, id, body = GOOD) {
  const own = job(at, "state.apply", [id], { tgt: [id], type: "list" });
  return publishes(own, body === GOOD ? own.ret(at + 0.5, id, body) : own.fail(at + 0.5, id, body, 2));
}

const runner = { fun: "runner.state.orchestrate", jid: RUNNER_JID, user: "root", fun_args: ["rollout"] };
const runnerStarts = onBus(event(0.1, `salt/run/${RUNNER_JID}/new`, runner));
const stepStarts = (at, args = {}) =>
  onBus(event(at, `salt/run/${RUNNER_JID}/args`, { type: "state", tgt: "*", name: "deploy", args }));

function runnerEnds(step) {
  const data = { master: states({ id: "deploy", name: "deploy", fun: "salt.state", ...step }) };
  const success = step.result !== false;
  const body = { data, outputter: "highstate", retcode: success ? 0 : 1 };
  return {
    ...onBus(event(30, `salt/run/${RUNNER_JID}/ret`, { ...runner, return: body, success })),
    exits: body.retcode,
  };
}
const stepFailed = runnerEnds({ result: false, comment: "Run failed on minions: b", __jid__: deploy.jid });

const CASES = [
  { status: 0, when: "all succeed", steps: [good], says: "passed: 2 of 2" },
  { status: 0, when: "the listener starts late", steps: [good], plan: { startsLate: true }, says: "2 of 2" },
  { status: 1, when: "one fails", steps: [halfGood, { exits: 1 }], says: "1 of 2 minions succeeded; b did not" },
  { status: 0, when: "that is tolerated", args: [...HALF, ...SALT], steps: [halfGood, { exits: 1 }], says: "1 of 2" },
  {
    status: 0,
    when: "it is filtered out",
    args: ["-m", "a", ...SALT],
    steps: [halfGood, { exits: 1 }],
    says: "1 of 1",
  },
  {
    status: 3,
    when: "all are ignored",
    args: ["--ignore", "*", ...SALT],
    steps: [halfGood],
    says: "no minion is left",
  },
  {
    status: 0,
    when: "a twin of its job fails",
    steps: [
      onBus(twin.publish, twin.fail(1.5, "a", BAD)),
      good,
      { logs: `return event: {'a': 'get_iter_returns for jid ${twin.jid} sent'}` },
    ],
    says: "2 of 2",
  },
  {
    status: 1,
    when: "it publishes nothing, and a twin succeeds",
    steps: [onBus(twin.publish, twin.ret(2, "a", GOOD), twin.ret(2, "b", GOOD))],
    says: "nothing was published",
  },
  {
    status: 1,
    when: "an --async target matches nobody",
    args: [...SALT, "--async"],
    steps: [{ prints: "No minions matched the target. No command was sent.\nExecuted command with job ID: 0" }],
    says: "no minion matched",
  },
  { status: 1, when: "no minion explains its error exit", steps: [good, { exits: 70 }], says: "status 70" },
  { status: 3, when: "it is killed", steps: [good, { dies: "SIGKILL" }], says: "killed by SIGKILL" },
  { status: 3, when: "the bus lacks its job", steps: [{ waitsFor: deploy.jid }], says: "did not see job" },
  {
    status: 3,
    when: "the listener dies, and misses a failure",
    args: [...HALF, ...SALT],
    steps: [{ killsListener: true }, halfGood, { exits: 1 }],
    says: "state.event was down",
  },
  {
    status: 0,
    when: "the listener dies, and the output shows the returns that it missed",
    steps: [
      publishes(cmd),
      { waitsForListener: true },
      { killsListener: true },
      { prints: "a:\n    done\nb:\n    done" },
    ],
    says: "2 of 2",
  },
  {
    status: 1,
    when: "only its output has a return from a silent minion",
    steps: [
      publishes(cmd, cmd.ret(2, "a"), cmd.probe(6, { b: null }), beacon(17)),
      { prints: "a:\n    done\nb:\n    done" },
    ],
    says: "b did not",
  },
  { status: 3, when: "it is a dry run", steps: [publishes(dry, dry.ret(2, "a", GOOD))], says: "dry run" },
  { status: 3, when: "it is a mock run", args: [...SALT, "mock=True"], steps: [good], says: "dry run" },
  {
    status: 0,
    when: "a dry run is allowed",
    args: ["--allow-dry-run", ...SALT],
    steps: [publishes(dry, dry.ret(2, "a", GOOD))],
    says: "1 of 1",
  },
  { status: 0, when: "a batch reaches all", steps: [pinged, wave(1, "a"), wave(9, "b")], says: "2 of 2" },
  {
    status: 3,
    when: "a batch stops after its first wave",
    args: [...HALF, ...SALT],
    steps: [pinged, wave(1, "a")],
    says: "never reached b",
  },
  {
    status: 1,
    when: "--failhard stops a batch, whatever the tolerance",
    args: [...HALF, ...SALT, "--failhard"],
    steps: [pinged, wave(1, "a", BAD), { exits: 2 }],
    says: "stopped at the failure of a, and never reached b",
  },
  {
    status: 3,
    when: "it prints returns, and logs no jid",
    steps: [onBus(cmd.publish, cmd.ret(2, "a"), cmd.ret(2, "b")), { prints: "a:\n    True\nb:\n    True" }],
    says: "did not log its jid",
  },
  {
    status: 1,
    when: "an expected SLS did not run",
    args: ["--expect-sls", "app,b:db", ...SALT],
    steps: [good],
    says: "1 of 2 minions succeeded; b did not; on b, no state of db",
  },
  { status: 3, when: "a batch only pings", steps: [pinged], says: "never reached a, b" },
  { status: 1, when: "one misses a batch's ping", steps: [pingedOnlyA, wave(17, "a")], says: "b did not" },
  {
    status: 0,
    when: "an orchestration succeeds, though its template pinged a dead minion",
    args: ORCHESTRATE,
    steps: [runnerStarts, pingedOnlyA, good, runnerEnds({ __jid__: deploy.jid })],
    says: "2 of 2",
  },
  {
    status: 0,
    when: "a step succeeds at its second attempt",
    args: ORCHESTRATE,
    steps: [
      runnerStarts,
      publishes(twin, twin.fail(0.95, "a", BAD), twin.ret(0.95, "b", GOOD)),
      good,
      runnerEnds({ __jid__: deploy.jid }),
    ],
    says: "2 of 2",
  },
  {
    status: 1,
    when: "a step's batch passes over a dead minion",
    args: ORCHESTRATE,
    steps: [runnerStarts, stepStarts(0.4), pingedOnlyA, wave(17, "a"), runnerEnds({})],
    says: "b did not",
  },
  {
    status: 0,
    when: "a step fails within the tolerance",
    args: [...HALF, ...ORCHESTRATE],
    steps: [runnerStarts, stepStarts(0.9), halfGood, stepFailed],
    says: "1 of 2",
  },
  {
    status: 1,
    when: "that step has failhard",
    args: [...HALF, ...ORCHESTRATE],
    steps: [runnerStarts, stepStarts(0.9, { failhard: true }), halfGood, stepFailed],
    says: "the job failed",
  },
  {
    status: 3,
    when: "a runner exits without returning",
    args: ORCHESTRATE,
    steps: [runnerStarts, good],
    says: "not seen to return",
  },
  {
    status: 2,
    when: "the listener cannot start",
    steps: [good],
    plan: { listenerError: "no access\nunclosed Runner <salt.runner.Runner>" },
    says: "no access",
  },
];

// A verdict must hold for seconds, so the cases of one status run side by side.
test.each([0, 1, 2, 3])("run exits with %i where it should, and leaves nothing running", async (expected) => {
  const check = async ({ when, args = SALT, steps, plan = {}, says }) => {
    const gate = startRun(args, steps, plan);
    expect.soft([await gate.status, verdictOf(gate)], when).toEqual([expected, expect.stringContaining(says)]);
    expect.soft(gate.survivors(), when).toEqual([]);
  };
  await Promise.all(CASES.filter(({ status }) => status === expected).map(check));
});

test("the command gets its words as they are, and its output stays out of the report", async () => {
  const gate = startRun(
    ["-f", "json", ...SALT, "$(x) *", "-a", "pam"],
    [onBus(twin.publish), good, { prints: "its own" }],
  );
  expect(await gate.status).toBe(0);
  expect(gate.commandArgs().slice(2)).toEqual(["*", "state.apply", "$(x) *", "-a", "pam"]);
  expect(JSON.parse(gate.stdout).jobs.map(({ jid }) => jid)).toEqual([deploy.jid]);
  expect(gate.stderr).toContain("its own\n");
});

test("the command's output is evidence", async () => {
  const prints = "b:\n    Minion did not return. [Not connected]";
  const gate = startRun(SALT, [publishes(deploy, deploy.ret(2, "a", GOOD)), { prints, exits: 1 }]);
  expect(await gate.status).toBe(1);
  expect(gate.stdout).toContain("not connected");
});

test("with --async it waits for a minion however much slower than its peers", async () => {
  const gate = startRun(
    [...SALT, "--async"],
    [
      onBus(deploy.publish, deploy.ret(2, "a", GOOD), beacon(200), beacon(400)),
      { prints: `Executed command with job ID: ${deploy.jid}` },
    ],
  );
  await until(() => gate.stderr.includes("1 ok, 1 not back yet (b)"));
  gate.emit(deploy.ret(500, "b", GOOD));
  expect(await gate.status).toBe(0);
});

describe("an end before the verdict", () => {
  const hanging = (how = {}) => [publishes(deploy), { hangs: how }];

  test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s reaches the command, and nothing is left running", async (signal) => {
    const gate = startRun(SALT, hanging());
    await until(() => gate.stderr.includes("the command hangs"));
    gate.child.kill(signal);
    expect(await gate.status).toBe(3);
    expect(gate.stderr).toContain(`the command got ${signal}`);
    expect(gate.survivors()).toEqual([]);
  });

  test("a second signal kills a command that outlives the first", async () => {
    const gate = startRun(SALT, hanging({ isStubborn: true }));
    await until(() => gate.stderr.includes("the command hangs"));
    gate.child.kill("SIGTERM");
    await until(() => gate.stderr.includes("the command got SIGTERM"));
    gate.child.kill("SIGTERM");
    expect(await gate.status).toBe(3);
    expect(gate.survivors()).toEqual([]);
  });

  test("the deadline ends the command", async () => {
    const gate = startRun(["--deadline", "4s", ...SALT], hanging());
    expect([await gate.status, verdictOf(gate)]).toEqual([3, expect.stringContaining("the deadline")]);
    expect(gate.survivors()).toEqual([]);
  });

  test("the command is not run while the listener hears nothing, and no earlier pass is left in --junit", async () => {
    const junit = join(scratch(), "junit.xml");
    writeFileSync(junit, "an earlier pass");
    const gate = startRun(["--deadline", "2s", "--junit", junit, ...SALT], [good], { isDeaf: true });
    expect(await gate.status).toBe(3);
    expect(gate.commandArgs()).toBeUndefined();
    expect(gate.survivors()).toEqual([]);
    expect(readFileSync(junit, "utf8")).toMatch(/<error message="the deadline .* not run"/);
  });
});

test.each([
  { args: ["salt", "-c", "/etc/other", "*", "state.apply"], says: "put -- before" },
  { args: ["--", "sh", "-c", "salt '*' state.apply"], says: "sh is neither" },
  { args: [...SALT, "--log-file=x"], says: "leave out --log-file" },
  { args: [...ORCHESTRATE, "-a", "pam"], says: "--eauth" },
  { args: ["--fail-on", "never", ...SALT], says: "cannot be used with --fail-on never" },
  { args: ["--expect-sls", "web*:", ...SALT], says: "--expect-sls takes" },
  { args: ["--fun", "test.*", ...SALT], says: "takes no --since" },
  { args: ["--junit", "/no/such/folder/junit.xml", ...SALT], says: "no such file" },
  { args: ["--", "/no/such/salt", "*", "state.apply"], says: "cannot start /no/such/salt" },
])("run refuses $args", async ({ args, says }) => {
  const gate = startRun(args, [good]);
  expect([await gate.status, verdictOf(gate)]).toEqual([2, expect.stringContaining(says)]);
  expect(gate.commandArgs()).toBeUndefined();
});

test.each([
  [1, [halfGood, { prints: "b failed", exits: 1 }]],
  [0, [good, { prints: "all is well" }]],
])("the status stays %i when nobody reads either output, as behind 2>&1 | head", async (status, steps) => {
  const run = startRun(SALT, steps);
  run.child.stdout.destroy();
  run.child.stderr.destroy();
  expect([await run.status, run.survivors()]).toEqual([status, []]);
});
