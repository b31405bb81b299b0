import fc from "fast-check";
import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { REASONS } from "../../src/salt/reasons/catalog.js";
import { capture, job, reportOn, states } from "../support/bus.js";
import { saltscope, scratchFile } from "../support/command.js";
import { cases } from "../support/fixtures.js";
import { FORMS, KINDS } from "../support/secrets.js";
import { holds } from "../support/seeded.js";

const OUTPUTS = [
  ...["json", "ndjson", "ids", "html", "markdown"].map((format) => ["--format", format]),
  ...[["--all"], ["jobs"], ["minions"], ["minion", "web1"], ["stats"], ["triage"], ["events"]],
  ...[["redact"], ["redact", "--anonymize"]],
];

function shownBy(args, path, words) {
  const { stdout, stderr, status } = saltscope([...args, path]);
  expect(status, stderr).toBeLessThan(2);
  return words.filter((word) => (stdout + stderr).includes(word));
}

function failureOf(error, arg = []) {
  const run = job(0, "cmd.run", ["web1"], { arg });
  return reportOn([run.publish, run.fail(1, "web1", error)]).findings[0];
}

test.each(Object.keys(FORMS))("no kind of secret gets from %s into a report", (form) => {
  const property = fc.property(fc.record(KINDS), (planted) => {
    for (const [kind, plant] of Object.entries(planted)) {
      const lines = FORMS[form](0, plant);
      const report = analyze(capture(lines));
      expect(report.findings.length + report.jobs.length, kind).toBeGreaterThan(0);
      expect(JSON.stringify(report), kind).not.toContain(plant.secret);
    }
  });
  holds(property, 5);
});

test("no output holds a secret of any kind from any form", () => {
  const forms = Object.entries(FORMS);
  const property = fc.property(fc.noShrink(fc.noBias(fc.tuple(...forms.map(() => fc.record(KINDS))))), (records) => {
    const planted = forms.flatMap(([form, write], index) =>
      Object.entries(records[index]).map(([kind, plant]) => ({ ...plant, write, about: `${kind}, in ${form}` })),
    );
    const path = scratchFile(capture(planted.map((plant, at) => plant.write(at, plant))));
    const secrets = planted.map(({ secret }) => secret);
    const withSteps = planted.findLastIndex(({ write }) => write === FORMS["progress events"]);
    for (const args of [...OUTPUTS, ["job", job(withSteps, "", []).jid]]) {
      const shown = shownBy(args, path, secrets);
      const leaks = planted.filter(({ secret }) => shown.includes(secret)).map(({ about }) => about);
      expect(leaks, args.join(" ")).toEqual([]);
    }
  });
  holds(property, 1);
});

test.each(cases("secrets"))("$name gives nothing away", ({ path, expected: { secrets, names } }) => {
  const outputs = secrets ? [["--format", "json"], ["triage"], ["redact"]] : [["redact", "--anonymize"]];
  for (const args of outputs) expect(shownBy(args, path, secrets ?? names), args.join(" ")).toEqual([]);
});

test.each([
  "20250506100000123456",
  "3f786850e387550fdab836ed7e6dc881de23001b",
  "550e8400-e29b-41d4-a716-446655440000",
  "libssl3_3.0.2-0ubuntu1.15_amd64.deb",
  "PyQt5_sip-12.11.0-cp310-cp310-manylinux1_x86_64.whl",
  "/var/tmp/tmpAb3xK9Lm2Qw8Zr7Y/setup.sh",
  "SQLServer2019SP1CU12x64",
  "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
  "nginx-deployment-66b6c48dd5-x7k2p",
  "SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s",
  "RequestId: Ab3xK9Lm2Qw8Zr7Y5tG1",
  "https://registry:8443/@scope/name",
])("%s is no secret, and stays", (text) => {
  expect(failureOf(`error: ${text} failed`).title).toContain(text);
});

test("an error is one finding whether or not its random part is long enough to be masked", () => {
  const [long, short] = ["Ab3xK9Lm2Qw8".repeat(2), "Ab3xK9Lm2Qw8"].map((id) => failureOf(`error: task ${id} failed`));
  expect(long.title).toContain("task [***] failed");
  expect(long.id).toBe(short.id);
});

test("the name of a secret is not one", () => {
  expect(failureOf("error: billing-db is absent", ["fetch --secret-name=billing-db"]).title).toContain("billing-db");
});

test("neither a command's login nor a return printed on one line is quoted", () => {
  const report = reportOn([
    "$ salt -a pam --username ops --password swordfish1 web1 test.arg",
    "web1:\n    ERROR: swordfish1 was refused\nERROR: Minions returned with non-zero exit code",
    "$ salt web1 state.apply --out=json --out-indent=-1",
    JSON.stringify({ web1: { "cmd_|-a_|-run swordfish2_|-run": { result: false, comment: "no" } } }),
  ]);
  expect(report.findings).toHaveLength(2);
  expect(JSON.stringify(report)).not.toContain("swordfish");
});

test("a template's excerpt ends at its last rule, and a keyword stays only with a value that it can have", () => {
  const run = job(0, "state.apply", ["web1"], { arg: ["app", "test=True", "test=swordfish ./run"] });
  const excerpt = "---\n- contents: |\n    ---\n    a: swordfish\n    b: {{ z }}    <======================\n---";
  const error = `Rendering SLS 'base:app' failed: Jinja variable 'z' is undefined; line 4\n\n${excerpt}`;
  const { stdout } = saltscope(["redact"], { input: capture(run.publish, run.fail(1, "web1", [error])) });
  expect(stdout).not.toContain("swordfish");
  expect(stdout).toMatch(/test=True.*b: \{\{ z \}\}/s);
});

test.each([[["redact"]], [["redact", "--anonymize"]]])("every reason is still found after %s", (args) => {
  const samples = REASONS.flatMap(({ samples }) => samples);
  const input = capture(
    samples.map((comment, at) =>
      job(at, "state.apply", []).fail(at, "node7", states({ id: `step ${at}`, result: false, comment }), 2),
    ),
  );
  const reasonsIn = (text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => analyze(`${line}\n`).findings[0].reason);
  expect(reasonsIn(saltscope(args, { input }).stdout)).toEqual(reasonsIn(input));
});
