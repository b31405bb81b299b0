import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { REASONS } from "../../src/salt/reasons/catalog.js";

/** Salt's source without its docstrings, and with each string whole that Python joins from several lines. */
const sourceIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".py"))
    .map((name) =>
      readFileSync(join(folder, name), "latin1")
        .replace(/^ *r?""".*?"""/gms, "")
        .replace(/["']\n *[fr]?["']/g, "")
        .replace(/\\(["'])/g, "$1"),
    )
    .join("\n");

// Many patterns are of older releases, so a file for each series lists those that its source was seen to hold.
test("Salt still writes the words that the catalogue looks for", () => {
  const ask = "import salt.version; print(salt.__file__, salt.version.__version__, sep='\\n')";
  const [file, release] = execFileSync(join(inject("saltBin"), "python"), ["-c", ask], { encoding: "utf8" }).split(
    "\n",
  );
  const source = sourceIn(dirname(file));
  const literals = new Set(
    REASONS.flatMap(({ patterns }) => patterns.flatMap(({ literal, from }) => (from ? literal : []))),
  );
  const isWritten = (literal) => source.includes(literal);
  const record = join(import.meta.dirname, "wording", `${release.split(".")[0]}.txt`);
  if (process.env.RECORD_WORDING)
    writeFileSync(
      record,
      `${[...literals]
        .filter(isWritten)
        .sort()
        .map((each) => JSON.stringify(each))
        .join("\n")}\n`,
    );
  expect(existsSync(record), "run this test with RECORD_WORDING=1 for a new series").toBe(true);
  const seen = readFileSync(record, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((literal) => literals.has(literal));
  expect(seen.length).toBeGreaterThan(100);
  expect(seen.filter((literal) => !isWritten(literal))).toEqual([]);
});
