import fc from "fast-check";
import { expect, test } from "vitest";
import { Analysis } from "../../src/analysis.js";
import { analyze } from "../../src/index.js";
import { MOST_WORDS } from "../../src/input/fast/layout.js";
import { Scanner } from "../../src/input/fast/scanner.js";
import { body } from "../support/bodies.js";
import { beacon, capture, fleetOf, job, python, stampAt, states } from "../support/bus.js";
import { ALL_FOLDERS, cases } from "../support/fixtures.js";
import { holds } from "../support/seeded.js";
import { FORMS } from "../support/writers.js";

const VIEWS = [
  { countsHealthy: true },
  { countsHealthy: true, include: ["changes"] },
  { include: ["stats", "changes"] },
];
const FRAMINGS = ["state.event", "compact JSON", "pretty", "server-sent events", "JSON lines"];

function reportOf(text, options, chunkSize = Number.POSITIVE_INFINITY) {
  const analysis = new Analysis(options);
  const reader = analysis.reading.open("input");
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkSize) reader.write(bytes.subarray(at, at + chunkSize));
  reader.end();
  return analysis.report({ countsHealthy: false });
}

function expectOneAnswer(text, view, chunkSize?) {
  expect(reportOf(text, view, chunkSize)).toEqual(reportOf(text, { ...view, isPlain: true }));
}

const piece = fc.constantFrom(...'"\\{}[]:,-.0e+ \t\né', "...", "fals", "NaN", "\\u00", "\\u0065", "[0m", "");
/** Replaces a few characters, or cuts the text short. */
const edit = fc.record({ at: fc.nat(), length: fc.constantFrom(0, 1, 1, 3, 1e6), piece });
const edited = (text, { at, length, piece }) =>
  text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + length);

test("the scanner accepts a line just when JSON.parse does", () => {
  const scanner = new Scanner();
  const value = fc.oneof(body, fc.jsonValue({ maxDepth: 2 }));
  holds(
    fc.property(value, fc.boolean(), fc.array(edit, { maxLength: 2 }), (value, isCompact, edits) => {
      const json = edits.reduce(edited, (isCompact ? JSON.stringify : python)(value)).replace(/[\n\t]/g, " ");
      for (const data of [`{"return": ${json}}`, `{"return": {"a_|-b": {"result": ${json}}}}`, `{"x": ${json}}`]) {
        const line = Buffer.from(`salt/x\t${data}\n`);
        let isValid = true;
        try {
          JSON.parse(data);
        } catch {
          isValid = false;
        }
        const { rows, end } = scanner.scan(line, 0, line.length, { level: 0, slowestKept: 1 });
        expect([rows.length > 0, end], data).toEqual([isValid, line.length]);
      }
    }),
    3000,
  );
});

const state = fc.record(
  {
    id: fc.constantFrom(..."abcdefghijkl"),
    fun: fc.constantFrom("file.managed", "cmd.run"),
    result: fc.constantFrom(true, true, true, true, true, true, false, null, "yes"),
    changes: fc.constantFrom({}, {}, {}, { diff: "x" }, { stdout: "VALUE_TRIMMED" }, "VALUE_TRIMMED", []),
    duration: fc.constantFrom(0, 1, 1, 2.5, 2.5, 1e21, 0.1 + 0.2, -1, "12.5 ms", null),
    comment: fc.constantFrom("", "One or more requisite failed: app.a", '"result": false'),
  },
  { requiredKeys: ["id"] },
);
const stateRun = fc.array(state, { minLength: 1, maxLength: 12, size: "max" }).map((each) => states(...each));
const returned = fc.oneof(
  body,
  stateRun,
  stateRun,
  fc.tuple(stateRun, body).map(([run, value]) => ({ ...run, _errors: value })),
  fc.constantFrom(
    {},
    { pid: 7, fun: "state.apply", arg: ["web"], tgt: "web*", user: "ann" },
    { retcode: 255, stdout: "", stderr: "ssh: no route" },
    { retcode: 0, stdout: "", stderr: "" },
    { _errors: ["Rendering SLS 'a' failed"] },
    { result: "False", name: "Salt highstate run is disabled" },
    { saltversion: "3006.9" },
    { app: { "install status": "failed" } },
    false,
    "Permission denied (publickey)",
    "Filesystem",
    "3008.1",
    ["Rendering SLS 'base:a' failed: x"],
  ),
);
const fleet = fleetOf(120);
const reply = fc.record({
  minion: fc.nat(7),
  returned,
  fields: fc.constantFrom(
    ...Array(8).fill({}),
    { retcode: 1 },
    { success: false },
    { cmd: undefined },
    { user: "bob" },
    { fun: "test.ping" },
    { _damaged: true },
    { schedule: "nightly" },
    { tgt: fleet[0] },
    { _stamp: "2025-05-06T10:00:61.000000" },
  ),
  isRepeated: fc.constantFrom(false, false, false, true),
  edit: fc.option(edit, { freq: 2 }).map((edit) => (edit?.at % 5 === 0 ? edit : undefined)),
});

