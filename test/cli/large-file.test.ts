import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, job, states } from "../support/bus.js";
import { ROOT, reportOf, scratch } from "../support/command.js";

const run = job(0, "state.apply", ["huge"]);
const longStates = Array.from({ length: 12_000 }, (_, index) => ({ id: `s${index}`, comment: "x".repeat(200) }));
/** What a second thread must hand over whole: a line longer than its chunk, more rows than it has room for, and damage. */
const AWKWARD = [
  `${run.publish}\n${run.ret(1, "huge", states(...longStates, { id: "last", result: false, comment: "broke" }))}\n`,
  'salt/custom/tick\t{"a": 1}\n'.repeat(100_000),
  `${beacon(2).slice(0, -9)}\nsome words\n`,
];

/** Only a large file gets that thread, which then takes a while to start. */
const PADDING = `${run.ret(1, "quiet", states(...longStates.slice(0, 250)))}\n`.repeat(1300);

test.each(["plain", "pretty", "sse"])("a large file as %s gives the report that the library gives", (form) => {
  const stem = join(scratch(), "day");
  execFileSync(process.execPath, [join(ROOT, "bench/make-day.mjs"), form, "20", stem], { stdio: "ignore" });
  const day = readFileSync(`${stem}.log`, "utf8");
  const cut = day.indexOf(form === "sse" ? "\ntag: " : "\nsalt/", day.length / 2) + 1;
  const text = [PADDING, day.slice(0, cut), ...AWKWARD, day.slice(cut, -30)].join("");
  expect(text.length).toBeGreaterThan(128 << 20);
  writeFileSync(`${stem}.log`, text);

  const withoutFiles = (report) => JSON.stringify(report, (key, value) => (/^files?$/.test(key) ? undefined : value));
  const report = reportOf(["--only-problems", `${stem}.log`]);
  expect(report.findings.some(({ minions }) => minions.includes("huge"))).toBe(true);
  expect(JSON.parse(withoutFiles(report))).toEqual(JSON.parse(withoutFiles(analyze(text, { onlyProblems: true }))));
});
