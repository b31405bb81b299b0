import { expect, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { beacon, capture, codesOf, job, outcomeIn } from "../support/bus.js";

function reportWith(config, ...events) {
  const analyzer = createAnalyzer();
  analyzer.write(capture(...events));
  if (config) analyzer.addFile("etc/salt/master", `${config}\n`);
  return analyzer.end();
}

/** An earlier job, which was probed at these times. */
function probedAt(...times) {
  const long = job(0, "cmd.run", ["b"]);
  return [long.publish, times.flatMap((at) => long.probe(at, { b: true })), long.ret(190, "b")];
}

const run = job(200, "cmd.run", ["a"]);
const ping = job(200, "test.ping", ["a"]);

test.each([
  { when: "nothing shows it", wait: 10 },
  { when: "another job's probes are 40 s apart", earlier: probedAt(5, 45.1), wait: 40 },
  { when: "they are twice 33 s apart", earlier: probedAt(5, 38.1, 71.2), wait: 33 },
  { when: "one odd pause may be a stalled master's", earlier: probedAt(5, 38.1), wait: 10 },
  { when: "a long pause stands beside a usual one", earlier: probedAt(5, 45.1, 55.2), wait: 10 },
  { when: "the master's configuration raises it", config: "gather_job_timeout: 60", wait: 60 },
  { when: "the configuration lowers it", config: "gather_job_timeout: 2", wait: 10 },
  { when: "the configuration holds no number", config: "gather_job_timeout: [soon]", wait: 10 },
  { when: "the bus belies the configuration", config: "gather_job_timeout: 60", earlier: probedAt(5, 15.1), wait: 10 },
])("a probe may go unanswered for $wait s when $when", ({ config, earlier = [], wait }) => {
  const after = (seconds) =>
    outcomeIn(reportWith(config, earlier, run.publish, run.probe(205, { a: null }), beacon(205 + seconds)), run, "a");
  expect([after(wait - 1), after(wait + 1)]).toEqual(["pending", "offline"]);
});

test("a job's own probes count before those of others", () => {
  const probes = [run.probe(205, { a: true }), run.probe(235.1, { a: null })];
  const at = (end) => outcomeIn(reportWith("", probedAt(5, 15.1), run.publish, probes, beacon(end)), run, "a");
  expect([at(264), at(266)]).toEqual(["running", "offline"]);
});

test.each([
  { config: "timeout: 30", wait: 30 },
  { config: "gather_job_timeout: 40", wait: 35 },
  { config: "timeout: 60", probe: ping.probe(205, { a: null }), wait: 7 },
])("a ping may take $wait s under $config", ({ config, probe = [], wait }) => {
  const after = (seconds) => outcomeIn(reportWith(config, ping.publish, beacon(200 + seconds)), ping, "a");
  expect(after(wait - 1)).toBe("pending");
  expect(outcomeIn(reportWith(config, ping.publish, probe, beacon(201 + wait)), ping, "a")).toBe("offline");
});

test("a return within the raised timeout is not late", () => {
  const events = [run.publish, run.probe(205, { a: null }), run.ret(230, "a")];
  expect(codesOf(reportWith("", events))).toEqual(["late-return"]);
  expect(codesOf(reportWith("gather_job_timeout: 40", events))).toEqual([]);
});
