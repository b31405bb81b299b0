import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { reportOf, saltscope, scratch, scratchFile, startSaltscope, until } from "../support/command.js";
import { PATIENCE, useFleet } from "./fleet.js";

const EDIT = "PermitRootLogin by-hand";
const step = (id, fields) => `${id}:\n  salt.state:\n${fields.map((field) => `    - ${field}\n`).join("")}`;
const call = (fun, ...arg) => `${fun}:\n  salt.function:\n    - tgt: web1\n    - arg: ${JSON.stringify(arg)}\n`;

const statesIn = (folder) => ({
  top: "base:\n  '*':\n    - ssh\n",
  ssh: `sshd_config:
  file.managed:
    - name: ${folder}/{{ grains['id'] }}.conf
    - contents: PermitRootLogin no
heartbeat:
  cmd.run:
    - name: 'true'
steady:
  test.nop
`,
  good: "fine:\n  test.succeed_with_changes\n",
  bad: "broken:\n  test.{{ 'fail' if grains.id == 'web2' else 'succeed' }}_without_changes\n",
  hopeless: "broken:\n  test.fail_without_changes\n",
  // It runs until the test lets it go.
  held: `wait:\n  cmd.run:\n    - name: touch ${folder}/began-{{ grains.id }}; until test -e ${folder}/go; do sleep 0.2; done\n`,
  rollout: step("canary", ["tgt: web1", "sls: good"]) + step("rest", ["tgt: 'web*'", "sls: good", "batch: 1"]),
  // Salt calls each of these a success.
  hollow:
    call("cmd.script", "salt://nosuch.sh") +
    call("cp.get_file", "salt://nosuch.tar", `${folder}/copy`) +
    step("rehearsal", ["tgt: web2", "sls: good", "test: True"]),
  halted: step("canary", ["tgt: 'web*'", "sls: bad", "failhard: True"]) + step("rest", ["tgt: 'web*'", "sls: good"]),
});

const fleet = useFleet({ web1: "web", web2: "web" }, statesIn);
const flag = (name) => join(fleet.folder, name);
const haveBegun = () => until(() => existsSync(flag("began-web1")) && existsSync(flag("began-web2")), PATIENCE);
const letGo = () => writeFileSync(flag("go"), "");

function place(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  onTestFinished(() => rmSync(path));
}
const configure = (text) => place(join(fleet.masterRoot, "etc/salt/master.d/test.conf"), text);
const QUIET_LOG = `log_granular_levels: {salt: warning}\nlog_fmt_logfile: "'%(name)s' %(message)s"\n`;

beforeEach(() => {
  for (const name of ["go", "began-web1", "began-web2"]) rmSync(flag(name), { force: true });
});

function start(command, ...options) {
  const args = ["run", "--format", "json", "--deadline", "4m", ...options, "--", ...command.split(" ")];
  const gate = startSaltscope(args, { stdin: "ignore", env: fleet.env });
  const result = gate.status.then((status) => ({
    status,
    verdict: gate.stderr.trim().split("\n").at(-1),
    report: JSON.parse(gate.stdout),
  }));
  return Object.assign(gate, { result });
}
const run = (...args) => start(...args).result;
const ends = (status, words) => ({ status, verdict: expect.stringContaining(words) });
const funsOf = ({ report }) => [...new Set(report.jobs.map(({ fun }) => fun))];

const gistOf = ({ changes }) =>
  changes.states
    .map(({ kind, id, minions }) => `${kind} ${id} ${minions.map((each) => `${each.id} ${each.count}/${each.runs}`)}`)
    .sort();

