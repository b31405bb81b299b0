import { expect, test } from "vitest";
import { event, fleetOf, job, reportOn } from "../../support/bus.js";

const newerIn = ({ findings }) =>
  findings.filter(({ code }) => code === "minion-newer").flatMap(({ minions }) => minions);

function asked(at, fun, body, arg = [], ids = ["a"]) {
  const run = job(at, fun, ids, { arg });
  return [run.publish, ...ids.map((id) => run.ret(at + 1, id, body))];
}

test.each([
  ["3007.1", "3006.25", ["a"]],
  ["3006.10", "3006.9", ["a"]],
  ["3000", "2019.2.5", ["a"]],
  ["2019.2.5", "2019.2.3", ["a"]],
  ["3008.0rc1", "3007.1", ["a"]],
  ["3006.9", "3006.10", []],
  ["3006.9", "3006.9", []],
  ["3006.9", "3006", []],
  ["3007.1", undefined, []],
])("a minion of %s under a master of %s names %j", (release, saltVersion, named) => {
  expect(newerIn(reportOn(asked(0, "test.version", release), { saltVersion }))).toEqual(named);
});

test.each([
  ["test.version", "3007.1", []],
  ["grains.get", "3007.1", ["saltversion"]],
  ["grains.get", [3007, 1], ["saltversioninfo"]],
  ["grains.item", { os: "Debian", saltversion: "3007.1" }, ["os", "saltversion"]],
  ["grains.items", { os: "Debian", saltversion: "3007.1" }, []],
  ["test.versions_report", "Salt Version:\n          Salt: 3007.1\n \nPython Version:", []],
  ["test.versions_information", { "Salt Version": { Salt: "3007.1" } }, []],
])("%s shows the release of every minion, on the fast path too", (fun, body, arg) => {
  const { minions } = reportOn(asked(0, fun, body, arg, fleetOf(5)), { onlyProblems: true });
  expect(minions.map(({ release }) => release)).toEqual(Array(5).fill("3007.1"));
});

test("another grain that looks like a release is none", () => {
  expect(reportOn(asked(0, "grains.get", "2022", ["osrelease"])).minions[0].release).toBeUndefined();
});

test("the latest release counts, in whatever order it is read", () => {
  const events = [asked(100, "test.version", "3006.9"), asked(0, "test.version", "3007.1")];
  for (const order of [events, events.toReversed()])
    expect(newerIn(reportOn(order, { saltVersion: "3006.9" }))).toEqual([]);
});

test("manage.versions gives the releases of both sides", () => {
  const body = { Master: "3006.9", "Minion newer than master": { a: "3007.1" }, "Minion offline": { b: false } };
  const data = { fun: "runner.manage.versions", jid: "20250506100000000000", return: body, success: true };
  expect(reportOn([event(0, `salt/run/${data.jid}/ret`, data)]).findings).toMatchObject([
    { code: "minion-newer", minions: ["a"], confidence: "high" },
  ]);
});
