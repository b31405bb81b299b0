import { expect, test } from "vitest";
import { auth, codesOf, fleetOf, reportOn } from "../../support/bus.js";

const signIns = (id, times, every) => Array.from({ length: times }, (_, index) => auth(index * every, id));

test.each([
  { codes: ["auth-storm"], when: "a minion signs in ten times in ten seconds", events: signIns("a", 10, 1) },
  { codes: [], when: "it does so nine times", events: signIns("a", 9, 1) },
  { codes: [], when: "the fleet signs in once", events: fleetOf(60).map((id) => auth(1, id)) },
  {
    codes: ["auth-storm"],
    when: "the fleet does so again and again",
    events: fleetOf(60).map((id) => signIns(id, 4, 20)),
  },
])("finds $codes.0 when $when", ({ codes, events }) => {
  expect(codesOf(reportOn(events))).toEqual(codes);
});
