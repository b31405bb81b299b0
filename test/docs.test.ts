import { join } from "node:path";
import Ajv from "ajv";
import { createGenerator } from "ts-json-schema-generator";
import { expect, test } from "vitest";
import { RULES } from "../src/diagnose/catalog.js";
import { analyze } from "../src/index.js";
import { renderRule } from "../src/render/terminal/explain.js";
import { Style } from "../src/render/terminal/style.js";
import { ROOT, saltscope } from "./support/command.js";
import { explore } from "./support/explorer.js";
import { ALL_FOLDERS, cases, samplePath, textOf } from "./support/fixtures.js";
import { commandsPage, findingsPage, reasonPages } from "./support/manual.js";
import { hasTranscripts, isBroken, linksOf, PAGES, pageText, replay } from "./support/pages.js";

const doc = (name) => join(ROOT, "docs", name);

const MADE_REASONS = reasonPages();
const isOfReasons = (page) => page.startsWith("docs/reasons/");

test("no page is left of a subject that is gone", () => {
  expect(PAGES.filter((page) => isOfReasons(page) && !MADE_REASONS.has(page.slice("docs/".length)))).toEqual([]);
});

test("the pages on findings, reasons and commands are those that the code gives", async () => {
  await expect(findingsPage()).toMatchFileSnapshot(doc("findings.md"));
  for (const [path, text] of MADE_REASONS) await expect(text).toMatchFileSnapshot(doc(path));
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

test.each(PAGES.filter(hasTranscripts))("the commands in %s print what it shows", async (page) => {
  const { renewed, runs } = replay(page);
  // `npm run docs` would otherwise write a usage error or a missing file into the page.
  expect(runs.filter(({ status }) => ![0, 1, 3].includes(status))).toEqual([]);
  await expect(renewed).toMatchFileSnapshot(join(ROOT, page));
});

test("the screen of watch in the manual is the one that its sample gives", async () => {
  const events = textOf(samplePath("missing-cache-offline.log")).trimEnd().split("\n");
  const screen = explore(events, { phase: "saved" }).text.replace(/ +$/gm, "");
  const renewed = pageText("docs/live.md").replace(/(?<=^```text\n).*?(?=\n```$)/ms, () => screen);
  await expect(renewed).toMatchFileSnapshot(doc("live.md"));
});

test.each(PAGES)("the links in %s lead to a file, and to a heading in it", (page) => {
  // `npm run docs` writes its pages only after the tests, so a link to a new heading is held against the code.
  const made = { "docs/findings.md": findingsPage, "docs/commands.md": commandsPage };
  const texts = new Map([...MADE_REASONS].map(([path, text]) => [`docs/${path}`, text]));
  const read = (file) => {
    if (!texts.has(file)) texts.set(file, made[file]?.() ?? pageText(file));
    return texts.get(file);
  };
  expect(linksOf(page).filter((link) => isBroken(link, read))).toEqual([]);
});

test("the README links to every page, but for those that the index of reasons lists", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => page !== "README.md" && !isOfReasons(page) && !linked.includes(page))).toEqual([]);
});

test.each(RULES)("$code has its explanation", (rule) => {
  const style = new Style({
    width: Number.POSITIVE_INFINITY,
    hasColor: false,
    zone: "UTC",
    showsAll: false,
    measureWide: ({ length }) => length,
  });
  expect(rule.summary).not.toBe("");
  expect(renderRule(style, rule).join("\n")).toContain(rule.summary);
});

test("explain lists the reasons, and tells of a rule, a reason or a known fault", () => {
  expect(saltscope(["explain", RULES[0].code]).stdout).toContain(RULES[0].summary);
  expect(saltscope(["explain"]).stdout).toContain("master-key-changed");
  expect(saltscope(["explain", "64477"]).stdout).toContain("upgrade Salt to 3006.3");
  expect(saltscope(["explain", "master-key-changed"]).stdout).toContain("salt-key -F master");
});
