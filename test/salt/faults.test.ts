import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { recordsOf, reportOf, scratchFile, startSaltscope, until } from "../support/command.js";
import { textOf } from "../support/fixtures.js";
import { PATIENCE, useFleet } from "./fleet.js";

const ROLES = { web1: "web", web2: "web", db1: "db" };
const STATES = {
  good: "fine:\n  test.succeed_with_changes\n",
  tunnels:
    "{% set peers = salt['mine.get']('gone', 'network.ip_addrs').values()|list %}\n{% if 'eth0' in peers[0] %}\ntunnel:\n  test.nop\n{% endif %}\n",
  slow: "wait:\n  cmd.run:\n    - name: sleep 25\n",
  migrate: "migrate:\n  cmd.run:\n    - name: echo 'table is locked' >&2; exit 2\n",
  rollout:
    "deploy:\n  salt.state:\n    - tgt: web1\n    - sls: migrate\nenable:\n  salt.function:\n    - name: test.ping\n    - tgt: web1\n    - require:\n      - salt: deploy\n",
};

/** Of each series, the last release whose master lists a minion that it has no data for. */
const LAST_TO_LIST_UNCACHED = { 3006: 25, 3007: 14, 3008: 1 };

const REACTORS = {
  "shop/echo": "echo:\n  local.test.echo:\n    - tgt: {{ data['id'] }}\n    - arg: [hello]\n",
  "shop/grain": "ping:\n  local.test.ping:\n    - tgt: 'role:web'\n",
  "shop/render": "echo:\n  local.test.echo:\n    - tgt: {{ data['host'] }}\n",
  "shop/mispelt": "ping:\n  local.test.ping:\n    - tgt: web1\n",
};

const fleet = useFleet(ROLES, () => STATES, { reactors: REACTORS });

/** Pipes `salt-run state.event` into saltscope, and returns once a job has been seen to pass through. */
async function listen(...args) {
  const listener = fleet.spawn("listener", "salt-run", ["state.event"], "pipe");
  onTestFinished(() => fleet.kill("listener"));
  const live = startSaltscope(["--format", "ndjson", ...args]);
  let capture = "";
  listener.stdout.on("data", (chunk) => {
    capture += chunk;
    live.child.stdin.write(chunk);
  });
  await until(async () => (await fleet.run("salt", "web1", "test.true")) && capture.includes("/ret/web1"), PATIENCE);
  const record = (type, test) =>
    until(() => recordsOf(live).find((each) => each.type === type && test(each[type]))?.[type], PATIENCE);
  return {
    capture: () => capture,
    finding: (code) => record("finding", (finding) => finding.code === code),
    job: (test) => record("job", test),
    async end() {
      live.child.kill("SIGINT");
      return { status: await live.status, records: recordsOf(live) };
    },
  };
}

/** Runs, through a shell and as they are printed, the suggestions that are meant for the master. */
async function follow(suggestions) {
  const results = [];
  for (const { command, argv } of suggestions)
    if (/^salt(-run|-key)?$/.test(argv?.[0])) results.push({ command, ...(await fleet.shell(command)) });
  for (const { command, stdout, stderr } of results) {
    expect(`${command}\n${stdout}${stderr}`).not.toMatch(
      /is not available|Usage:|invalid arguments|caused an exception|No minions matched/i,
    );
  }
  return results;
}

test("a healthy fleet raises no alarm, in plain jobs and in a batch", async () => {
  const bus = await listen();
  await fleet.run("salt", "-G", "role:web", "state.apply", "good");
  await fleet.run("salt", "-b", "2", "*", "cmd.run", "echo batch");
  await fleet.run("salt", "*", "test.sleep", "7");
  expect((await bus.job(({ fun }) => fun === "test.sleep")).counts.succeeded).toBe(3);
  const { status, records } = await bus.end();
  expect(records.filter(({ type }) => type === "finding")).toEqual([]);
  expect(status).toBe(0);
  const { batches } = reportOf([], { input: bus.capture() });
  expect(batches.map(({ waves }) => waves.reduce((sum, { size }) => sum + size, 0))).toEqual([3]);
});

