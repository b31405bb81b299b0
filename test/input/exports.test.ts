import { expect, test } from "vitest";
import { analyze, createAnalyzer } from "../../src/index.js";
import { beacon, capture, job } from "../support/bus.js";
import { verdictsOf } from "../support/fixtures.js";
import { logLine } from "../support/logs.js";

const run = job(0, "cmd.run", ["web1", "web2", "web3"]);
const ERROR = 'ls | grep "a,b": C:\\temp\nfailed';
const LINES = [run.publish, run.ret(1, "web1"), run.fail(2, "web2", ERROR), beacon(60)].flat();
const PLAIN = analyze(capture(LINES));

const EVENTS = [
  ["id", "tag", "data", "alter_time", "master_id"],
  ...LINES.map((line, at) => [String(at + 1), ...line.split("\t"), "2026-12-25 11:00:00", "salt_master"]),
];
const RETURNS = [
  ["fun", "jid", "return", "id", "success", "full_ret", "alter_time"],
  ...LINES.slice(1, 3).map((line) => {
    const { _stamp, ...ret } = JSON.parse(line.split("\t")[1]);
    return [
      ret.fun,
      ret.jid,
      JSON.stringify(ret.return),
      ret.id,
      ret.success ? "t" : "f",
      JSON.stringify(ret),
      `${_stamp.replace("T", " ")}+00`,
    ];
  }),
];

const csv = (rows, delimiter = ",") =>
  rows.map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(delimiter));
const tabbed = (rows) => rows.map((row) => row.join("\t").replaceAll("\\", "\\\\"));
const padded = (row) => row.map((cell) => cell.padEnd(300)).join(" | ");
const records = ([head, ...rows], title, field) =>
  rows.flatMap((row, at) => [title(at + 1), ...row.map((cell, column) => field(head[column], cell))]);

const EXPORTS = {
  CSV: csv,
  "CSV with semicolons": (rows) => csv(rows, ";"),
  "CSV without headings": (rows) => csv(rows.slice(1)),
  "CSV with its columns reversed": (rows) => csv(rows.map((row) => row.toReversed())),
  psql: ([head, ...rows]) => [` ${padded(head)}`, "----+----", ...rows.map((row) => ` ${padded(row)}`), "(4 rows)"],
  "psql -A": (rows) => rows.map((row) => row.join("|")),
  "psql -x": (rows) =>
    records(
      rows,
      (n) => `-[ RECORD ${n} ]------`,
      (name, cell) => `${name.padEnd(10)} | ${cell}`,
    ),
  pg_dump: ([head, ...rows]) => [`COPY public.salt (${head.join(", ")}) FROM stdin;`, ...tabbed(rows), "\\."],
  mysql: (rows) => ["+----+----+", ...rows.flatMap((row) => [`| ${padded(row)} |`, "+----+----+"])],
  "mysql -B": tabbed,
  "mysql \\G": (rows) =>
    records(
      rows,
      (n) => `${"*".repeat(27)} ${n}. row ${"*".repeat(27)}`,
      (name, cell) => `${name.padStart(10)}: ${cell}`,
    ),
};

const errorsOf = ({ findings }) => findings.flatMap(({ error }) => error ?? []);

test.each(Object.entries(EXPORTS))("salt_events as %s gives the capture's verdicts", (_, write) => {
  const report = analyze(capture(write(EVENTS)));
  expect([verdictsOf(report), errorsOf(report), report.input.problems]).toEqual([
    verdictsOf(PLAIN),
    errorsOf(PLAIN),
    [],
  ]);
});

test.each(Object.entries(EXPORTS))("salt_returns as %s gives each return", (_, write) => {
  const report = analyze(capture(write(RETURNS)));
  expect(report.jobs).toMatchObject([{ jid: run.jid, fun: "cmd.run", counts: { succeeded: 1, failed: 1 } }]);
  expect(errorsOf(report)).toEqual(errorsOf(PLAIN));
});

test("a row that is cut short is reported with its line", () => {
  const { input } = analyze(capture(EXPORTS.psql(EVENTS).map((line, at) => (at === 3 ? line.slice(0, 650) : line))));
  expect(input).toMatchObject({ events: 4, problems: [{ line: 4 }] });
});

const SHIPPERS = {
  Filebeat: (message) => ({
    "@timestamp": "2026-12-25T11:00:00Z",
    log: { file: { path: "/x" } },
    message,
    host: { name: "web3" },
  }),
  Fluentd: (log) => ({ tag: "salt", time: 1, hostname: "web3", log }),
  Splunk: (_raw) => ({ preview: false, result: { _raw, host: "web3" } }),
  Elasticsearch: (message) => ({ _index: "logs", _source: { message, host: "web3" } }),
  "an unknown shipper": (payload) => ({ ts: 1, host: "web3", payload }),
};

test.each(Object.entries(SHIPPERS))("the records of %s are read as their lines, of their host", (_, wrap) => {
  const lines = [
    ...LINES,
    logLine(-9000, "Master hostname: 'salt' not found or not responsive. Retrying in 30 seconds"),
  ];
  const report = analyze(capture(lines.map((line) => JSON.stringify(wrap(line)))));
  expect(report.input.events).toBe(4);
  expect(report.findings).toContainEqual(expect.objectContaining({ reason: "master-unresolved", minions: ["web3"] }));
});

test.each(["\r", "\r\n", "\r\r\n"])("lines that end in %j are the same lines, wherever the bytes are cut", (end) => {
  const analyzer = createAnalyzer();
  for (const character of capture(LINES).replaceAll("\n", end)) analyzer.write(character);
  expect(analyzer.end()).toEqual(PLAIN);
});
