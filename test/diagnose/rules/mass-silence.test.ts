import { expect, test } from "vitest";
import { beacon, codesOf, fleetOf, job, reportOn } from "../../support/bus.js";

function outage(size, silent) {
  const fleet = fleetOf(size);
  const ping = job(0, "test.ping", fleet);
  return [ping.publish, fleet.slice(silent).map((id) => ping.ret(1, id)), beacon(9)];
}

test.each([
  { codes: ["mass-silence"], when: "ten of twenty are silent", events: outage(20, 10) },
  { codes: Array(9).fill("offline"), when: "nine of ten are", events: outage(10, 9) },
  { codes: Array(10).fill("offline"), when: "ten of twenty-one are", events: outage(21, 10) },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