test("reactors are followed from their events, to the job or to the link that broke", async () => {
  const bus = await listen();
  // The reactor takes events in turn, so the last one's job shows that it is done with the others.
  for (const tag of ["shop/grain", "shop/render", "shop/misspelt", "shop/echo"])
    await fleet.run("salt", "web1", "event.send", tag, "host=web2");
  await bus.job(({ fun }) => fun === "test.echo");
  await bus.end();
  const inputs = [scratchFile(bus.capture()), join(fleet.masterRoot, "var/log/salt/master")];
  const { reactors, findings } = reportOf(["reactors", ...inputs, "--master-root", fleet.masterRoot]);
  expect(reactors.configured).toMatchObject([
    { tag: "shop/echo", matched: 1, ran: 1, failed: 0 },
    { tag: "shop/grain", matched: 1, ran: 0 },
    { tag: "shop/render", matched: 1, ran: 0, errors: 1 },
    { tag: "shop/mispelt", matched: 0 },
  ]);
  expect(findings.map(({ suspects }) => suspects?.[0].name)).toEqual(
    expect.arrayContaining(["target-type-missing", "event-key-missing", "tag-differs"]),
  );
});

test("a missing cache is found, confirmed from the master's records, and ended by the suggested fix", async () => {
  fleet.removeCache("web2");
  const bus = await listen("--master-root", fleet.masterRoot);
  await fleet.run("salt", "-G", "role:db", "test.ping");
  await fleet.run("salt", "-G", "role:web", "test.ping");
  const [series, patch] = fleet.release.split(".").map(Number);
  const code = patch <= LAST_TO_LIST_UNCACHED[series] ? "missing-cache" : "unexpected-return";
  const finding = await bus.finding(code);
  expect(finding).toMatchObject({ minions: ["web2"], why: expect.stringContaining("Confirmed") });

  const [grains] = await follow(finding.check);
  expect(JSON.parse(grains.stdout)).toEqual({ web2: {} });
  const keys = (await fleet.run("salt-key", "--out=json")).stdout;
  const remote = reportOf([scratchFile(bus.capture()), scratchFile(keys), scratchFile(grains.stdout)]);
  expect(remote.findings).toMatchObject([{ code, why: expect.stringContaining("Confirmed") }]);

  await follow(finding.fix);
  await until(async () => "role" in JSON.parse((await follow(finding.check))[0].stdout).web2, PATIENCE);
  const mended = bus.capture().length;
  await fleet.run("salt", "-G", "role:db", "test.echo", "db");
  await fleet.run("salt", "-G", "role:web", "test.echo", "web");
  await bus.job(({ fun, target }) => fun === "test.echo" && target === "role:web");
  const after = reportOf([], { input: bus.capture().slice(mended) });
  expect(after.findings).toEqual([]);
  expect(after.jobs.filter(({ fun }) => fun === "test.echo").map(({ minions }) => minions.map(({ id }) => id))).toEqual(
    [["db1"], ["web1", "web2"]],
  );
});