// It reads the whole job cache, so it comes before any other state run.
test("changes names a file that was edited by hand, from the bus, the recorder, the job cache and printed output", async () => {
  const fileOf = (id) => join(fleet.folder, `${id}.conf`);
  for (const id of ["web1", "web2"]) writeFileSync(fileOf(id), "PermitRootLogin no\n");

  const recording = join(scratch(), "bus");
  const recorder = startSaltscope(["--save", recording]);
  let [bus, printed] = ["", ""];
  fleet.spawn("listener", "salt-run", ["state.event"], "pipe").stdout.on("data", (chunk) => {
    bus += chunk;
    recorder.child.stdin.write(chunk);
  });
  onTestFinished(() => fleet.kill("listener"));
  await until(async () => (await fleet.run("salt", "web1", "test.true")) && bus.includes("/ret/web1"), PATIENCE);
  const salt = async (...args) => {
    printed += `$ salt '*' ${args.join(" ")}\n${(await fleet.run("salt", "-t", "60", "*", ...args)).stdout}`;
  };

  await salt("state.apply");
  appendFileSync(fileOf("web1"), `${EDIT}\n`);
  await salt("state.apply");
  expect(readFileSync(fileOf("web1"), "utf8")).not.toContain(EDIT);
  await salt("state.highstate");
  appendFileSync(fileOf("web2"), `${EDIT}\n`);
  await salt("state.apply", "test=True");
  await salt("test.version");
  await fleet.run("salt-run", "manage.versions");
  await until(() => bus.includes('"Master": "'), PATIENCE);
  recorder.child.stdin.end();
  await recorder.status;

  const { release } = fleet;
  const capture = scratchFile(bus);
  const jobCache = join(fleet.masterRoot, "var/cache/salt/master/jobs");
  for (const inputs of [[capture], [recording], [jobCache], [scratchFile(printed)], [jobCache, capture]]) {
    const report = reportOf(["changes", ...inputs]);
    expect(gistOf(report), `${inputs}`).toEqual([
      "drift heartbeat web1 1/1,web2 1/1",
      "drift sshd_config web2 1/1",
      "every-run heartbeat web1 3/3,web2 3/3",
      "occasional sshd_config web1 1/3",
    ]);
    expect(report.minions.filter(({ id }) => id.startsWith("web"))).toMatchObject([
      { release, drift: 1, highstate: { status: "succeeded", changed: 1 } },
      { release, drift: 2, highstate: { status: "succeeded", changed: 1 } },
    ]);
    expect(report.findings.map(({ code }) => code)).not.toContain("minion-newer");
    expect(JSON.stringify(report)).not.toContain(EDIT);
    expect(saltscope(["changes", ...inputs]).stdout).toMatch(
      /sshd_config: \S+web1\.conf +file\.managed .*1 of 3 .*web1/,
    );
    expect(saltscope(["changes", "--show-data", ...inputs]).stdout).toContain(`-${EDIT}`);
  }
  const older = reportOf(["--salt-version", "3005.1", capture]);
  expect(older.findings.filter(({ code }) => code === "minion-newer")).toHaveLength(2);
});

test("a good deploy passes, also with --async, and however the master logs", async () => {
  configure(QUIET_LOG);
  for (const command of ["salt web* state.apply good", "salt --async web* state.apply good"])
    expect(await run(command)).toMatchObject({ ...ends(0, "2 of 2"), report: { jobs: [{ sls: "good" }] } });
});

test("a batch is followed through its waves, however long the pause between them", async () => {
  configure(QUIET_LOG);
  const result = await run("salt web* -b 1 --batch-wait 4 state.apply good");
  expect(result).toMatchObject(ends(0, "2 of 2"));
  expect(result.report.batches).toMatchObject([{ waves: [{ size: 1 }, { size: 1 }] }]);
});

test("a batch that stops at a failure names the minion that it never reached", async () => {
  const junit = join(scratch(), "junit.xml");
  const result = await run("salt web* -b 1 --failhard state.apply hopeless", "--min-success", "50%", "--junit", junit);
  expect(result).toMatchObject(ends(1, "the batch stopped"));
  expect(readFileSync(junit, "utf8")).toContain("the batch never sent it the job");
});

test("an orchestration is followed through its steps and their batches", async () => {
  configure(QUIET_LOG);
  const result = await run("salt-run state.orchestrate rollout");
  expect(result).toMatchObject(ends(0, "2 of 2"));
  expect(funsOf(result)).toEqual(["runner.state.orchestrate", "state.sls", "test.ping"]);
});

test("an orchestration that a step cut short fails, whatever the tolerance", async () => {
  expect(await run("salt-run state.orchestrate halted", "--min-success", "50%")).toMatchObject(ends(1, "job failed"));
});