test("in every framing, however it is cut or damaged, a bus gives the plain parser's report", () => {
  const keys = ["cmd", "id", "success", "return", "retcode", "jid", "fun", "fun_args", "_stamp", "ts"];
  const functions =
    "test.arg state.apply saltutil.find_job cmd.run_all pillar.items test.version saltutil.kill_job service.start pkg.install";
  const setting = fc.record({
    fun: fc.constantFrom(...functions.split(" "), "state.apply", "state.apply"),
    order: fc.oneof(fc.constant(keys), fc.shuffledSubarray(keys, { minLength: keys.length })),
    zone: fc.constantFrom("", "+00:00", "+02:00"),
    framing: fc.constantFrom(...FRAMINGS),
    newline: fc.constantFrom("\n", "\n", "\r\n"),
    isPublished: fc.boolean(),
    view: fc.constantFrom(...VIEWS),
    chunkSize: fc.constantFrom(Number.POSITIVE_INFINITY, 97, 700, 4096),
  });
  holds(
    fc.property(setting, fc.array(reply, { minLength: 2, maxLength: 8 }), (setting, replies) => {
      const { fun, order, zone, framing, newline, isPublished, view, chunkSize } = setting;
      const write = (tag, data) => FORMS[framing](tag, JSON.parse(JSON.stringify(data)));
      const rewrite = (line) => write(line.split("\t")[0], JSON.parse(line.split("\t")[1]));
      const run = job(0, fun, fleet, { tgt: fleet, type: "list", arg: ["20250101000000000000"] });
      const lines = replies.map(({ minion, returned, fields, isRepeated, edit }, index) => {
        const usual = JSON.parse(run.ret(1 + index, fleet[minion], returned).split("\t")[1]);
        Object.assign(usual, { _stamp: stampAt(1 + index) + zone, ts: zone ? 1746525600 + index : undefined });
        const data = { ...Object.fromEntries(order.map((key) => [key, usual[key]])), ...fields };
        const line = write(`salt/job/${run.jid}/ret/${fleet[minion]}`, data);
        return [edit ? edited(line, edit) : line, ...(isRepeated ? [line] : [])];
      });
      const status = beacon(21, fleet[1]).replace("/load/", "/status/2025-05-06T10:00:21.000");
      const [first, ...last] = [beacon(-1), beacon(20, fleet[0]), status, status].map(rewrite);
      const text = capture(first, isPublished ? rewrite(run.publish) : [], lines, last).replaceAll("\n", newline);
      expectOneAnswer(text, view, chunkSize);
    }),
    700,
  );
});

test("scheduled runs and refreshes give the plain parser's report", () => {
  const run = fc.record({
    minion: fc.nat(2),
    jid: fc.nat(12),
    fun: fc.constantFrom("state.apply", "state.apply", "test.ping", "grains.item", "saltutil.find_job"),
    returned: fc.oneof(returned, fc.constant(states({ id: "a" }, { id: "b" })), fc.constant(true)),
    fields: fc.constantFrom(
      ...Array(4).fill({}),
      { fun_args: ["web", { test: true, __kwarg__: true }] },
      { fun_args: ["saltversion"] },
      { fun_args: ["password=Hunter2Hunter2", "x".repeat(300)] },
      { fun_args: ["größe\u00a0"] },
      { fun_args: null },
      { fun_args: undefined },
      { user: "bob" },
      { schedule: null },
      { schedule: undefined },
      { retcode: 2 },
    ),
    isRepeated: fc.constantFrom(false, false, true),
  });
  const setting = [fc.constantFrom(...FRAMINGS), fc.constantFrom(...VIEWS)];
  holds(
    fc.property(fc.array(run, { minLength: 1, maxLength: 8 }), ...setting, (runs, framing, view) => {
      const write = (tag, data) => FORMS[framing](tag, JSON.parse(JSON.stringify(data)));
      const lines = runs.map(({ minion, jid: serial, fun, returned, fields, isRepeated }, index) => {
        const [id, { jid }, _stamp] = [fleet[minion], job(serial, fun, []), stampAt(20 + index)];
        const usual = { cmd: "_return", id, fun, fun_args: [], schedule: "nightly", jid, retcode: 0, success: true };
        const events = [
          write(`minion/refresh/${id}`, { "Minion data cache refresh": id, _stamp }),
          write(`salt/job/${jid}/ret/${id}`, { ...usual, return: returned, tgt: id, _stamp, ...fields }),
        ];
        return isRepeated ? [events, events] : events;
      });
      expectOneAnswer(capture(lines), view);
    }),
    400,
  );
});

