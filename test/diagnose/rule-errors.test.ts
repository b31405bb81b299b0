import { afterEach, expect, test, vi } from "vitest";
import { exitStatusOf } from "../../src/cli/commands/formats.js";
import { jobKilled } from "../../src/diagnose/rules/job-killed.js";
import { jobLoop } from "../../src/diagnose/rules/job-loop.js";
import { nonzeroExit } from "../../src/diagnose/rules/nonzero-exit.js";
import { codesOf, job, reportOn } from "../support/bus.js";

const run = job(0, "cmd.run", ["a", "b"]);
const HEALTHY = [run.publish, run.ret(1, "a"), run.ret(1, "b")];
const TROUBLED = [
  run.publish,
  run.fail(1, "a", "no luck"),
  run.probe(5, { b: null }),
  job(90, "test.ping", []).publish,
];

const breakRule = (rule, method) =>
  vi.spyOn(rule, method).mockImplementation(() => {
    throw new TypeError("cannot read password=hunter22");
  });
afterEach(() => vi.restoreAllMocks());

test("a rule that throws costs no other finding", () => {
  const { findings } = reportOn(TROUBLED);
  breakRule(jobLoop, "survey");
  const report = reportOn(TROUBLED);
  expect(report.findings).toEqual(findings);
  expect(report.summary.headline).toContain("the rule job-loop broke");
  expect(report.ruleErrors).toEqual([{ code: "job-loop", message: "TypeError: cannot read password=***" }]);
});

test("an input is not called healthy while a rule throws", () => {
  breakRule(jobLoop, "survey");
  const report = reportOn(HEALTHY);
  expect([report.summary.assessment, exitStatusOf(report, { failOn: "error" })]).toEqual(["inconclusive", 2]);
  expect(report.notes.join()).toContain("job-loop");
});

test("a silence has no known cause if a rule that comes before its own throws", () => {
  expect(codesOf(reportOn(TROUBLED))).toContain("offline");
  breakRule(jobKilled, "fits");
  expect(reportOn(TROUBLED).findings.filter(({ minions }) => minions.includes("b"))).toMatchObject([
    { code: "unknown" },
  ]);
});

test("a finding whose advice throws stays, in its rule's general words", () => {
  breakRule(nonzeroExit, "advise");
  const { findings, ruleErrors } = reportOn(TROUBLED);
  expect(findings.find(({ code }) => code === "nonzero-exit")).toMatchObject({ title: `a: ${nonzeroExit.summary}` });
  expect(ruleErrors).toMatchObject([{ code: "nonzero-exit" }]);
});
