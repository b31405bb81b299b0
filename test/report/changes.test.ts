import fc from "fast-check";
import { expect, test } from "vitest";
import { Analysis } from "../../src/analysis.js";
import { ChangeTracker } from "../../src/report/changes.js";
import { beacon, capture, event, fleetOf, job, reportOn, stampAt, states } from "../support/bus.js";
import { recordsOf, startSaltscope, until } from "../support/command.js";
import { fleetCaptures } from "../support/fleets.js";
import { broken } from "../support/returns.js";
import { reportBy, TINY } from "../support/routes.js";
import { holds } from "../support/seeded.js";

const timeAt = (seconds) => `${stampAt(seconds)}Z`;

function ping(at, answering) {
  const each = job(at, "test.ping", ["a", "b"]);
  return [each.publish, ...answering.map((id) => each.ret(at + 1, id)), beacon(at + 8)];
}

function deploy(at, results) {
  const each = job(at, "state.apply", Object.keys(results), { arg: ["app"] });
  const ret = ([id, works]) => (works ? each.ret(at + 1, id, states({ id: "x" })) : each.fail(at + 1, id, broken, 2));
  return [each.publish, ...Object.entries(results).map(ret)];
}

/** The records about findings, with a report after each step. */
function recordsAfter(...steps) {
  const [analysis, tracker] = [new Analysis(), new ChangeTracker(0)];
  const reader = analysis.reading.open("bus");
  return steps
    .flatMap((step) => {
      reader.write(Buffer.from(capture(step)));
      return tracker.changesIn(analysis.report());
    })
    .filter(({ type }) => type !== "job");
}

const [down, up, downAgain] = [ping(0, ["a"]), ping(100, ["a", "b"]), ping(200, ["a"])];

test.each([
  ["after each step", [down, up, downAgain]],
  ["only before the recovery", [down, [up, downAgain]]],
  ["only at the end", [[down, up, downAgain]]],
])("a second outage opens anew, with a report %s", (_, steps) => {
  const records = recordsAfter(...steps);
  expect(records).toMatchObject([
    { type: "finding", finding: { id: "offline:b", first: timeAt(0) } },
    { type: "recovered", finding: { id: "offline:b", first: timeAt(0), recovered: true, recoveredAt: timeAt(101) } },
    { type: "finding", finding: { id: "offline:b", first: timeAt(200), count: 1, recovered: false } },
  ]);
  const { title, evidence } = records[2].finding;
  expect(title).toBe("b is not answering");
  expect(evidence.filter(({ time }) => time < timeAt(100))).toEqual([]);
});

test("a report counts every outage, and tells of the one that goes on", () => {
  expect(reportOn([down, up, downAgain]).findings).toMatchObject([
    { title: "b is not answering", count: 2, recovered: false, outages: { count: 2, latest: { first: timeAt(200) } } },
  ]);
});

test("a second outage that a late return overturns is withdrawn, and has not recovered", () => {
  const late = job(200, "test.ping", ["a", "b"]).ret(210, "b");
  expect(recordsAfter(down, up, downAgain, late, beacon(300)).slice(2)).toMatchObject([
    { type: "finding" },
    { type: "withdrawn", finding: { first: timeAt(200) } },
  ]);
});

test("an error on several minions recovers with the last of them", () => {
  const steps = [{ a: false, b: false }, { a: true }, { c: false }, { b: true, c: true }, { a: true, d: false }];
  expect(recordsAfter(...steps.map((results, at) => deploy(100 * at, results)))).toMatchObject([
    { type: "finding", finding: { minions: ["a", "b"] } },
    { type: "updated", added: [], recovered: ["a"], finding: { recovered: false, recoveredMinions: ["a"] } },
    { type: "updated", added: ["c"], recovered: [] },
    { type: "recovered", finding: { minions: ["a", "b", "c"], recoveredAt: timeAt(301) } },
    { type: "finding", finding: { minions: ["d"], first: timeAt(400), count: 1 } },
  ]);
});

