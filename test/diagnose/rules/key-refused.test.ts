import { expect, test } from "vitest";
import { auth, codesOf, job, reportOn } from "../../support/bus.js";

const ping = job(20, "test.ping", ["web1"]);
const answered = [ping.publish, ping.ret(20.1, "web1")];

test.each([
  { codes: ["key-refused"], when: "a new host waits for its key", events: [auth(0, "new", "pend")] },
  { codes: [], when: "it has been let in since", events: [auth(0, "new", "pend"), auth(9, "new")] },
  { codes: ["key-refused"], when: "a clone is denied", events: [auth(0, "web1", "denied"), answered] },
  { codes: [], when: "a rebuilt host is let in", events: [auth(0, "web1", "denied"), auth(9, "web1"), answered] },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});

test("past a thousand pending keys, one finding names the rest, and a denied key stays apart", () => {
  const ids = Array.from({ length: 1200 }, (_, index) => `m${String(index).padStart(4, "0")}`);
  const { findings } = reportOn([ids.map((id, index) => auth(index / 100, id, "pend")), auth(15, "zz", "denied")]);
  expect(findings).toHaveLength(1002);
  expect(findings.flatMap(({ minions }) => minions).sort()).toEqual([...ids, "zz"]);
  expect(findings.find(({ minions }) => minions.length > 1)).toMatchObject({
    title: "the keys of 200 more hosts wait to be accepted",
    minions: ids.slice(1000),
  });
});
