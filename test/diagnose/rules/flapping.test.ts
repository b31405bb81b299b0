import { expect, test } from "vitest";
import { auth, codesOf, event, reportOn, startup } from "../../support/bus.js";

test("three starts within ten minutes are flapping, and within a day are not", () => {
  expect(reportOn([0, 60, 120].map((at) => startup(at, "a"))).findings).toMatchObject([
    { code: "flapping", minions: ["a"], count: 3 },
  ]);
  expect(codesOf(reportOn([0, 3000, 6000].map((at) => startup(at, "a"))))).toEqual([]);
});

test("a 3008 minion that only reconnects has not started", () => {
  const reconnect = (at) => [
    auth(at, "a"),
    event(at + 1, "salt/minion/a/start", { id: "a" }),
    event(at + 1, "resource/refresh/a"),
  ];
  expect(codesOf(reportOn([0, 100, 200].map(reconnect)))).toEqual([]);
});
