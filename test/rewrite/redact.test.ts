import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { capture, event, job, states } from "../support/bus.js";
import { saltscope, scratch, scratchFile } from "../support/command.js";
import { ALL_FOLDERS, cases, fixturePath, samplePath, textOf, verdictsOf } from "../support/fixtures.js";
import { gistOf } from "../support/routes.js";

const SECRETS = fixturePath("failures/secrets.log");

test.each(cases(...ALL_FOLDERS))("$name keeps its verdicts when redacted, and when anonymized", ({ path, text }) => {
  const original = analyze(text);
  const redacted = analyze(saltscope(["redact", path]).stdout);
  expect(verdictsOf(redacted)).toEqual(verdictsOf(original));
  expect(gistOf(redacted)).toEqual(gistOf(original));

  const mapping = join(scratch(), "mapping.json");
  const { stdout } = saltscope(["redact", "--mapping", mapping, path]);
  const { minions } = JSON.parse(textOf(mapping));
  const renamed = original.jobs.map((each) => ({
    ...each,
    minions: each.minions
      .map((row) => ({ ...row, id: minions[row.id] ?? row.id }))
      .sort((a, b) => (a.id < b.id ? -1 : 1)),
  }));
  expect(verdictsOf(analyze(stdout))).toEqual(verdictsOf({ jobs: renamed }));
  expect(original.minions.filter(({ id }) => id !== "local" && !id.startsWith("(") && stdout.includes(id))).toEqual([]);
});

test("no output holds a secret without --show-data", () => {
  const formats = ["text", "json", "ndjson", "ids", "html", "markdown"].map((format) => ["--format", format]);
  const views = [
    ["jobs"],
    ["job", "3801669"],
    ["minions"],
    ["minion", "db1"],
    ["stats"],
    ["triage"],
    ["events"],
    ["redact"],
    ["redact", "--anonymize"],
  ];
  for (const args of [...formats, ...views]) {
    const { stdout, stderr } = saltscope([...args, SECRETS]);
    expect(stdout).not.toBe("");
    expect(stdout + stderr, args.join(" ")).not.toContain("hunter2");
  }
  expect(saltscope(["job", "9654559", "--show-data", SECRETS]).stdout).toContain("hunter2-in-pillar");
});

test("secrets that nothing marks as such go too, wherever the analysis does not need them", () => {
  const apply = job(0, "state.apply", ["a"], { arg: ["app", { pillar: { x: "swordfish" } }] });
  const input = capture(
    apply.publish,
    apply.fail(
      1,
      "a",
      states({
        id: "login",
        name: "login swordfish",
        result: false,
        comment: 'Command "login swordfish" run',
        changes: { retcode: 1, stdout: "swordfish", stderr: "refused" },
      }),
      2,
    ),
    apply.fail(2, "b", [
      "Rendering SLS 'base:app' failed: Jinja syntax error: x; line 2\n\n---\nword: swordfish\n{% iff %}    <======================\n---",
    ]),
    event(3, "acme/deploy", { cmd: "login swordfish", user: "swordfish", data: { swordfish: 1 } }),
    event(4, "salt/wheel/1/ret", { fun: "wheel.key.gen", return: { priv: "swordfish" }, success: true }),
    "My password is swordfish.",
    "$ salt a cmd.run 'login swordfish'\na:\n    swordfish",
  );
  const { stdout, stderr } = saltscope(["redact"], { input });
  expect(stdout).not.toContain("swordfish");
  expect(stderr).toMatch(/removed \d+ arguments.*1 line of other text.*can be missed/s);
});

test("users, hosts and addresses are replaced in messages too, and a saved mapping is kept", () => {
  const run = job(0, "cmd.run", ["web1.acme.shop"]);
  const lines = [
    run.fail(
      1,
      "web1.acme.shop",
      "web1 cannot reach db.acme.shop (10.1.2.3, fd00::7) as alice, see /var/log/web1.log or mail bob@acme.com",
      1,
    ),
    run.publish.replace("root", "alice"),
  ];
  const mapping = join(scratch(), "mapping.json");
  const { stdout } = saltscope(["redact", "--mapping", mapping, scratchFile(capture(lines))]);
  expect(stdout).toContain("/ret/minion-1\t");
  expect(stdout).not.toMatch(/web1|acme|10\.1\.2\.3|fd00|alice|bob/);
  expect(statSync(mapping).mode & 0o777).toBe(0o600);
  const again = saltscope(["redact", "--mapping", mapping], {
    input: capture(run.ret(1, "other"), run.ret(2, "web1.acme.shop")),
  }).stdout;
  expect(again.match(/ret\/minion-\d/g)).toEqual(["ret/minion-2", "ret/minion-1"]);
});

test.each(["forms.pretty.log", "forms.sse.txt", "forms.rawfile.jsonl", "forms.master-debug.log"])(
  "events prints %s as the lines of state.event",
  (name) => {
    const eventsOf = (text) =>
      text
        .trimEnd()
        .split("\n")
        .map((line) => line.split("\t"))
        .map(([tag, data]) => ({ tag, data: JSON.parse(data) }));
    expect(eventsOf(saltscope(["events", "--show-data", fixturePath(`forms/${name}`)]).stdout)).toEqual(
      expect.arrayContaining(eventsOf(textOf(fixturePath("forms/forms.log")))),
    );
  },
);

test("events can be filtered, and printed as one JSON document", () => {
  const tags = (...args) =>
    JSON.parse(saltscope(["events", "--format", "json", ...args, samplePath("healthy.log")]).stdout).map(
      ({ tag }) => tag,
    );
  expect(tags("--tag", "minion/*", "--minion", "db1")).toEqual(["minion/refresh/db1"]);
  expect(tags("--fun", "test.echo", "--since", "1s")).toHaveLength(2);
  expect(tags("--user", "nobody")).toEqual([]);
});

test("an installer's failure on Windows outlives redaction", () => {
  const install = job(0, "pkg.install", ["win1"]);
  const input = capture(install.publish, install.ret(1, "win1", { app: { "install status": "failed" } }));
  const report = saltscope([], { input: saltscope(["redact"], { input }).stdout });
  expect([report.status, report.stdout]).toEqual([1, expect.stringContaining("the installer of app failed")]);
});
