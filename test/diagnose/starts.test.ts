import { expect, test } from "vitest";
import { auth, beacon, event, job, refresh, reportOn, startup, states } from "../support/bus.js";

const run = job(0, "cmd.run", ["a"]);
const start = (at, id = "a") => event(at, `salt/minion/${id}/start`, { id });
const twins = (at, id = "a") => [event(at, "minion_start", { id }), start(at + 0.05, id)];
const stateRun = job(-100, "state.apply", ["b"]);

test.each([
  { when: "it signs in and asks for its pillar", events: startup(20, "a"), is: "minion-restarted high" },
  { when: "its pillar is slow", events: [auth(20, "a"), refresh(110, "a"), start(111)], is: "minion-restarted high" },
  { when: "its modules are slow", events: [auth(20, "a"), refresh(21, "a"), start(111)], is: "minion-restarted high" },
  { when: "it signs in only afterwards", events: [start(20), auth(25, "a")], is: "return-lost high" },
  {
    when: "only others ask for pillar",
    events: [
      stateRun.publish,
      refresh(-99, "b"),
      stateRun.ret(-98, "b", states({ id: "x" })),
      auth(20, "a"),
      twins(21),
    ],
    is: "return-lost high",
  },
  { when: "a whole bus shows no request for pillar", events: [auth(20, "a"), twins(21)], is: "return-lost high" },
  { when: "the old process asked for the pillar", events: [refresh(1, "a"), twins(21)], is: "return-lost high" },
  { when: "the capture may be filtered", events: [auth(20, "a"), start(21)], is: "minion-restarted medium" },
  {
    when: "a state run shows that requests for pillar are not told",
    events: [stateRun.publish, stateRun.ret(-99, "b", states({ id: "x" })), auth(20, "a"), twins(21)],
    is: "minion-restarted medium",
  },
])("a start event in mid-job is $is when $when", ({ events, is }) => {
  const { findings } = reportOn([
    run.publish,
    run.probe(5, { a: true }),
    events,
    run.probe(120, { a: false }),
    beacon(140),
  ]);
  expect(findings.map(({ code, confidence }) => `${code} ${confidence}`)).toEqual([is]);
});

test("a fleet that reconnects shows one restart of the master, at once and however late it signs in", () => {
  const fleet = ["a", "b", "c"];
  const ping = job(0, "test.ping", fleet);
  const reconnected = [ping.publish, fleet.map((id) => ping.ret(1, id)), fleet.flatMap((id) => twins(30, id))];
  for (const signIns of [[], fleet.map((id) => auth(900, id))])
    expect(reportOn([...reconnected, signIns]).findings).toMatchObject([{ reason: "master-restarted", count: 1 }]);
});