test("a failed state fails the gate, unless it is within the tolerance", async () => {
  expect(await run("salt web* state.apply bad")).toMatchObject({
    ...ends(1, "web2 did not"),
    report: { findings: [{ code: "state-failed", minions: ["web2"] }] },
  });
  expect(await run("salt web* state.apply bad", "--min-success", "50%")).toMatchObject(ends(0, "1 of 2"));
});

test("steps that only seem to succeed fail the gate", async () => {
  const result = await run("salt-run state.orchestrate hollow");
  expect(result).toMatchObject(ends(1, "the step rehearsal ran in test mode"));
  const titles = result.report.findings.map(({ title }) => title).join("\n");
  for (const name of ["salt://nosuch.sh", "salt://nosuch.tar"]) expect(titles).toContain(name);
});

test("a request that gets a 404 fails the gate", async () => {
  const server = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const result = await run(`salt web1 http.query http://127.0.0.1:${server.address().port}/health`);
  expect(result).toMatchObject({
    status: 1,
    report: { findings: [{ error: { message: expect.stringContaining("404") } }] },
  });
});

test("a minion that lacks an expected SLS fails the gate", async () => {
  const result = await run("salt web* state.apply good", "--expect-sls", "good,web2:ssh", "--expect-changes");
  expect(result).toMatchObject(ends(1, "1 of 2 minions succeeded; web2 did not; on web2, no state of ssh"));
});

test("a pillar's error is read from the master's log", async () => {
  place(flag("pillar/top.sls"), "base:\n  web1: [broken]\n");
  place(flag("pillar/broken.sls"), "a: b: c\n");
  const { status, report } = await run("salt web1 pillar.items");
  expect(status).toBe(1);
  const [{ error, evidence }] = report.findings;
  expect(error.message).toContain("mapping values are not allowed");
  const { file, line } = evidence.find((each) => each.line !== null);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("broken");
});

test("the listeners of earlier gates are no failed jobs in the job cache", () => {
  const { jobs } = reportOf(["--master-root", fleet.masterRoot]);
  expect(jobs.map(({ fun }) => fun)).toContain("runner.event.send");
  expect(jobs.map(({ fun }) => fun)).not.toContain("runner.state.event");
});

test("a mistyped target fails, also in a batch", async () => {
  for (const command of ["salt wbe* state.apply good", "salt wbe* -b 1 state.apply good"])
    expect(await run(command)).toMatchObject(ends(1, "no minion matched"));
});

test("somebody else's failing job does not count, though its target, function and user are the same", async () => {
  const gate = start("salt web* state.apply held");
  await haveBegun();
  expect((await fleet.run("salt", "web*", "state.apply", "held")).status).toBe(1);
  letGo();
  expect(await gate.result).toMatchObject({
    ...ends(0, "2 of 2"),
    report: { jobs: [{ sls: "held" }], findings: [] },
  });
});

// These leave web2 and then the master down, so they come last.
test("a minion that is killed in mid-job fails the gate, long before the deadline", async () => {
  const gate = start("salt web* state.apply held");
  await haveBegun();
  await fleet.kill("web2");
  letGo();
  const result = await gate.result;
  expect(result).toMatchObject(ends(1, "web2 did not"));
  expect(result.report.jobs[0].minions).toMatchObject([{ status: "succeeded" }, { id: "web2", status: "silent" }]);
});

test("a silent minion's denied key is read from the master's keys", async () => {
  configure("gather_job_timeout: 1\n");
  place(join(fleet.masterRoot, "etc/salt/pki/master/minions_denied/web2"), "another key");
  expect((await run("salt -t 1 web2 test.ping")).report.findings).toMatchObject([
    { minions: ["web2"], title: expect.stringContaining("denied") },
  ]);
});

test("a master that is down is said to be down", async () => {
  await fleet.kill("master");
  const gate = startSaltscope(["run", "--", "salt", "web1", "test.ping"], { stdin: "ignore", env: fleet.env });
  expect([await gate.status, gate.stderr]).toEqual([2, expect.stringContaining("the master is down")]);
});
