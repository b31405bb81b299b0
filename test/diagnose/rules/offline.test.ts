import { expect, test } from "vitest";
import { beacon, job, outcomeIn, refresh, reportOn, startup } from "../../support/bus.js";
import { apply, byGrain, byName, isMute, runsThen } from "../../support/silences.js";

test.each([
  { cause: "offline", when: "it asked for pillar and then died", events: [isMute(apply), refresh(0.5, "b")] },
  { cause: "offline", when: "it died in mid-job", events: runsThen([], null) },
  { cause: "offline", when: "its next sign of life is to start", events: [isMute(byGrain), startup(600, "b")] },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});

test("a dead minion in many jobs is one finding, which says when it has recovered", () => {
  const jobs = [0, 20, 40]
    .map((at) => job(at, "test.ping", ["a", "b"]))
    .map((each, index) => [each.publish, each.ret(index * 20 + 1, "a")]);
  expect(reportOn([jobs, beacon(50)]).findings).toMatchObject([
    { id: "offline:b", count: 3, chances: 3, recovered: false },
  ]);
  const [own, later] = [job(55, "test.ping", ["b"]), job(60, "test.ping", ["b"])];
  const back = [jobs, startup(50, "b"), own.ret(55, "b", true, { tgt: "b" })];
  expect(reportOn(back).findings).toMatchObject([{ id: "offline:b", recovered: null }]);
  expect(reportOn([back, later.publish, later.ret(61, "b")]).findings).toMatchObject([
    { id: "offline:b", recovered: true },
  ]);
});
