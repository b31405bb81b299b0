import { cpSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { ROOT, reportOf, saltscope, scratch, scratchFile } from "./support/command.js";
import { fixturePath, samplePath, textOf } from "./support/fixtures.js";

// The files under fixtures/released were written by the first release, and are never regenerated.
const released = (name) => fixturePath(`released/${name}`);
const jsonOf = (path) => JSON.parse(textOf(path));
const FORMS = fixturePath("forms/forms.log");
const REPORTED = [
  ...["state-failures.log", "orchestration.log", "missing-cache-offline.log"].map(samplePath),
  fixturePath("failures/targets.log"),
];

/** Every path to a value, with the items of a list taken together. */
function fieldsOf(value, path = "") {
  if (value === null || typeof value !== "object") return [path];
  return Object.entries(value).flatMap(([key, item]) => fieldsOf(item, `${path}.${Array.isArray(value) ? "*" : key}`));
}

test("a report still has every field and count of the released one", () => {
  const [then, now] = [jsonOf(released("report.json")), reportOf(REPORTED)];
  const fields = new Set(fieldsOf(now));
  expect(fieldsOf(then).filter((field) => !fields.has(field))).toEqual([]);
  expect(now.summary.outcomes).toEqual(then.summary.outcomes);
});

test("a released report fits today's schema", () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(jsonOf(join(ROOT, "docs/report.schema.json")));
  validate(jsonOf(released("report.json")));
  expect(validate.errors).toBeNull();
});

test.each([
  ["report.json", REPORTED],
  ["baseline.json", [FORMS]],
])("every finding of the released %s is ongoing in the same input", (name, inputs) => {
  const { findings, fixed } = reportOf(["--baseline", released(name), ...inputs]);
  expect(fixed).toEqual([]);
  expect(findings.filter(({ change }) => change === "ongoing")).toHaveLength(jsonOf(released(name)).findings.length);
});

test("a released mapping keeps its aliases", () => {
  const mapping = join(scratch(), "mapping.json");
  cpSync(released("mapping.json"), mapping);
  const { stdout } = saltscope(["redact", "--mapping", mapping, samplePath("healthy.log")]);
  expect(jsonOf(mapping)).toMatchObject(jsonOf(released("mapping.json")));
  expect(stdout).toContain(`ret/${jsonOf(mapping).minions.web1}\t`);
});

test("a released ignore file hides what it did", () => {
  expect(reportOf(["--ignore", released("ignore.txt"), FORMS]).ignored).toEqual([
    { entry: "gho*", reason: "switched off", until: null, count: 2, expired: false },
    { entry: "render-error", reason: "being rewritten", until: "2030-01-15", count: 1, expired: false },
    { entry: "state-failed:web1", reason: "long over", until: "2020-01-01", count: 0, expired: true },
    { entry: "nobody", reason: "a note", until: "2030-02-01", count: 0, expired: false },
  ]);
});

test("an ignore file that names findings by their released ids hides them all", () => {
  const ids = jsonOf(released("report.json")).findings.map(({ id }) => id);
  const { findings, ignored } = reportOf(["--ignore", scratchFile(ids.join("\n")), ...REPORTED]);
  expect(ignored.filter(({ count }) => count === 0)).toEqual([]);
  expect(findings).toEqual([]);
});

test("a released recorder's folder opens whole, with its gap", () => {
  const [then, now] = [jsonOf(released("recorder-report.json")), reportOf([released("recorder")])];
  const { events, gaps, problems } = then.input;
  expect(now.input).toMatchObject({ events, gaps, problems });
  expect(now.jobs.map(({ key, counts }) => [key, counts])).toEqual(then.jobs.map(({ key, counts }) => [key, counts]));
});
