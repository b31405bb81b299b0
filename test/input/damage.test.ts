import { describe, expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, capture, job, outcomeIn, reportOn } from "../support/bus.js";
import { cases, verdictsOf } from "../support/fixtures.js";
import { logLine } from "../support/logs.js";
import { DAMAGE } from "../support/writers.js";

describe.each(Object.entries(DAMAGE))("%s", (_, damage) => {
  test.each(cases("silence", "failures", "forms", "terminal"))("changes no verdict in $name", ({ text }) => {
    const [clean, damaged] = [analyze(text), analyze(damage(text))];
    expect(verdictsOf(damaged)).toEqual(verdictsOf(clean));
    expect(damaged.input.events).toBe(clean.input.events);
  });
});

const ping = job(0, "test.ping", ["a", "b"]);
const whole = ping.ret(1, "b");

test("a return that is cut anywhere after its tag still proves that its minion returned", () => {
  for (let length = whole.indexOf("\t") + 1; length < whole.length; length++) {
    const report = reportOn([ping.publish, whole.slice(0, length), ping.ret(2, "a"), beacon(60)]);
    expect(outcomeIn(report, ping, "b"), whole.slice(0, length)).toBe(
      length > whole.indexOf('"retcode": 0') + 12 ? "succeeded" : "returned",
    );
    expect(report.input).toMatchObject({ events: 4, problems: [{ line: 2 }] });
    expect(report.findings).toEqual([]);
  }
});

test("an event that follows a cut one on the same line is read", () => {
  const report = reportOn([ping.publish, whole.slice(0, 70) + ping.ret(2, "a"), beacon(60)]);
  expect(report.jobs[0].minions.map(({ status }) => status)).toEqual(["succeeded", "returned"]);
});

test("output that follows a cut event is not swallowed by it", () => {
  const report = reportOn([
    whole.slice(0, 70),
    "and then it's this:",
    "c:",
    "    Minion did not return. [Not connected]",
  ]);
  expect(report.findings).toMatchObject([{ code: "offline", minions: ["c"] }]);
});

test.each(["...", "<snip>", "[REDACTED]", "XXXX", "***"])("a value masked as %s costs only itself", (mask) => {
  const report = reportOn([ping.fail(1, "a", "no", 3).replace('"fun_args": []', `"fun_args": ${mask}`)]);
  expect(report.jobs[0]).toMatchObject({ start: "2025-05-06T10:00:01.000000Z", minions: [{ cause: "nonzero-exit" }] });
});

test("Python's NaN and Infinity are no damage", () => {
  expect(reportOn([ping.ret(1, "a", "x").replace('"x"', "[NaN, -Infinity]")]).input).toMatchObject({
    events: 1,
    problems: [],
  });
});

test("remarks inside a pretty-printed event cost nothing else", () => {
  const lines = [
    "salt/job/1/ret/a {",
    '"fun": "cmd.run",',
    "[... 30 lines, it's long ...]",
    '"return": "no # <- way",  <--- HERE',
    "# and then",
    '"retcode": 3',
    "}",
  ];
  expect(reportOn(lines).findings).toMatchObject([{ error: { message: "no # <- way", exitCode: 3 } }]);
});

test("stamps that are not times are reported once, and make nobody overdue", () => {
  const report = analyze(capture(ping.publish, ping.ret(1, "a"), beacon(60)).replaceAll("2025-05-06T", "06/05/2025 "));
  expect(report).toMatchObject({
    findings: [],
    input: { problems: [{ line: 1, message: expect.stringContaining("_stamp") }] },
  });
});

test.each([
  { where: "before a line", text: (nuls) => `${whole}\n${nuls}${beacon(9)}\n`, lines: [2] },
  { where: "on a line of their own", text: (nuls) => `${whole}\n${nuls}\n${beacon(9)}\n`, lines: [2] },
  { where: "in a log", text: (nuls) => `${logLine(0, "one")}\n${nuls}${logLine(9, "two")}\n`, lines: [2] },
  { where: "at the start, as copytruncate leaves them,", text: (nuls) => `${nuls}${whole}\n`, lines: [] },
  { where: "at the end", text: (nuls) => `${whole}\n${nuls}`, lines: [null] },
])("NULs $where are told at the lines $lines", ({ text, lines }) => {
  expect(analyze(text("\0".repeat(600))).input.problems).toMatchObject(
    lines.map((line) => ({ line, message: expect.stringContaining("NUL bytes") })),
  );
});

test("prose is passed over and counted, and half an event is reported", () => {
  expect(reportOn([whole.slice(60), "", "some words", whole]).input).toMatchObject({
    events: 1,
    skippedLines: 3,
    problems: [{ line: 1 }],
  });
});

test("an event nested too deep is refused, and the rest is read", () => {
  const deep = ping.ret(1, "b", "x").replace('"x"', "[".repeat(5000) + "]".repeat(5000));
  const report = reportOn([ping.publish, deep, ping.ret(2, "a")]);
  expect(report.input.problems).toMatchObject([{ line: 2, message: expect.stringContaining("1000 levels") }]);
  expect(report.jobs[0].minions.map(({ status }) => status)).toEqual(["succeeded", "returned"]);
});

test.each([
  ["a million unclosed braces", "{".repeat(1e6)],
  ["an open brace on each of many lines", "{\n".repeat(1e5)],
  ["many events that never close", 'salt/x {"a": "\n'.repeat(2e4)],
  ["many ids with nothing under them", "web1:\n".repeat(5e4)],
  ["a long run of spaces", `$ salt x test.ping\nx:\n${" ".repeat(1e6)}y`],
])("%s costs nothing else", (_, text) => {
  expect(outcomeIn(analyze(capture(text, whole)), ping, "b")).toBe("succeeded");
});
