import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, codesOf, fleetOf, job, reportOn } from "../support/bus.js";
import { fixturePath, samplePath, textOf } from "../support/fixtures.js";

const MIXED = textOf(fixturePath("forms/forms.log"));

test("a filter narrows what is shown, and not the evidence", () => {
  const report = analyze(textOf(fixturePath("silence/stale-cache.log")), { until: new Date("2026-12-25T11:25:00Z") });
  expect(report.jobs).toHaveLength(1);
  expect(codesOf(report)).toEqual(["stale-cache"]);
});

test.each([
  [{ funs: ["test.*"] }, ["missing-cache"], 1],
  [{ minions: ["web2"] }, ["state-failed"], 1],
  [{ statuses: ["failed"] }, ["render-error", "state-failed"], 2],
  [{ causes: ["missing-cache"] }, ["missing-cache"], 2],
  [{ users: ["alice"] }, [], 0],
  [{ since: { secondsBeforeEnd: 2 } }, ["render-error"], 1],
])("%j shows %j", (options, codes, jobs) => {
  const report = analyze(MIXED, options);
  expect([codesOf(report), report.jobs.length]).toEqual([codes, jobs]);
});

test("only problems leaves out what is healthy, and keeps its counts", () => {
  const text = textOf(samplePath("restarted-mid-job.log"));
  const { jobs, summary, minions } = analyze(text, { onlyProblems: true });
  expect(jobs).toMatchObject([{ counts: { succeeded: 1, silent: 1 }, minions: [{ id: "web2" }] }]);
  expect({ summary, minions }).toEqual({ summary: analyze(text).summary, minions: analyze(text).minions });
});

test("what is ignored, by minion, code or both, is still counted", () => {
  const report = analyze(MIXED, {
    ignore: [{ pattern: "gho*" }, { pattern: "render-error" }, { pattern: "state-failed:web1" }],
  });
  expect(report.findings).toMatchObject([{ code: "state-failed", minions: ["web2"] }]);
  expect(report.ignored.map(({ count }) => count)).toEqual([2, 1, 1]);
  expect(report.summary.outcomes).toMatchObject({ silent: 2, failed: 3 });
});

test("a baseline marks findings as new, ongoing or fixed", () => {
  const morning = (at, answering, listed = ["a", "b", "c", "d"]) =>
    [job(at, "test.ping", listed)].flatMap((ping) => [
      ping.publish,
      ...answering.map((id) => ping.ret(at + 1, id)),
      beacon(at + 9),
    ]);
  const { findings, fixed } = reportOn(morning(86_400, ["b"], ["a", "b", "c"]), {
    baseline: reportOn(morning(0, ["c"])),
  });
  expect(findings.map(({ id, change }) => `${id} ${change}`)).toEqual(["offline:a ongoing", "offline:c new"]);
  expect(fixed.map(({ id, verified }) => `${id} ${verified}`)).toEqual(["offline:b true", "offline:d false"]);
});

test("groups tell one dead site from scattered noise", () => {
  const fleet = [...fleetOf(4, "x.ams."), ...fleetOf(4, "x.fra."), "odd"];
  const ping = job(0, "test.ping", fleet);
  const { groups } = reportOn(
    [ping.publish, [...fleet.slice(1, 4), "odd"].map((id) => ping.ret(1, id)), beacon(9, "odd")],
    { groupBy: /\.(\w+)\./g },
  );
  expect(groups.map(({ name, minions, silent }) => `${name} ${silent}/${minions}`)).toEqual([
    "fra 4/4",
    "ams 1/4",
    "(no match) 0/1",
  ]);
});
