import { describe, expect, test } from "vitest";
import { RULES } from "../../src/diagnose/catalog.js";
import { analyze } from "../../src/index.js";
import { REASONS } from "../../src/salt/reasons/catalog.js";
import { job, reportOn, states } from "../support/bus.js";
import { failed } from "../support/returns.js";

const indented = (text, by) => text.replaceAll("\n", `\n${" ".repeat(by)}`);

/** The places in which the text of an error can stand. */
const PLACES = {
  "a return"(text) {
    const run = job(0, "state.apply", ["web1"]);
    return reportOn([run.publish, run.ret(1, "web1", states({ id: "x", result: false, comment: text }), failed)]);
  },
  "a log": (text) => analyze(`2026-03-01 10:00:00,000 [salt.state       :321 ][ERROR   ][70] ${text}\n`),
  "printed output": (text) =>
    analyze(
      [
        "# salt web1 state.apply",
        "web1:",
        "----------",
        "          ID: x",
        "    Function: module.run",
        "      Result: False",
        `     Comment: ${indented(text, 14)}`,
        "     Changes:",
        "",
      ].join("\n"),
    ),
};

const reasonsIn = (report) => report.findings.map(({ reason }) => reason);

// The others are named by a rule, and have no message to be found by.
const matched = REASONS.filter(({ patterns }) => patterns.length > 0);

describe.each(matched)("$name", ({ name, patterns, samples, nearMiss }) => {
  test("has a sample for each pattern", () => {
    expect(patterns.filter(({ literal }) => !samples.some((sample) => sample.includes(literal)))).toEqual([]);
  });

  test.each(Object.entries(PLACES))("is found in %s, unlike its near miss", (_, read) => {
    for (const sample of samples) {
      const report = read(sample);
      expect(reasonsIn(report), sample).toContain(name);
      const advice = report.findings.flatMap(({ title, check, fix }) => [
        title,
        ...[...check, ...fix].map(({ note }) => note),
      ]);
      expect(advice.join("\n"), sample).not.toMatch(/\{\w+\}/);
    }
    expect(reasonsIn(read(nearMiss))).not.toContain(name);
  });
});

test("a name means one thing to --cause, --ignore and explain", () => {
  const names = [...REASONS.map(({ name }) => name), ...RULES.map(({ code }) => code)];
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("a healthy return may hold the words of every error", () => {
  const text = REASONS.flatMap(({ samples }) => samples).join("\n");
  const [cat, apply] = [job(0, "file.read", ["web1"]), job(1, "state.apply", ["web1"])];
  const report = reportOn([
    cat.publish,
    cat.ret(0.5, "web1", `the log:\n${text}`),
    apply.publish,
    apply.ret(2, "web1", states({ id: "x", result: true, comment: text })),
  ]);
  expect(report.findings).toEqual([]);
});