test("a minion that has recovered is no evidence for an error that goes on", () => {
  const [{ evidence }] = reportOn([deploy(0, { a: false, b: false }), deploy(100, { a: true })]).findings;
  expect(evidence.map(({ note }) => note.split(" ")[0])).toEqual(["b"]);
});

test("a recovery is not lost among the later runs of other minions", () => {
  const others = fleetOf(150).map((id, at) => deploy(200 + at, { [id]: true }));
  expect(reportOn([deploy(0, { a: false }), deploy(100, { a: true }), others]).findings.at(-1)).toMatchObject({
    code: "state-failed",
    recovered: true,
  });
});

test("a runner recovers when the same call works", () => {
  const run = (at, success) =>
    event(at, `salt/run/${job(at).jid}/ret`, { fun: "runner.git_pillar.update", fun_args: [], success, return: "no" });
  expect(recordsAfter(run(0, false), run(10, true)).map(({ type }) => type)).toEqual(["finding", "recovered"]);
});

test("a quiet bus recovers with its next event", () => {
  const beats = (from) => [0, 5, 10, 15].flatMap((at) => ["a", "b"].map((id) => beacon(from + at, id)));
  expect(recordsAfter([beats(0), beats(300)])).toMatchObject([
    { type: "finding", finding: { reason: "bus-quiet" } },
    { type: "recovered", finding: { recoveredAt: timeAt(300) } },
  ]);
});

test("outages stay apart once an endless input has dropped their jobs", () => {
  const filler = Array.from({ length: 60 }, (_, at) => job(400 + 30 * at, "cmd.run", ["a"], { arg: [at] })).map(
    (each, at) => [each.publish, each.ret(401 + 30 * at, "a")],
  );
  const options = { endless: true, thresholds: { ...TINY, jobs: 8 } };
  const report = reportBy(options, { input: capture(down, up, downAgain, ping(300, ["a"]), filler) });
  expect(report.notes.join()).toContain("remain only as counts");
  expect(report.findings).toMatchObject([
    { count: 3, outages: { count: 2, latest: { count: 2, first: timeAt(200) } } },
  ]);
  expect(reportBy(options, { input: capture(down, up, filler) }).findings).toMatchObject([{ recovered: true }]);
});

test("whenever reports are made, a reader of the records ends up with the findings that are open", () => {
  holds(
    fc.property(fleetCaptures, fc.integer({ min: 10, max: 60 }), (input, size) => {
      const lines = input.trimEnd().split("\n");
      const steps = lines.flatMap((_, at) => (at % size === 0 ? [lines.slice(at, at + size)] : []));
      const open = new Set();
      for (const { type, finding } of recordsAfter(...steps)) {
        if (type !== "withdrawn") expect(open.has(finding.id), `${type} ${finding.id}`).toBe(type !== "finding");
        if (type === "finding") open.add(finding.id);
        else if (type !== "updated") open.delete(finding.id);
      }
      expect(open).toEqual(new Set(reportOn(lines).findings.flatMap(({ id, recovered }) => (recovered ? [] : id))));
    }),
    20,
  );
});

test("a live pipe tells of an outage, its end and the next one, as records and as text", async () => {
  const [records, text] = [startSaltscope(["--format", "ndjson"]), startSaltscope([])];
  const told = () => recordsOf(records).filter(({ finding }) => finding);
  const headings = () => text.stdout.match(/^\w+\[offline\]/gm) ?? [];
  for (const [index, step] of [down, up, downAgain].entries()) {
    for (const { child } of [records, text]) child.stdin.write(capture(step));
    await until(() => told().length > index && headings().length > index);
  }
  expect(told().map(({ type }) => type)).toEqual(["finding", "recovered", "finding"]);
  expect(headings()).toEqual(["error[offline]", "recovered[offline]", "error[offline]"]);
  for (const { child } of [records, text]) child.stdin.end();
  expect(await Promise.all([records.status, text.status])).toEqual([1, 1]);
});
