import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { RULES } from "../src/diagnose/catalog.js";
import { ROOT } from "./support/command.js";
import { textOf } from "./support/fixtures.js";

/** For each source file, the source files that it imports, types included. */
const imports = new Map(
  readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => [
      name.replace(/\.tsx?$/, ""),
      [...textOf(join(ROOT, "src", name)).matchAll(/"(\.[\w./-]+)\.js"/g)].map(([, path]) => join(dirname(name), path)),
    ]),
);

const LAYERS = "salt intake input rewrite store correlate diagnose report analysis index render web cli".split(" ");

test("each folder imports only from the layers before it", () => {
  const rankOf = (file) => LAYERS.indexOf(file.split("/")[0]);
  expect([...imports.keys()].filter((file) => rankOf(file) < 0)).toEqual([]);
  expect([...imports].filter(([file, others]) => others.some((other) => rankOf(other) > rankOf(file)))).toEqual([]);
});

test("no file imports itself by way of others", () => {
  const inCircle = [...imports.keys()].filter((file) => {
    const reached = new Set(imports.get(file));
    for (const other of reached) for (const next of imports.get(other) ?? []) reached.add(next);
    return reached.has(file);
  });
  expect(inCircle).toEqual([]);
});

test("only the command line uses Node's modules", () => {
  const usesNode = (name) => /\.tsx?$/.test(name) && /["']node:\w/.test(textOf(join(ROOT, "src", name)));
  const users = readdirSync(join(ROOT, "src"), { recursive: true }).filter(usesNode);
  expect(new Set(users.map((name) => name.split("/")[0]))).toEqual(new Set(["cli"]));
});

// support/rule-fired.ts then fails each of these files in which its rule does not fire.
test("each rule has a test file of its own", () => {
  expect(RULES.filter(({ code }) => !existsSync(join(ROOT, `test/diagnose/rules/${code}.test.ts`)))).toEqual([]);
});
