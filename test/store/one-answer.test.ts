import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { saltscope, scratchFile } from "../support/command.js";
import { ALL_FOLDERS, cases, fixturePath, samplePath, textOf } from "../support/fixtures.js";
import { fleetCaptures } from "../support/fleets.js";
import { answerOf, gistOf, ROUTES, reportBy, TINY } from "../support/routes.js";
import { holds } from "../support/seeded.js";

const loose = (name) => textOf(fixturePath(`loose/${name}`));

describe.each(cases(...ALL_FOLDERS))("$name", ({ text }) => {
  const files = { input: text };
  const whole = reportBy({}, files);

  test("gives the same answer by every route, however often it is compacted", () => {
    for (const [route, options] of Object.entries(ROUTES))
      expect(answerOf(reportBy({ ...options, thresholds: TINY }, files)), route).toEqual(answerOf(whole));
  });

  test("lists the same jobs after compaction", () => {
    expect(reportBy({ thresholds: TINY }, files)).toEqual(whole);
  });
});

test("a generated fleet gives the same answer by every route, whenever a report is asked for", () => {
  const route = fc.constantFrom(...Object.values(ROUTES));
  holds(
    fc.property(
      fleetCaptures,
      route,
      fc.integer({ min: 1, max: 40 }),
      fc.array(fc.nat(300)),
      (input, options, every, peeks) => {
        const thresholds = { ...TINY, rarestSweep: every };
        expect(answerOf(reportBy({ ...options, thresholds }, { input }, peeks))).toEqual(answerOf(analyze(input)));
      },
    ),
    100,
  );
});

test("a generated fleet gives the same answer with its two halves read in either order", () => {
  holds(
    fc.property(fleetCaptures, (input) => {
      const cut = input.indexOf("\n", input.length / 2) + 1;
      const [older, newer] = [input.slice(0, cut), input.slice(cut)];
      const options = { countsHealthy: true, thresholds: TINY };
      expect(gistOf(reportBy(options, { newer, older }))).toEqual(gistOf(reportBy({}, { older, newer })));
    }),
    100,
  );
});

test("a report asked for before the bus has named a log's minion leaves no trace", () => {
  const files = { minion: loose("peek-1-minion.log"), events: loose("peek-2-events.log") };
  expect(reportBy({}, files, [0])).toEqual(reportBy({}, files));
  expect(reportBy({}, files, [0]).minions.map(({ id }) => id)).toEqual(["web1"]);
});

test("a name with no key is unknown, though printed output gives up on it as on any other", () => {
  const [bus, printed] = ["bus.log", "printed.txt"].map((name) => textOf(fixturePath(`salt-3008/${name}`)));
  for (const files of [
    { bus, printed },
    { printed, bus },
  ]) {
    const { findings } = reportBy({}, files);
    expect(findings.filter(({ minions }) => minions.includes("typo")).map(({ code }) => code)).toEqual([
      "unknown-minion",
    ]);
  }
  expect(gistOf(reportBy({}, { printed, bus }))).toEqual(gistOf(reportBy({}, { bus, printed })));
});

test("an export of job events alone does not pass for the whole bus once it is redacted", () => {
  const { stdout } = saltscope(["redact", scratchFile(loose("job-events-only.jsonl"))]);
  expect(analyze(stdout)).toMatchObject({ findings: [], summary: { outcomes: { pending: 1 } } });
});

test("a probe's answer names its job's function on the fast path too", () => {
  expect(reportBy(ROUTES.text, { input: loose("probe-names-its-job.log") }).jobs).toMatchObject([
    { fun: "state.apply", sls: "web" },
  ]);
});

test("a quote holds no field that its event lacks", () => {
  const [{ evidence }] = analyze(loose("refusal-without-act.log")).findings;
  expect(evidence[0]).toMatchObject({ line: 1, quote: 'salt/auth {"id": "b", …}' });
});

test("a filter of rows changes no finding that it lets through", () => {
  const text = textOf(samplePath("restarted-mid-job.log"));
  const [silent] = analyze(text, { statuses: ["silent"] }).findings;
  expect(analyze(text).findings).toContainEqual(silent);
  expect(silent.chances).toBeGreaterThan(silent.count);
});
