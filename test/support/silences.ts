import { beacon, grainJob, job } from "./bus.js";

// In each of these, minion a returns and b does not.
export const byName = job(0, "cmd.run", ["a", "b"]);
export const byGrain = grainJob(0, "cmd.run", ["a", "b"], "role:web");
export const compound = (tgt) => job(0, "cmd.run", ["a", "b"], { tgt, type: "compound" });
export const apply = grainJob(0, "state.apply", ["a", "b"], "role:web");
export const ignores = (each) => [each.publish, each.ret(1, "a"), each.probe(5, { b: false }), beacon(16)];
export const isMute = (each) => [each.publish, each.ret(1, "a"), each.probe(5, { b: null }), beacon(16)];
export const runsThen = (events, answer) => [
  byName.publish,
  byName.ret(1, "a"),
  byName.probe(5, { b: true }),
  events,
  byName.probe(15, { b: answer }),
  beacon(26),
];
export const answered = (at, tgt, minions) =>
  [grainJob(at, "test.ping", minions, tgt)].flatMap((each) => [
    each.publish,
    ...minions.map((id) => each.ret(at + 0.2, id)),
  ]);
export const kill = (body, fun = "saltutil.kill_job") =>
  [job(8, fun, ["b"], { arg: [byName.jid] })].flatMap((each) => [each.publish, each.ret(8.1, "b", body)]);
