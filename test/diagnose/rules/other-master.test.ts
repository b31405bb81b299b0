import { expect, test } from "vitest";
import { createAnalyzer } from "../../../src/index.js";
import { auth, capture, firedCodes, job } from "../../support/bus.js";

function ping(at, listed, answering = listed) {
  const sent = job(at, "test.ping", listed);
  return [sent.publish, answering.map((id) => sent.ret(at + 0.1, id))];
}

function findingsOf(files) {
  const analyzer = createAnalyzer();
  for (const [name, events] of Object.entries(files)) analyzer.write(capture(events), name);
  const { findings } = analyzer.end();
  for (const { code } of findings) firedCodes.add(code);
  return findings;
}

const BOTH = ["web1", "web2"];
const missed = [ping(10, BOTH, ["web1"]), ping(60, ["web1"])];

test.each([
  { when: "it answers a second master", a: missed, b: [ping(0, BOTH), ping(30, BOTH)], is: "other-master false" },
  {
    when: "it misses the last job too",
    a: [ping(10, BOTH, ["web1"]), ping(40, BOTH, ["web1"]), ping(60, ["web1"])],
    b: [ping(0, BOTH), ping(30, BOTH)],
    is: "other-master false",
  },
  { when: "it comes back", a: [missed, ping(90, BOTH)], b: [ping(0, BOTH), ping(30, BOTH)], is: "other-master true" },
  { when: "it answers neither", a: missed, b: [ping(0, BOTH), ping(30, BOTH, ["web1"])], is: "offline false" },
  { when: "one capture follows the other", a: missed, b: [ping(70, BOTH), ping(80, BOTH)], is: "offline true" },
  { when: "one master is captured twice", a: missed, b: [ping(0, BOTH), missed, ping(70, BOTH)], is: "offline true" },
])("a silent minion is $is when $when", ({ a, b, is }) => {
  expect(findingsOf({ a, b }).map(({ code, recovered }) => `${code} ${recovered}`)).toEqual([is]);
});

test("a key can be pending on one master, though the other lets the minion in", () => {
  const a = [auth(6, "web2"), ping(10, BOTH), ping(60, BOTH)];
  const b = [ping(0, ["web1"]), auth(5, "web2", "pend"), ping(30, ["web1"])];
  expect(findingsOf({ a, b })).toMatchObject([{ reason: "key-pending", severity: "warning", minions: ["web2"] }]);
  expect(findingsOf({ a, b: [b, auth(40, "web2")] })).toEqual([]);
});

test("a master that is down is one finding, however many minions log it", () => {
  const log = [
    "2025-05-06 10:00:20,000 [salt.minion :1190][ERROR   ][70] Error while bringing up minion for multi-master. Is master at salt02 responding?",
  ];
  const findings = findingsOf({ bus: [ping(0, BOTH), ping(40, BOTH)], "web1/minion": log, "web2/minion": log });
  expect(findings).toMatchObject([{ minions: BOTH, suspects: expect.anything() }]);
  expect(findings[0].suspects[0]).toMatchObject({ name: "one-master-down", standing: "likely" });
});
