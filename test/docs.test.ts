import { readdirSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { createGenerator } from "ts-json-schema-generator";
import { expect, test } from "vitest";
import { RULES } from "../src/diagnose/catalog.js";
import { analyze } from "../src/index.js";
import { ROOT, saltscope } from "./support/command.js";
import { ALL_FOLDERS, cases, textOf } from "./support/fixtures.js";
import { commandsPage, findingsPage } from "./support/manual.js";

const doc = (name) => join(ROOT, "docs", name);

test("the pages on findings and commands are those that the code gives", async () => {
  await expect(findingsPage()).toMatchFileSnapshot(doc("findings.md"));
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

test.each(RULES)("$code has its explanation, and a case among the tests", ({ code, summary }) => {
  expect(saltscope(["explain", code]).stdout).toContain(summary);
  const tests = readdirSync(join(ROOT, "test/diagnose")).map((name) => textOf(join(ROOT, "test/diagnose", name)));
  expect([...tests, ...cases(...ALL_FOLDERS).map(({ expected }) => JSON.stringify(expected))].join()).toContain(
    `"${code}"`,
  );
});

test("each folder imports only from those above it on the architecture page", () => {
  const layers = [...textOf(doc("architecture.md")).matchAll(/^\| `src\/(\w+)\/`/gm)].map(([, name]) => name);
  const wrongWay = layers.flatMap((layer, rank) =>
    readdirSync(join(ROOT, "src", layer), { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .filter((name) =>
        layers.slice(rank + 1).some((lower) => textOf(join(ROOT, "src", layer, name)).includes(`../${lower}/`)),
      ),
  );
  expect({ layers: layers.length, wrongWay }).toEqual({ layers: 9, wrongWay: [] });
});
