import { expect, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { auth, beacon, capture, codesOf, event, fleetOf, grainJob, job, reportOn } from "../support/bus.js";

const work = job(0, "cmd.run", ["a", "b"]);
const byGrain = grainJob(0, "test.ping", ["a"], "role:web");
const signIns = (id, times, every) => Array.from({ length: times }, (_, index) => auth(index * every, id));
const unanswered = (tgt, type) => job(0, "cmd.run", [], { tgt, type }).publish;

function outage(size, silent) {
  const fleet = fleetOf(size);
  const ping = job(0, "test.ping", fleet);
  return [ping.publish, fleet.slice(silent).map((id) => ping.ret(1, id)), beacon(9)];
}

test.each([
  {
    codes: ["late-return"],
    when: "a return comes after Salt gave up",
    events: [work.publish, work.ret(1, "a"), work.probe(5, { b: null }), work.ret(16, "b")],
  },
  {
    codes: [],
    when: "it comes while Salt still waits",
    events: [work.publish, work.ret(1, "a"), work.probe(5, { b: null }), work.ret(14, "b")],
  },
  {
    codes: [],
    when: "a peer kept Salt waiting",
    events: [
      work.publish,
      work.probe(5, { a: true, b: null }),
      work.probe(15, { a: true, b: null }),
      work.ret(20, "b"),
      work.ret(21, "a"),
    ],
  },
  { codes: [], when: "nobody was waiting", events: [work.publish, work.ret(1, "a"), work.ret(500, "b")] },
  { codes: ["duplicate-return"], when: "one id returns twice", events: [work.ret(1, "a"), work.ret(1.1, "a")] },
  { codes: [], when: "one line stands twice", events: [work.ret(1, "a"), work.ret(1, "a")] },
  {
    codes: ["duplicate-return", "nonzero-exit"],
    when: "the second return failed",
    events: [work.ret(1, "a"), work.fail(2, "a", "no")],
  },
  {
    codes: ["unexpected-return"],
    when: "a minion that was not listed returns",
    events: [byGrain.publish, byGrain.ret(1, "a"), byGrain.ret(1, "b")],
  },
  {
    codes: [],
    when: "the list was elided",
    events: [byGrain.publish.replace('["a"]', '["a", ...]'), byGrain.ret(1, "a"), byGrain.ret(1, "b")],
  },
  {
    codes: ["unknown-minion"],
    when: "a list names a stranger",
    events: [job(0, "cmd.run", ["a"], { tgt: ["a", "typo"], type: "list", missing: ["typo"] }).publish],
  },
  {
    codes: ["unknown-minion"],
    when: "an old master just leaves it off",
    events: [event(0, "salt/job/1/new", { fun: "cmd.run", tgt: ["a", "typo"], tgt_type: "list", minions: ["a"] })],
  },
  { codes: ["mass-silence"], when: "ten of twenty are silent", events: outage(20, 10) },
  { codes: Array(9).fill("offline"), when: "nine of ten are", events: outage(10, 9) },
  { codes: Array(10).fill("offline"), when: "ten of twenty-one are", events: outage(21, 10) },
  { codes: ["auth-storm"], when: "a minion signs in ten times in ten seconds", events: signIns("a", 10, 1) },
  { codes: [], when: "it does so nine times", events: signIns("a", 9, 1) },
  { codes: [], when: "the fleet signs in once", events: fleetOf(60).map((id) => auth(1, id)) },
  {
    codes: ["auth-storm"],
    when: "the fleet does so again and again",
    events: fleetOf(60).map((id) => signIns(id, 4, 20)),
  },
  { codes: ["key-refused"], when: "a new host waits for its key", events: [auth(0, "new", "pend")] },
  { codes: [], when: "it has been let in since", events: [auth(0, "new", "pend"), auth(9, "new")] },
  {
    codes: [],
    when: "scheduled runs all come as req",
    events: [1, 2].map((at) => job(0, "test.ping", [], { jid: "req" }).ret(at, "a")),
  },
  {
    codes: ["suspicious-target"],
    when: "a compound's list has a wildcard",
    events: [unanswered("L@web*,db1 and G@os:Debian", "compound")],
  },
  { codes: ["suspicious-target"], when: "a glob has commas", events: [unanswered("web1,web2", "glob")] },
  {
    codes: ["suspicious-target"],
    when: "a parenthesis touches a word",
    events: [unanswered("(web1 or web2)", "compound")],
  },
  {
    codes: ["suspicious-target"],
    when: "two terms have nothing between them",
    events: [unanswered("web1 web2", "compound")],
  },
  { codes: [], when: "a glob has a comma in brackets", events: [unanswered("web[1,2]", "glob")] },
  { codes: [], when: "a compound is sound", events: [unanswered("( G#@a#b or S@10.0.0.0/8 ) not E@db.*", "compound")] },
  {
    codes: ["suspicious-target"],
    when: "a pasted nodegroup has a wildcard in a list",
    events: ["nodegroups:", "  web: 'L@web*,db1'", "  db: 'db*'"],
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});

test("one return as two masters saw it is no duplicate", () => {
  const analyzer = createAnalyzer();
  analyzer.write(capture(work.ret(1, "a")), "lower.log");
  analyzer.write(capture(work.ret(1.4, "a")), "upper.log");
  expect(analyzer.end().findings).toEqual([]);
});
