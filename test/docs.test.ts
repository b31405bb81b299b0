import { join } from "node:path";
import Ajv from "ajv";
import { createGenerator } from "ts-json-schema-generator";
import { expect, test } from "vitest";
import { RULES } from "../src/diagnose/catalog.js";
import { analyze } from "../src/index.js";
import { ROOT, saltscope } from "./support/command.js";
import { ALL_FOLDERS, cases, textOf } from "./support/fixtures.js";
import { commandsPage, findingsPage, reasonsPage } from "./support/manual.js";

const doc = (name) => join(ROOT, "docs", name);

test("the pages on findings, reasons and commands are those that the code gives", async () => {
  await expect(findingsPage()).toMatchFileSnapshot(doc("findings.md"));
  await expect(reasonsPage()).toMatchFileSnapshot(doc("reasons.md"));
  await expect(commandsPage()).toMatchFileSnapshot(doc("commands.md"));
});

test("the JSON Schema is that of the report's types, and every report fits it", async () => {
  // Later releases may add fields, so the schema allows any.
  const settings = {
    path: join(ROOT, "src/report/types.ts"),
    type: "Report",
    additionalProperties: true,
    skipTypeCheck: true,
  };
  const schema = createGenerator(settings).createSchema("Report");
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(doc("report.schema.json"));
  const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
  for (const { text } of cases(...ALL_FOLDERS)) {
    validate(
      JSON.parse(JSON.stringify(analyze(text, { include: ["timelines", "histories", "stats"], groupBy: /^\D+/ }))),
    );
    expect(validate.errors).toBeNull();
  }
});

test("the README's run is what saltscope prints", () => {
  const [, args, output] = /```console\n\$ saltscope (.*)\n([^`]*)```/.exec(textOf(join(ROOT, "README.md")));
  expect(saltscope(args.split(" "), { env: { COLUMNS: "100" } }).stdout).toBe(output);
});

test.each(RULES)("$code has its explanation", ({ code, summary }) => {
  expect(saltscope(["explain", code]).stdout).toContain(summary);
});

test("explain lists the reasons, and tells of one", () => {
  expect(saltscope(["explain"]).stdout).toContain("master-key-changed");
  expect(saltscope(["explain", "master-key-changed"]).stdout).toContain("salt-key -F master");
});
