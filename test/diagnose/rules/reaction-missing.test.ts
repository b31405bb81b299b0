import { expect, test } from "vitest";
import { createAnalyzer } from "../../../src/index.js";
import { firedCodes } from "../../support/bus.js";

const stamp = (seconds) => new Date(Date.UTC(2026, 0, 1, 10) + seconds * 1000).toISOString().replace("Z", "000");
const line = (seconds, tag, data) => `${tag}\t${JSON.stringify({ ...data, _stamp: stamp(seconds) })}\n`;
const sent = (seconds, tag, id = "web1", data = { version: "s3cr3t-4.2" }) =>
  line(seconds, tag, { id, tag, data, cmd: "_minion_event" });
const jidAt = (seconds) => stamp(seconds).replace(/\D/g, "");

function job(seconds, id = "web1", { fun = "state.apply", takes = 0.5, retcode = 0 } = {}) {
  const jid = jidAt(seconds);
  return [
    line(seconds, `salt/job/${jid}/new`, { jid, fun, arg: ["app"], tgt: id, tgt_type: "glob", minions: [id] }),
    line(seconds + takes, `salt/job/${jid}/ret/${id}`, { jid, fun, id, cmd: "_return", return: true, retcode }),
  ];
}

const reaction = (options = "tgt: {{ data['id'] }}") =>
  `deploy:\n  local.state.apply:\n    - ${options}\n    - arg:\n      - app\n`;
const waitsFor = (pattern, path = "/srv/reactor/deploy.sls") => `reactor:\n  - '${pattern}':\n    - ${path}\n`;

function reportOn(
  events,
  { config = waitsFor("app/deploy"), sls = reaction(), files = {}, log = "", ...options } = {},
) {
  const analyzer = createAnalyzer({ include: ["reactors"], ...options });
  const all = { "m/etc/salt/master": config, "m/srv/reactor/deploy.sls": sls, ...files };
  for (const [path, text] of Object.entries(all)) analyzer.addFile(path, text);
  analyzer.write([...events.flat(), ...job(200, "db1", { fun: "test.ping" })].join(""), "events.log");
  if (log) analyzer.write(log, "master");
  const report = analyzer.end();
  expect(report.ruleErrors).toBeUndefined();
  for (const { code } of report.findings) firedCodes.add(code);
  return report;
}

const causesOf = ({ findings }) =>
  findings.map(
    ({ suspects, confidence, places }) => `${suspects[0].name} ${confidence} ${places[0].file}:${places[0].line}`,
  );
const [CONFIG, FILE] = ["m/etc/salt/master", "m/srv/reactor/deploy.sls"];

test.each([
  ["the tag goes on", { config: waitsFor("app/deploy/*") }, `tag-differs medium ${CONFIG}:2`],
  ["the pattern is misspelt", { config: waitsFor("app/depoly") }, `tag-differs medium ${CONFIG}:2`],
  [
    "the path is relative",
    { config: waitsFor("app/deploy", "reactor/deploy.sls") },
    `reactor-path-wrong medium ${CONFIG}:3`,
  ],
  [
    "the path is misspelt",
    { config: waitsFor("app/deploy", "/srv/reactor/deplyo.sls") },
    `reactor-path-wrong medium ${CONFIG}:3`,
  ],
  [
    "the option is no list",
    { config: "reactor:\n  app/deploy:\n    - /srv/reactor/deploy.sls\n" },
    `reactor-not-read medium ${CONFIG}:2`,
  ],
  [
    "another file replaces the option",
    { files: { "m/etc/salt/master.d/r.conf": waitsFor("db/backup", "/srv/b.sls") } },
    `reactor-not-read medium ${CONFIG}:2`,
  ],
  ["the key lies deeper", { sls: reaction("tgt: {{ data['version'] }}") }, `event-key-missing medium ${FILE}:3`],
  ["tgt is called target", { sls: reaction("target: web1") }, `target-missing high ${FILE}:3`],
  ["a grain has no tgt_type", { sls: reaction("tgt: 'role:web'") }, `target-type-missing high ${FILE}:3`],
  ["the files show no fault", {}, `reactor-not-loaded low ${CONFIG}:2`],
])("an event sets off no job when %s", (_, given, cause) => {
  expect(causesOf(reportOn([sent(0, "app/deploy")], given))).toEqual([cause]);
});

test.each([
  ["its job follows", [sent(0, "app/deploy"), job(0.2)], {}],
  ["its job is late", [sent(0, "app/deploy"), job(20)], {}],
  [
    "the file has a condition",
    [sent(0, "app/deploy")],
    { sls: `{% if data['data']['prod'] %}\n${reaction()}{% endif %}` },
  ],
  ["the tag is another", [sent(0, "app/stop")], {}],
  ["the tags differ in a number", [sent(0, "app/v2")], { config: waitsFor("app/v1") }],
  ["a longer tag comes beside its own", [sent(0, "app/deploy"), job(0.2), sent(9, "app/deploy/done")], {}],
  ["its folder was not sent", [sent(0, "app/deploy")], { config: waitsFor("app/deploy", "/opt/r/other.sls") }],
])("a reactor is not blamed when %s", (_, events, given) => {
  expect(reportOn(events, given).findings).toEqual([]);
});

