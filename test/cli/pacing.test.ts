import { expect, test } from "vitest";
import { nextDeadline, Pacing } from "../../src/cli/live/pacing.js";
import { ChangeTracker } from "../../src/report/changes.js";
import { job, reportOn, stampAt } from "../support/bus.js";

const NEVER = Number.POSITIVE_INFINITY;

/** The times at which reports of this cost begin during a minute. */
function reportsFor(occasion, cost) {
  const [pacing, times] = [new Pacing(), []];
  for (let now = 0; now < 60_000; now += 100) {
    if (!pacing.isDue(occasion, now, NEVER)) continue;
    times.push(now);
    pacing.noteReport(occasion, now, now + cost);
    now += cost;
  }
  return times;
}

test.each([
  ["news", 0.36],
  ["events", 0.12],
  ["time", 0.04],
])("reports for %s take at most %d of the time", (occasion, share) => {
  expect((500 * reportsFor(occasion, 500).length) / 60_000).toBeLessThanOrEqual(share);
});

test("news does not wait for the rest after an ordinary report", () => {
  const pacing = new Pacing();
  pacing.noteReport("events", 0, 500);
  expect(["news", "events"].map((occasion) => pacing.isDue(occasion, 600, NEVER))).toEqual([true, false]);
});

test("even a slow report sees a probe before its time is up", () => {
  const [first, second] = reportsFor("events", 2000);
  expect(second - first + 2000).toBeLessThan(10_000);
});

test.each([
  [null, 17],
  [false, 12.1],
  [true, NEVER],
])("after the answer %s to a probe, a minion is next overdue at %d s", (answer, seconds) => {
  const run = job(0, "cmd.run", ["a"]);
  const start = Date.parse(`${stampAt(0)}Z`);
  const deadline = nextDeadline(reportOn([run.publish, run.probe(7, { a: answer })]), start + 8000);
  expect((deadline - start) / 1000).toBeCloseTo(seconds, 1);
});

test("a failure waits for a second report only where that is cheap", () => {
  const report = reportOn([job(0, "cmd.run", ["a"]).fail(1, "a", "no")]);
  expect([false, true].map((isCostly) => new ChangeTracker(750).changesIn(report, 0, isCostly).length)).toEqual([0, 1]);
});