test("a render error names the SLS, its line and the mine, and a failed state its real error", async () => {
  const bus = await listen();
  const printed = await fleet.run("salt", "web1", "state.apply", "tunnels");
  const finding = await bus.finding("render-error");
  expect(finding.error).toMatchObject({
    sls: "base:tunnels",
    line: 2,
    reads: [{ source: "mine", name: "network.ip_addrs" }],
  });
  expect(await follow(finding.check)).toMatchObject([
    { command: expect.stringMatching(/mine\.get .* network\.ip_addrs/), stdout: "web1:\n    ----------\n" },
  ]);
  expect(reportOf([], { input: printed.stdout }).findings).toMatchObject([{ id: finding.id }]);

  await fleet.run("salt-run", "state.orchestrate", "rollout");
  const failed = await bus.finding("state-failed");
  expect(failed.error).toMatchObject({ stateId: "migrate", message: "table is locked" });
  expect((await follow([...failed.check, ...failed.fix])).map(({ stdout }) => stdout)).toEqual([
    expect.stringContaining("table is locked"),
    expect.stringContaining("would have been executed"),
  ]);
  const { steps } = await bus.job(({ kind }) => kind === "runner");
  expect(steps).toMatchObject([
    { id: "deploy", status: "failed", job: expect.any(String) },
    { id: "enable", status: "skipped" },
  ]);
});

test("the suggestions for other failures are commands that Salt accepts", async () => {
  const bus = await listen();
  const faults = {
    "sls-not-found": ["state.apply", "nosuch"],
    "no-top-match": ["state.highstate"],
    "function-unavailable": ["test.nosuch"],
    exception: ["test.exception"],
    "nonzero-exit": ["cmd.run", "exit 3"],
  };
  for (const [code, call] of Object.entries(faults)) {
    await fleet.run("salt", "db1", ...call);
    const { check, fix } = await bus.finding(code);
    // The stored return of an exception rightly holds the words that mark a bad suggestion.
    expect(
      await follow([...check, ...fix].filter(({ argv }) => code !== "exception" || argv?.[0] === "salt")),
    ).not.toEqual([]);
  }
});

test("a restart in mid-job is told from a minion that is down", async () => {
  const bus = await listen();
  const flag = join(fleet.folder, "go");
  const job = fleet.run("salt", "web*", "cmd.run", `until test -e ${flag}; do sleep 0.5; done`);
  await until(() => /ret\/web2\t.*"pid"/.test(bus.capture()), PATIENCE);
  await fleet.kill("web2");
  await fleet.startMinion("web2");
  // web1 keeps the client asking, until web2 has answered that it does not run the job.
  await until(() => /ret\/web2\t.*"return": \{\}/.test(bus.capture()), PATIENCE);
  writeFileSync(flag, "");
  await job;
  const finding = await bus.finding("minion-restarted");
  expect(finding).toMatchObject({ minions: ["web2"], confidence: "high" });
  await follow(finding.check);
  expect((await bus.end()).status).toBe(1);
});

test("the gate listens by itself, and passes a job that succeeds", async () => {
  const jid = "deploy-of-the-test-suite";
  const gate = startSaltscope(
    ["job", jid, "--wait", "--deadline", "2m", "--format", "ndjson", "--metrics", "0", "--log-level", "info"],
    { stdin: "ignore", env: fleet.env },
  );
  const port = await until(() => /"port":(\d+)/.exec(gate.stderr)?.[1]);
  const hasHeard = async () =>
    !(await (await fetch(`http://127.0.0.1:${port}/metrics`)).text()).includes("\nsaltscope_events_total 0");
  await until(async () => (await fleet.run("salt", "web1", "test.true")) && hasHeard(), PATIENCE);
  await fleet.run(
    "python",
    "-c",
    `import salt.client; salt.client.get_local_client("${fleet.env.SALT_CONFIG_DIR}/master").cmd_async("web*", "test.sleep", [2], jid="${jid}")`,
  );
  expect(await gate.status).toBe(0);
  expect(gate.stderr).toContain("2 of 2 minions succeeded");
});

test("a run that waits in the queue is not lost", async () => {
  const bus = await listen();
  await fleet.run("salt", "web2", "state.apply", "slow", "--async");
  await until(() => bus.capture().includes("minion/refresh/web2"), PATIENCE);
  await fleet.run("salt", "web2", "state.apply", "good", "queue=True");
  await until(() => /ret\/web2\t.*test_\|-fine/.test(bus.capture()), PATIENCE);
  const { records } = await bus.end();
  expect(records.filter(({ finding }) => finding?.severity === "error")).toEqual([]);
  const queued = reportOf([], { input: bus.capture() }).jobs.find(
    ({ sls, origin }) => sls === "good" && origin === "publish",
  );
  expect(queued.minions).toMatchObject([{ id: "web2", status: "succeeded" }]);
});