test("every fixture gives the plain parser's report", () => {
  for (const [index, { text }] of cases(...ALL_FOLDERS).entries()) expectOneAnswer(text, VIEWS[index % VIEWS.length]);
});

test("a debug log gives the plain parser's report, whatever stands among its chatter", () => {
  const jid = "20250506100000000000";
  const logged = (message, level = "DEBUG   ", logger = "salt.utils.lazy") =>
    `2025-05-06 10:00:00,123 [${logger}:99  ][${level}][7] ${message}`;
  const line = fc.oneof(
    fc.constant(logged("LazyLoaded jinja.render")),
    fc.constantFrom(
      logged("Results of YAML rendering: \nOrderedDict([('base', ['site'])])"),
      logged("Guessing größe", "DEBUG   ", "salt.minion"),
      logged("Worker binding to socket", "INFO    ", "salt.master"),
      logged(`User root Published command test.ping with jid ${jid}`, "INFO    "),
      logged(`Got return from web1 for job ${jid}`, "INFO    "),
      logged(`Published command details {'fun': 'test.ping', 'jid': '${jid}', 'tgt': 'web*'}`),
      logged(`Sending event: tag = ${jid}; data = {'minions': ['web1', 'web2'], '_stamp': '${stampAt(0)}'}`),
      logged("Authentication accepted from web2", "INFO    "),
      logged("Executing command 'mysql -pHunter2Hunter2' in directory '/root'", "INFO    "),
      logged("Command failed: Hunter2Hunter2", "ERROR   "),
      logged("retcode: 1"),
      logged("No space left on device", "ERROR   "),
      "Traceback (most recent call last):",
      '  File "a.py", line 1',
      "web1:\n    Minion did not return. [No response]",
      "",
    ),
  );
  holds(
    fc.property(fc.array(line, { maxLength: 30, size: "max" }), fc.constantFrom(300, 1e6), (lines, chunkSize) =>
      expectOneAnswer(capture(lines), VIEWS[0], chunkSize),
    ),
  );
});

test("more ids than the scanner numbers at once are each still their own minion", () => {
  const ids = fleetOf(MOST_WORDS + 100);
  const ping = job(1, "test.ping", [ids[0], ids[1], ids.at(-1)]);
  const beacons = ids.map((id) => beacon(0, id)).join("\n");
  const report = analyze(capture(ping.publish, ping.ret(1.1, ids[0]), beacons, ping.ret(1.2, ids.at(-1))), {
    onlyProblems: true,
  });
  expect(report.minions.length).toBe(ids.length);
  expect(report.minions.filter(({ status }) => status === "succeeded").map(({ id }) => id)).toEqual([
    ids[0],
    ids.at(-1),
  ]);
});

test.each(FRAMINGS)("a failure after megabytes of successes is found in %s", (framing) => {
  const run = job(0, "state.apply", ["web1", "web2", "web3"]);
  const ret = (id, count) => {
    const quiet = Array.from({ length: count }, (_, index) => ({ id: `s${index}`, comment: "x".repeat(200) }));
    const [tag, data] = run.ret(1, id, states(...quiet, { id: "last", result: false, comment: "broke" })).split("\t");
    return FORMS[framing](tag, JSON.parse(data));
  };
  const { findings } = reportOf(capture(run.publish, ret("web1", 3000), ret("web2", 30_000), ret("web3", 1)), VIEWS[0]);
  expect(findings.map(({ code, minions }) => [code, minions])).toEqual([["state-failed", ["web1", "web2", "web3"]]]);
});

test("a first return that is cut before its function does not hide the releases in the later ones", () => {
  const run = job(0, "test.version", ["web1", "web2", "web3"]);
  const cut = `salt/job/${run.jid}/ret/web1\t{"fun_args": [], "_stamp": "${stampAt(1)}", "id": "web1", "fu`;
  const { minions } = reportOf(capture(cut, run.ret(2, "web2", "3006.9"), run.ret(3, "web3", "3008.1")), VIEWS[0]);
  expect(minions.map(({ release }) => release)).toEqual([undefined, "3006.9", "3008.1"]);
});
