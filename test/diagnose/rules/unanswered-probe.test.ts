import { expect, test } from "vitest";
import { beacon, codesOf, job, reportOn } from "../../support/bus.js";

const earlier = job(-60, "state.apply", ["a"]);

test("a probe about a job outside the capture is told, before it proves a silence", () => {
  expect(reportOn([earlier.probe(0, { a: null }), beacon(4)]).findings).toMatchObject([
    { code: "unanswered-probe", severity: "info", minions: ["a"], title: expect.stringContaining(earlier.jid) },
  ]);
});

test("an answered one is not, nor one that has only just gone out", () => {
  expect(codesOf(reportOn([earlier.probe(0, { a: true }), beacon(4)]))).toEqual([]);
  expect(codesOf(reportOn([earlier.probe(0, { a: null }), beacon(1)]))).toEqual([]);
});
