import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, job, reportOn, startup, states } from "../support/bus.js";
import { reportOf, saltscope, scratchFile } from "../support/command.js";
import { fixturePath, textOf } from "../support/fixtures.js";

const DAY = 86_400;
const broken = (comment = "no") => states({ id: "x", result: false, comment });
const failure = (at, comment?) =>
  [job(at, "state.apply", ["a"], { arg: ["web"] })].flatMap((run) => [
    run.publish,
    run.fail(at + 1, "a", broken(comment), 2),
  ]);
const success = (at, fun, ...arg) =>
  [job(at, fun, ["a"], { arg })].flatMap((run) => [run.publish, run.ret(at + 1, "a")]);

test.each([
  [false, "a ping", success(DAY, "test.ping")],
  [false, "another SLS", success(DAY, "state.apply", "db")],
  [false, "a dry run", success(DAY, "state.apply", "web", "test=True")],
  [true, "the same run", success(DAY, "state.sls", "web")],
])("a failed state is recovered, and its fix verified: %s, after %s", (is, _, later) => {
  expect(reportOn([failure(0), later]).findings[0].recovered).toBe(is);
  expect(reportOn(later, { baseline: reportOn(failure(0)) }).fixed).toMatchObject([{ verified: is }]);
});

test("a silence is verified by a published job, and not by a start", () => {
  const baseline = reportOn([job(0, "test.ping", ["a"]).publish, beacon(30)]);
  const verified = (later) => reportOn(later, { baseline }).fixed.map((each) => each.verified);
  expect([verified(startup(DAY, "a")), verified(success(DAY, "test.ping"))]).toEqual([[false], [true]]);
});

test("what lies before --since is fixed, though the capture still holds it", () => {
  const input = [failure(0), success(2 * DAY, "state.apply", "web")];
  const options = { baseline: reportOn(failure(0)), since: { secondsBeforeEnd: DAY } };
  expect(reportOn(input, options).fixed).toMatchObject([{ verified: true }]);
});

test("the command reads what it needs of a stored baseline", () => {
  const stored = scratchFile(saltscope(["-p", "-f", "json", fixturePath("loose/baseline-day1.log")]).stdout);
  expect(reportOf(["--baseline", stored, fixturePath("loose/baseline-day2.log")]).fixed).toMatchObject([
    { verified: false },
  ]);
});

test("a dry run is marked", () => {
  const input = success(0, "state.apply", "web", { test: true, __kwarg__: true }).join("\n");
  expect(analyze(input).jobs[0].dryRun).toBe(true);
  expect(saltscope(["jobs"], { input }).stdout).toContain("state.apply web (dry run)");
});

test("request ids make no new errors, and a released baseline still knows the error", () => {
  const denied = (at, id) => failure(at, `AccessDenied, request ${id}`);
  const { findings } = reportOn([
    denied(0, "5QB013KYUU0P1ZZQ"),
    denied(9, "W8MTRX2KDA7YHC0N"),
    denied(19, "k3Jd9XqL0vZ7mPaT"),
  ]);
  expect(findings).toMatchObject([{ count: 3 }]);
  const baseline = JSON.parse(textOf(fixturePath("released/request-ids.json")));
  expect(baseline.findings.length).toBe(2);
  expect(reportOn(denied(0, "R7TT2MQ9ZK41VXHB"), { baseline })).toMatchObject({
    findings: [{ change: "ongoing" }],
    fixed: [],
  });
});

test("errors that differ only in a name stay apart", () => {
  const names = ["NoSuchKey", "NoSuchBucket", "InvalidAccessKeyId", "python311", "python312"];
  expect(reportOn(names.map((name, at) => failure(at * 9, `failed: ${name}`))).findings.length).toBe(names.length);
});

test("however many different errors there are, the findings are bounded and all are counted", () => {
  const word = (number) =>
    [...number.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join("");
  const { findings } = reportOn(Array.from({ length: 700 }, (_, at) => failure(at * 9, `no ${word(at)}`)));
  expect(findings.length).toBe(501);
  expect(findings.reduce((sum, { count }) => sum + count, 0)).toBe(700);
});
