import { expect, test } from "vitest";
import { beacon, event, job, outcomeIn, refresh, reportOn } from "../../support/bus.js";
import { answered, byGrain, byName, compound, ignores, isMute } from "../../support/silences.js";

test.each([
  { cause: "missing-cache", when: "nothing shows that the master held its data", events: isMute(byGrain) },
  { cause: "missing-cache", when: "it is up and ignores the grain", events: ignores(byGrain) },
  {
    cause: "missing-cache",
    when: "a target left it out only after a refresh",
    events: [ignores(byGrain), refresh(20, "b"), answered(30, "role:db", ["a"])],
  },
  {
    cause: "missing-cache",
    when: "a target left it out before its key was accepted",
    events: [answered(-30, "role:db", ["a"]), event(-20, "salt/key", { id: "b", act: "accept" }), isMute(byGrain)],
  },
  {
    cause: "missing-cache",
    when: "a test of ids left it out",
    events: [isMute(byGrain), job(30, "cmd.run", ["a"], { tgt: "G@role:db and a*", type: "compound" }).publish],
  },
  { cause: "offline", when: "another grain left it out", events: [isMute(byGrain), answered(30, "role:db", ["a"])] },
  {
    cause: "offline",
    when: "it answered that grain before",
    events: [answered(-30, "role:web", ["a", "b"]), isMute(byGrain)],
  },
  {
    cause: "offline",
    when: "the release lists no uncached minions",
    events: isMute(byGrain),
    options: { saltVersion: "3006.26" },
  },
  {
    cause: "missing-cache",
    when: "the release still lists them",
    events: isMute(byGrain),
    options: { saltVersion: "3007.14" },
  },
  {
    cause: "offline",
    when: "a versions report names such a release",
    events: ["Salt Version:", "   Salt: 3008.2", isMute(byGrain)],
  },
  { cause: "offline", when: "the grain is negated", events: isMute(compound("not G@role:db")) },
  { cause: "offline", when: "the compound also names it", events: isMute(compound("G@role:db or b")) },
  {
    cause: "offline",
    when: "cache.grains shows its grains",
    events: [isMute(byGrain), '{"b": {"saltversion": "3006.0"}}'],
  },
  {
    cause: "missing-cache",
    when: "cache.grains shows none, despite a refresh",
    events: [refresh(-9, "b"), isMute(byGrain), '{"b": {}}'],
  },
])("$cause when $when", ({ cause, events, options }) => {
  expect(outcomeIn(reportOn(events, options), byName, "b")).toBe(cause);
});

test("the suspicion of a missing cache grows with each unrelated target, and not with the same one", () => {
  const confidenceAfter = (...targets) =>
    reportOn([
      beacon(0),
      targets.map((tgt, index) => job(index * 20, "test.ping", ["b"], { tgt, type: "compound" }).publish),
      beacon(100),
    ]).findings[0].confidence;
  expect(confidenceAfter("G@role:web", "G@role:web and *")).toBe("low");
  expect(confidenceAfter("G@role:web", "G@role:db")).toBe("medium");
  expect(confidenceAfter("G@role:web", "G@role:db", "I@site:x")).toBe("high");
});

test("the advice for a missing cache is a refresh, and never `and *` or clearing the cache", () => {
  const [{ fix, evidence }] = reportOn(ignores(byGrain)).findings;
  expect(fix.map(({ command }) => command)).toEqual(["salt b saltutil.refresh_grains"]);
  expect(evidence.map(({ line }) => line)).toEqual([1, 4]);
});

test("nobody is told to delete the key of a minion that has been heard of since", () => {
  const [{ code, title, fix }] = reportOn([isMute(byGrain), beacon(30, "b")]).findings;
  expect({ code, title, commands: fix.map(({ argv }) => argv[0]) }).toEqual({
    code: "missing-cache",
    title: expect.stringContaining("did not answer"),
    commands: ["salt"],
  });
});