test("the job cache has true times, and shows a run that a minion missed", async () => {
  await fleet.kill("db1");
  const jid = /\d{20}/.exec((await fleet.run("salt", "*", "state.apply", "good", "--async")).stdout)[0];
  await fleet.startMinion("db1");
  await fleet.run("salt", "db1", "state.apply", "good");
  const read = () => reportOf(["--master-root", fleet.masterRoot]);
  const report = await until(() => [read()].find(({ jobs }) => jobs.find((job) => job.jid === jid).settled), PATIENCE);
  expect(report.jobs.find((job) => job.jid === jid).counts).toMatchObject({ succeeded: 2, silent: 1 });
  const slept = report.jobs.find(({ fun, counts }) => fun === "test.sleep" && counts.succeeded === 3);
  for (const { seconds } of slept.minions) expect(seconds).toBeGreaterThanOrEqual(7);
  expect(report.jobs.flatMap(({ minions }) => minions).filter(({ seconds }) => seconds < 0)).toEqual([]);
  expect(report.minions.filter(({ lastSeen }) => lastSeen === null)).toEqual([]);
});

test("a restart of the master in mid-job is the master's fault, and no minion's", async () => {
  const bus = await listen();
  const job = fleet.run("salt", "*", "cmd.run", "sleep 14");
  await until(() => bus.capture().match(/ret\/\w+\t.*"pid"/g)?.length >= 3, PATIENCE);
  await fleet.kill("master");
  await fleet.startMaster();
  await job;
  await until(async () => (await fleet.run("salt", "*", "test.ping")).stdout.match(/True/g)?.length === 3, PATIENCE);
  const { findings } = reportOf([], { input: bus.capture() });
  expect(findings).toMatchObject([{ reason: "master-restarted", scope: "fleet" }]);
});

test("a minion's log alone shows that the master's key is not the one that it knows", async () => {
  await fleet.kill("db1");
  const keys = join(fleet.folder, "db1/etc/salt/pki/minion");
  copyFileSync(join(keys, "minion.pub"), join(keys, "minion_master.pub"));
  writeFileSync(fleet.logOf("db1"), "");
  fleet.spawnMinion("db1");
  await until(() => textOf(fleet.logOf("db1")).includes("did not authenticate"), PATIENCE);
  expect(reportOf([fleet.logOf("db1")]).findings[0]).toMatchObject({ reason: "master-key-changed" });
  await fleet.kill("db1");
  rmSync(join(keys, "minion_master.pub"));
  await fleet.startMinion("db1");
});

test("a minion that is down is offline, on the bus and in the job cache, until its key is deleted", async () => {
  const bus = await listen("--master-root", fleet.masterRoot);
  await fleet.kill("web2");
  await fleet.run("salt", "-G", "role:web", "cmd.run", "echo down");
  const finding = await bus.finding("offline");
  expect(finding.minions).toEqual(["web2"]);

  const cached = reportOf([join(fleet.masterRoot, "var/cache/salt/master/jobs"), "--master-root", fleet.masterRoot]);
  expect(cached.jobs.find(({ key }) => key === finding.jobs[0]).minions).toMatchObject([
    { id: "web1", status: "succeeded" },
    { id: "web2", status: "silent", cause: "offline" },
  ]);
  expect(cached.findings.map(({ code }) => code)).toContain("render-error");

  await fleet.shell(`echo y | ${finding.fix.at(-1).command}`);
  expect(JSON.parse((await fleet.run("salt-key", "--out=json")).stdout).minions).toEqual(["db1", "web1"]);
});
