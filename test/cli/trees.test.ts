import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { Analysis } from "../../src/analysis.js";
import { Progress } from "../../src/cli/progress.js";
import { attachmentsOf, findPlaces } from "../../src/cli/sources/files.js";
import { inflate } from "../../src/cli/sources/inflate.js";
import { readAttachments } from "../../src/input/attachments.js";
import { renderJunit } from "../../src/render/junit.js";
import { capture, job, states } from "../support/bus.js";
import { reportOf, saltscope, scratch, scratchFile } from "../support/command.js";
import { publishes, startRun } from "../support/gate.js";

const apply = job(0, "state.apply", ["web1"]);
const motd = { id: "motd", name: "motd", fun: "test.nop", __sls__: "app" };
const failedWith = (comment) =>
  capture(apply.publish, apply.fail(1, "web1", states({ ...motd, result: false, comment }), 2));
const [FAILED, HEALTHY] = [failedWith("no"), capture(apply.publish, apply.ret(1, "web1", states(motd)))];
const SLS = "# The message of the day\nmotd:\n  test.nop\n";
const ERROR = "2026-03-01 10:00:00,000 [salt.state       :321 ][ERROR   ][70] No space left on device\n";

function folderWith(files) {
  const root = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

const zipWith = (files) =>
  scratchFile(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))),
    "tree.zip",
  );

async function reportOn(run, ...paths) {
  const analysis = new Analysis();
  const { files } = findPlaces([...(run ? [scratchFile(run)] : []), ...paths], analysis.reading);
  await readAttachments(attachmentsOf(files, new Progress(() => 0)), analysis.reading, { inflate });
  return analysis.report();
}

const LAYOUTS = [
  { is: "a copy of /srv", at: "salt/app/init.sls", others: ["pillar/app.sls", "pillar/top.sls"] },
  {
    is: "a checkout",
    at: "app.sls",
    others: ["top.sls", "pillar/app.sls", ".kitchen/x/top.sls", ".kitchen/x/app.sls"],
  },
  { is: "a download of a checkout", at: "site-main/app/init.sls", others: ["site-main/README.md"] },
  { is: "a formula", at: "app/init.sls", others: ["FORMULA", "test/salt/pillar/app.sls"] },
  { is: "formulas beside states", at: "formulas/app-formula/app/init.sls", others: ["salt/top.sls"] },
  { is: "a folder for each saltenv", at: "srv/salt/base/app.sls", others: ["srv/salt/dev/app.sls"] },
  {
    is: "a bundle with its own roots",
    at: "m/opt/b/app.sls",
    others: ["m/opt/a/app.sls", "m/srv/salt/app.sls"],
    config: "m/etc/salt/master",
  },
];

test.each(LAYOUTS)("a state is found in $is, as a folder and as an archive", async ({ at, others, config }) => {
  const files = Object.fromEntries([at, ...others].map((name) => [name, SLS]));
  if (config) files[config] = "file_roots:\n  base: [/opt/b, /opt/a]\n";
  for (const tree of [folderWith(files), zipWith(files)]) {
    const { findings, input } = await reportOn(FAILED, tree);
    expect(findings).toMatchObject([{ places: [{ file: `${tree}/${at}`, line: 2 }] }]);
    expect(input.omissions).toEqual([]);
  }
});

test("a state is found in a file that came alone", async () => {
  const file = join(folderWith({ "x/app/init.sls": SLS }), "x/app/init.sls");
  expect((await reportOn(FAILED, file)).findings).toMatchObject([{ places: [{ file, line: 2 }] }]);
});

test("a tree beside a healthy run is neither unread nor searched for errors", async () => {
  const files = {
    "README.md": ERROR,
    "requirements.txt": "salt\n",
    "top.sls": "base:\n  'a,b':\n    - app\n",
    "app/init.sls": `# ${ERROR}`,
    "app/files/sample.log": ERROR,
    "app/master.d/x.conf": "nodegroups:\n  web: L@web*\n",
    "deploy.yml": "script: |\n  $ salt '*' state.apply\n",
    "app/release.zip": zipSync({ "notes.txt": Buffer.from(ERROR) }),
    "app/logo.png": "\x89PNG\r\n",
    "conf/master": "# A comment\nworker_threads: 9\n",
    ".git/logs/HEAD": ERROR,
  };
  for (const tree of [folderWith(files), zipWith(files)])
    expect(await reportOn(HEALTHY, tree)).toMatchObject({ findings: [], summary: { assessment: "healthy" } });
});

test.each(["run.txt", "logs/events.log", "hosts/web1/bus.2"])(
  "a run that was saved in a checkout as %s is read",
  async (name) => {
    const files = { "app.sls": SLS, [name]: FAILED };
    for (const tree of [folderWith(files), zipWith(files)])
      expect((await reportOn(undefined, tree)).findings).toMatchObject([{ places: [{ line: 2 }] }]);
  },
);

