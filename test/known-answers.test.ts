import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { analyze, createAnalyzer, type Report } from "../src/index.js";
import { ALL_FOLDERS, answers, cases, textOf, verdictsOf } from "./support/fixtures.js";

const isProblem = ({ status }) => status === "silent" || status === "failed";

function fits(want, job) {
  if ((want.jid && want.jid !== job.jid) || (want.fun && want.fun !== job.fun)) return false;
  return Object.entries(want.minions ?? {}).every(([id, { status, cause }]) => {
    const row = job.minions.find((each) => each.id === id);
    return status.includes(row?.status) && (!cause || !isProblem(row) || cause.includes(row.cause));
  });
}

const isFile = (path) => statSync(path).isFile();
const isAmong = (value, wanted) => wanted === undefined || [wanted].flat().includes(value);

describe.each(answers(...ALL_FOLDERS, "documents", "reactors", "setups"))("$name", ({ paths, expected }) => {
  const optionOf = (flag) =>
    expected.args?.includes(flag) ? expected.args[expected.args.indexOf(flag) + 1] : undefined;
  const since = optionOf("--since") && { secondsBeforeEnd: Number.parseInt(optionOf("--since"), 10) * 86_400 };
  let report: Report;
  beforeAll(() => {
    const analyzer = createAnalyzer({ saltVersion: optionOf("--salt-version"), since });
    for (const path of paths.filter(isFile)) analyzer.write(textOf(path), basename(path));
    for (const folder of paths.filter((path) => !isFile(path)))
      for (const name of readdirSync(folder, { recursive: true }))
        if (isFile(join(folder, name))) analyzer.addFile(name, textOf(join(folder, name)));
    report = analyzer.end();
  });

  test("gives the known answer", () => {
    const unexplained = new Map(report.jobs.map((job) => [job, job.minions.filter(isProblem).map(({ id }) => id)]));
    const matched = new Set();
    for (const want of expected.jobs ?? []) {
      // One job of the report cannot stand for two that are expected.
      const job = report.jobs.find((each) => !matched.has(each) && fits(want, each));
      matched.add(job);
      expect(job, JSON.stringify(want)).toBeDefined();
      unexplained.set(
        job,
        unexplained.get(job).filter((id) => !(id in (want.minions ?? {}))),
      );
      const probes = job.probes.map(({ jid, answers }) => ({
        jid,
        answers: Object.fromEntries(answers.map(({ minion, answer }) => [minion, answer])),
      }));
      if (want.probes) expect(probes).toMatchObject(want.probes);
    }
    for (const want of expected.findings ?? []) {
      const isWanted = ({ code, reason, minions }) =>
        isAmong(code, want.code) && isAmong(reason, want.reason) && (!want.minion || minions.includes(want.minion));
      expect(report.findings.some(isWanted), JSON.stringify(want)).toBe(true);
    }
    if (expected.trouble) expect(report.summary.assessment).toBe("problems");
    if (expected.assessment) expect([expected.assessment].flat()).toContain(report.summary.assessment);
    const excused = (expected.findings ?? []).map(({ minion }) => minion);
    if (expected.complete || expected.quiet)
      expect([...unexplained.values()].flat().filter((id) => !excused.includes(id))).toEqual([]);
    const isUnwanted = ({ code, reason, severity }) =>
      (expected.quiet && severity !== "info") || expected.never?.some((name) => name === code || name === reason);
    expect(report.findings.filter(isUnwanted)).toEqual([]);
    if ("events" in expected) expect(report.input.events).toBe(expected.events);
    const alarms = report.findings.filter(({ severity }) => severity !== "info").map(({ title }) => title);
    if ("count" in expected) expect(alarms).toHaveLength(expected.count);
    for (const word of expected.mentions ?? []) expect(JSON.stringify(report.findings)).toContain(word);
    for (const word of [...(expected.absent ?? []), ...(expected.secrets ?? [])])
      expect(JSON.stringify(report)).not.toContain(word);
  });

  test("names each silent or failed minion in a finding that cites real lines", () => {
    for (const { id, cause } of report.jobs.flatMap((job) => job.minions.filter(isProblem))) {
      expect(
        report.findings.some(({ code, minions }) => [cause, "mass-silence"].includes(code) && minions.includes(id)),
      ).toBe(true);
    }
    const lines = new Map(paths.filter(isFile).map((path) => [basename(path), textOf(path).split("\n")]));
    expect(
      report.findings.filter(
        ({ evidence }) => evidence.length === 0 || evidence.some(({ file, line }) => !lines.get(file)[line - 1]),
      ),
    ).toEqual([]);
  });
});

const busCases = cases("silence", "near-misses", "failures");

test.each(busCases)("$name gives the same verdicts with its lines reversed", ({ text }) => {
  const reversed = text.trimEnd().split("\n").toReversed().join("\n");
  expect(verdictsOf(analyze(reversed))).toEqual(verdictsOf(analyze(text)));
});

test.each(busCases.filter(({ expected }) => expected.quiet))(
  "$name raises no alarm wherever it starts or ends",
  ({ text }) => {
    const lines = text.trimEnd().split("\n");
    const cuts = lines.flatMap((_, at) => [lines.slice(0, at), lines.slice(at)]);
    expect(cuts.flatMap((cut) => analyze(cut.join("\n")).findings.map(({ title }) => title))).toEqual([]);
  },
);