test("a reaction that reaches nobody is found beside one that works", () => {
  const sls = `${reaction()}flush:\n  local.cmd.run:\n    - tgt: G@role:cache\n`;
  expect(causesOf(reportOn([sent(0, "app/deploy"), job(0.2)], { sls }))).toEqual([
    `target-type-missing high ${FILE}:8`,
  ]);
});

test("a logged error gets its line and the event's keys, and no value", () => {
  const read = "    - tgt: {{ data['version'] }}";
  const log = `2026-01-01 10:00:00,050 [salt.utils.reactor:79  ][ERROR   ][78] Failed to render "/srv/reactor/deploy.sls": \nTraceback (most recent call last):\nsalt.exceptions.SaltRenderError: Jinja variable 'dict object' has no attribute 'version'; line 3\n\n---\n${read}    <======================\n---\n`;
  // The job is somebody else's, though it fits the file.
  const report = reportOn([sent(0, "app/deploy"), job(1)], { log, sls: reaction(read.slice(6)) });
  expect(causesOf(report)).toEqual([`event-key-missing high ${FILE}:3`]);
  expect(report.findings[0].fix[0].note).toBe("read data['data']['version']");
  expect(report.reactors.configured).toMatchObject([{ matched: 1, ran: 0, errors: 1 }]);
  expect(JSON.stringify(report)).not.toContain("s3cr3t");
});

test("a debug log's rendered reaction shows a wrong target by itself", () => {
  const analyzer = createAnalyzer();
  analyzer.write(
    `2026-01-01 10:00:00,050 [salt.template    :112 ][DEBUG   ][880] Rendered data from file: /srv/r.sls:\n${reaction("tgt: 'role:web'")}`,
  );
  expect(analyzer.end().findings).toMatchObject([{ code: "reaction-missing", places: [{ file: "/srv/r.sls" }] }]);
});

const beacon = (seconds) => line(seconds, "salt/beacon/web1/inotify//etc/app", { id: "web1" });
const ON_BEACON = { config: waitsFor("salt/beacon/*/inotify/*") };

test.each([
  ["one event and one job", [sent(0, "app/deploy"), job(0.2)], {}, ["web1"]],
  [
    "two senders at once",
    [sent(0, "app/deploy"), sent(0.1, "app/deploy", "web2"), job(0.2), job(0.3, "web2")],
    {},
    ["web1", "web2"],
  ],
  ["two events at once", [sent(0, "app/deploy"), sent(0.1, "app/deploy"), job(0.2), job(0.3)], {}, []],
  ["two jobs for one event", [sent(0, "app/deploy"), job(0.2), job(2)], {}, []],
  ["a job for another minion", [sent(0, "app/deploy"), job(0.2, "web2")], {}, []],
  [
    "a start",
    [line(0, "salt/minion/web1/start", { id: "web1" }), job(0.2)],
    { config: waitsFor("salt/minion/*/start") },
    ["web1"],
  ],
  ["a rare beacon", [beacon(0), job(0.2)], ON_BEACON, ["web1"]],
  ["a beacon that keeps coming", [beacon(0), beacon(10), job(10.2), beacon(20)], ON_BEACON, []],
])("links are made only where there is no doubt: %s", (_, events, given, senders) => {
  expect(reportOn(events, given).jobs.flatMap(({ trigger }) => trigger?.minion ?? [])).toEqual(senders);
});

test("a failed reaction cites its event, and the job during which that came", () => {
  const [publish, returned] = job(0, "web1", { fun: "event.send", takes: 0.3 });
  const events = [publish, sent(0.1, "app/deploy"), returned, job(0.4, "web1", { retcode: 1 }), sent(50, "app/other")];
  const { jobs, findings, reactors } = reportOn(events);
  expect(jobs[1].trigger).toMatchObject({ tag: "app/deploy", during: jidAt(0), reactor: "/srv/reactor/deploy.sls" });
  expect(findings[0].evidence[0]).toMatchObject({ line: 2, note: expect.stringContaining("set the job off") });
  expect(reactors).toMatchObject({
    configured: [{ matched: 1, ran: 1, failed: 1 }],
    unmatched: [{ tag: "app/other", events: 1, keys: ["id", "tag", "data", "data:version", "cmd"] }],
  });
});

test("a loop names its event, and survives a filter by its minion", () => {
  const events = Array.from({ length: 12 }, (_, at) => [
    sent(at * 2, "app/deploy"),
    ...job(at * 2 + 0.1, "web1", { takes: 1.95 }),
  ]);
  expect(reportOn(events, { minions: ["web1"] }).findings).toMatchObject([
    { code: "job-loop", title: expect.stringContaining("app/deploy"), places: [{ file: CONFIG, line: 2 }] },
  ]);
});

test("past the bound, the oldest custom events are dropped and counted", () => {
  const { reactors } = reportOn(Array.from({ length: 5001 }, (_, at) => sent(at / 100, "app/noise")));
  expect(reactors).toMatchObject({ dropped: 2500, unmatched: [{ events: 2501 }] });
});
