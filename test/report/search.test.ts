import { expect, test } from "vitest";
import { Analysis } from "../../src/analysis.js";
import { analyze } from "../../src/index.js";
import { searchReport } from "../../src/report/search.js";
import { exactGlob } from "../../src/salt/glob.js";
import { beacon, capture, job } from "../support/bus.js";
import { ALL_FOLDERS, cases } from "../support/fixtures.js";

const shownIn = ({ findings, jobs, minions }) => ({
  findings: findings.map(({ id }) => id).sort(),
  rows: jobs.map(({ key, minions }) => `${key}: ${minions.map(({ id }) => id)}`),
  minions: minions.map(({ id }) => id),
});
const unique = (names) => [...new Set(names)].filter((name) => name && !/[\s,]/.test(name));

test.each(cases(...ALL_FOLDERS))("a search of $name shows what the command line's filters do", ({ text }) => {
  const analysis = new Analysis();
  const reader = analysis.reading.open("input");
  reader.write(Buffer.from(text));
  reader.end();
  const whole = analysis.report();
  const causes = whole.findings.flatMap(({ code, reason }) => [code, reason]);
  const searches = [
    ["", {}],
    ...unique(whole.minions.map(({ id }) => exactGlob(id)))
      .slice(0, 5)
      .map((id) => [`minion:${id}`, { minions: [id] }]),
    ...unique(whole.jobs.map(({ fun }) => fun)).map((fun) => [`fun:${fun}`, { funs: [fun] }]),
    ...unique(whole.jobs.map(({ user }) => user)).map((user) => [`user:${user}`, { users: [user] }]),
    ...unique(causes).map((cause) => [`cause:${cause}`, { causes: [cause] }]),
  ];
  for (const [words, filters] of searches)
    for (const status of ["all", "failed", "silent", "succeeded", "running"]) {
      const filtered = analysis.report({ ...filters, statuses: status === "all" ? undefined : [status] });
      const found = searchReport(whole, { text: words, status });
      expect(shownIn(found), `${words} ${status}`).toEqual(shownIn(filtered));
    }
});

const [ping, run] = [job(0, "test.ping", ["web1", "web10", "db1"]), job(10, "cmd.run", ["web1", "db1"])];
const CAPTURE = capture(
  ping.publish,
  ["web1", "web10", "db1"].map((id) => ping.ret(1, id)),
  run.publish,
  run.ret(11, "web1"),
  run.fail(11, "db1", "cannot reach web1: no such host"),
  beacon(60),
);
const rowsFound = (text, status = "all", report = analyze(CAPTURE)) =>
  searchReport(report, { text, status }).jobs.flatMap(({ fun, minions }) => minions.map(({ id }) => `${fun} ${id}`));

test.each([
  ["WEB1", "all", ["test.ping web1", "test.ping web10", "cmd.run web1"]],
  ["minion:web1", "all", ["test.ping web1", "cmd.run web1"]],
  ["web? ping", "all", ["test.ping web1"]],
  ["web10,db1 test.*", "all", ["test.ping db1", "test.ping web10"]],
  ["web1", "failed", []],
  ["web1 failed", "all", []],
  ["db failed", "all", ["cmd.run db1"]],
  ["no such host", "all", ["cmd.run db1"]],
  ["", "problems", ["cmd.run db1"]],
  ["minion: cmd", "all", ["cmd.run db1", "cmd.run web1"]],
  ["[ (", "all", []],
])("%j with the status %s finds %j", (text, status, rows) => {
  expect(rowsFound(text, status)).toEqual(rows);
});

test("where healthy minions are only counted, they and their jobs are still found", () => {
  const found = (text) => searchReport(analyze(CAPTURE, { countsHealthy: true }), { text, status: "succeeded" });
  expect(found("ping").jobs.map(({ fun }) => fun)).toEqual(["test.ping"]);
  expect(found("db").minions.map(({ id }) => id)).toEqual(["db1"]);
});