test("a ticket's note beside an SLS is read, though it has no sign of Salt", async () => {
  const files = {
    "ticket/init.sls": SLS,
    "ticket/error.txt": "Salt request timed out. The master is not responding.\n",
  };
  for (const tree of [folderWith(files), zipWith(files)])
    expect((await reportOn(undefined, tree)).findings).toMatchObject([{ reason: "master-not-responding" }]);
});

test("a link is followed inside the folder, and not out of it", async () => {
  const outside = folderWith({ "app/init.sls": SLS, "minion.log": ERROR });
  const [inner, outer] = [0, 1].map(() => folderWith({ "salt/top.sls": "", "vendor/x/init.sls": SLS }));
  symlinkSync("../vendor/x", join(inner, "salt/app"));
  symlinkSync("..", join(inner, "salt/loop"));
  symlinkSync(join(outside, "app"), join(outer, "salt/app"));
  symlinkSync(join(outside, "minion.log"), join(outer, "minion.log"));
  expect((await reportOn(FAILED, inner)).findings[0].places).toMatchObject([{ file: `${inner}/salt/app/init.sls` }]);
  const { findings, input } = await reportOn(FAILED, outer);
  expect(findings.map(({ places = [] }) => places)).toEqual([[]]);
  expect(input.omissions).toMatchObject([{ file: `${outer}/minion.log`, why: expect.stringContaining("link out") }]);
});

test("a secret of the pillar or the configuration is masked where an error repeats it", async () => {
  const tree = folderWith({
    "srv/pillar/db.sls": "db:\n  password: Swordf1sh-x7\n",
    "etc/salt/master": "mysql.pass: Swordf1sh-q9\n",
  });
  const run = failedWith("Swordf1sh-x7 and Swordf1sh-q9 were refused");
  expect(JSON.stringify(await reportOn(run))).toContain("Swordf1sh");
  expect(JSON.stringify(await reportOn(run, tree))).not.toContain("Swordf1sh");
});

test("--master-root follows nested includes to the roots, and passes over a broken file", () => {
  const root = folderWith({
    "etc/salt/master.d/a.conf": "include: /etc/more/*/roots\n",
    "etc/salt/master.d/b.conf": "a: b: c\n",
    "etc/more/x/roots": "file_roots: {base: [/opt/states]}\npki_dir: /opt/pki\n",
    "opt/pki/minions/web1": "KEY",
    "opt/states/app.sls": SLS,
  });
  const { findings, notes } = reportOf(["--master-root", root], { input: FAILED });
  expect(findings).toMatchObject([{ places: [{ file: `${root}/opt/states/app.sls`, line: 2 }] }]);
  expect(notes.join()).not.toContain("master's keys:");
});

test("--format github marks the line in the checkout, and a capture's text starts no command", () => {
  const root = folderWith({ "a,b/top.sls": "", "a,b/app.sls": SLS });
  const run = scratchFile(failedWith("100% bad\n::add-mask::x"));
  const { stdout, status } = saltscope(["-f", "github", run, root], { env: { GITHUB_WORKSPACE: root } });
  expect(stdout).toMatch(/^::error file=a%2Cb\/app\.sls,line=2,title=saltscope state-failed::.*100%25 bad.*\n$/);
  expect(status).toBe(1);
});

test("a JUnit case has its finding's file and line", async () => {
  const { findings } = await reportOn(FAILED, folderWith({ "app.sls": SLS }));
  const gate = { state: "failed", reason: "", minions: [{ id: "web1", outcome: "failed", seconds: 1 }] };
  expect(renderJunit("deploy", gate, findings)).toMatch(/name="web1" file="[^"]+\/app\.sls" line="2"/);
});

test("run finds the tree by the configuration that its command is given", async () => {
  const tree = folderWith({ "app.sls": SLS });
  const config = folderWith({ master: `file_roots:\n  base: [${tree}]\n` });
  const deploy = job(1, "state.apply", ["web1"]);
  const failure = deploy.fail(2, "web1", states({ ...motd, result: false, comment: "no" }), 2);
  const args = ["-f", "github", "--", "salt", "-c", config, "*", "state.apply"];
  const gate = startRun(args, [publishes(deploy, failure), { exits: 1 }]);
  expect(await gate.status).toBe(1);
  expect(gate.stdout).toContain(`::error file=${tree}/app.sls,line=2,`);
});

test("a tree alone is refused, with the reason", () => {
  const { status, stderr } = saltscope([folderWith({ "app.sls": SLS, "etc/salt/master": "nodegroups: {a: b}\n" })]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("read only to explain a run")]);
});
