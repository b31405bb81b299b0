import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "../../src/index.js";
import { beacon, capture, fleetOf, job, startup } from "../support/bus.js";
import { cases, verdictsOf } from "../support/fixtures.js";

const fleet = fleetOf(400);

/** Enough healthy traffic, over enough time, for what came before it to be folded. */
function traffic(from, jobs, minions = fleet) {
  return Array.from({ length: jobs }, (_, index) => {
    const ping = job(from + index * 10, "test.ping", minions);
    return capture(
      ping.publish,
      minions.map((id, place) => ping.ret(from + index * 10 + 1 + place / 1000, id)),
    );
  }).join("");
}

test("folding changes no finding of any known capture", () => {
  const all = cases("silence", "failures").flatMap(({ text }) => text.trimEnd().split("\n"));
  const stampOf = (line) => line.slice(line.lastIndexOf('"_stamp"'));
  const later = traffic(0, 170).replaceAll("2025-05-06T10", "2026-12-25T12");
  const text = capture(all.sort((a, b) => (stampOf(a) < stampOf(b) ? -1 : 1))) + later;
  const [whole, folded] = [analyze(text), analyze(text, { onlyProblems: true })];
  const unquoted = ({ findings }) =>
    findings.map((finding) => ({ ...finding, evidence: finding.evidence.map(({ line, note }) => ({ line, note })) }));
  expect(unquoted(folded)).toEqual(unquoted(whole));
  expect(folded.summary).toEqual(whole.summary);
  expect(folded.minions).toEqual(whole.minions);
});

test("a start or a return long after a job was folded still corrects it", () => {
  const first = job(0, "test.ping", ["a", "b", "c"], { tgt: "role:web", type: "grain" });
  const text =
    capture(first.publish, first.ret(1, "a"), first.probe(5, { b: null, c: null })) +
    traffic(10, 100) +
    capture(startup(1010, "b"), first.ret(1011, "c")) +
    traffic(1020, 100);
  expect(verdictsOf(analyze(text, { onlyProblems: true }))).toMatchObject([
    { minions: ["b silent offline", "c succeeded null"] },
  ]);
});

test("an endless input keeps a bounded number of jobs, and loses no count and no finding", () => {
  const analyzer = createAnalyzer({ endless: true, onlyProblems: true });
  const early = job(-10, "cmd.run", ["a"]);
  analyzer.write(capture(early.publish, early.fail(-9, "a", "long ago")));
  const JOBS = 36_000;
  for (let index = 0; index < JOBS; index++) {
    const ping = job(index * 10, "test.ping", ["a", "dead"]);
    analyzer.write(capture(ping.publish, ping.ret(index * 10 + 1, "a")));
  }
  analyzer.write(capture(beacon(JOBS * 10, "a")));
  const { jobs, summary, findings, minions, notes } = analyzer.end();
  expect(jobs.length).toBeLessThan(20_000);
  expect(summary).toMatchObject({ jobs: JOBS + 1, outcomes: { succeeded: JOBS, silent: JOBS, failed: 1 } });
  expect(findings.map(({ code, count }) => [code, count])).toEqual([
    ["offline", JOBS],
    ["nonzero-exit", 1],
  ]);
  expect(minions.map(({ counts }) => counts.succeeded + counts.silent)).toEqual([JOBS, JOBS]);
  expect(notes.join()).toContain("remain only as counts");
});
