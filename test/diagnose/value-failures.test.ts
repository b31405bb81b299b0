import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { capture, event, job, states } from "../support/bus.js";
import { saltscope } from "../support/command.js";

const wrapped = (changes) => states({ id: "first" }, { id: "get", fun: "module.run", changes }, { id: "last" });

const CASES = [
  ["cmd.script", { pid: 0, retcode: 1, stdout: "", stderr: "", cache_error: true }, { pid: 7, retcode: 0, stdout: "" }],
  ["cmd.script", {}, { pid: 7, retcode: null }],
  ["cmd.script_retcode", 1, 0],
  ["cp.get_file", "", "/opt/a.tar"],
  ["cp.get_file", false, "/opt/a.tar"],
  ["cp.get_url", false, ""],
  ["cp.get_dir", [], ["/opt/a"]],
  ["cp.cache_files", ["/cache/a", false], ["/cache/a"]],
  ["cp.push", false, true],
  ["http.query", { error: "[Errno 111] Connection refused" }, { body: "error" }],
  ["http.query", { status: 404, body: "" }, { status: 204 }],
  ["supervisord.start", "app: ERROR (spawn error)", "app: ERROR (already started)"],
  ["pkg.hold", { vim: { result: false } }, { vim: { result: true } }],
  ["pip.install", { pid: 7, retcode: 1, stdout: "", stderr: "ERROR: no" }, { retcode: 0 }],
  ["file.chown", "User does not exist\n", null],
  ["ssh.set_auth_key", "fail", "no change"],
  ["state.sls", wrapped({ "cp.get_file": "" }), wrapped({ "cp.get_file": "/opt/a.tar" })],
  ["state.sls", wrapped({ ret: { result: false } }), wrapped({ ret: { result: true } })],
];
const runs = CASES.map(([fun], at) => job(at, fun, ["bad", "good"]));
const text = capture(
  runs.map((run, at) => [run.publish, run.ret(at + 0.5, "bad", CASES[at][1]), run.ret(at + 0.5, "good", CASES[at][2])]),
);

test.each([
  { how: "scanned", read: () => analyze(text, { onlyProblems: true }) },
  { how: "parsed", read: () => analyze(text, { showData: true }) },
  { how: "redacted", read: () => analyze(saltscope(["redact"], { input: text }).stdout) },
])("a failure that only the value tells is found, $how", ({ read }) => {
  const { jobs } = read();
  const failed = jobs.map(({ fun, minions }) => [
    fun,
    ...minions.flatMap(({ id, status }) => (status === "failed" ? id : [])),
  ]);
  expect(failed).toEqual(CASES.map(([fun]) => [fun, "bad"]));
});

test.each([
  ["SystemExit: 0", "healthy"],
  ["BrokenPipeError: [Errno 32] Broken pipe", "healthy"],
  ["PermissionError: [Errno 13] Permission denied", "problems"],
])("a listener that ends with %s leaves the report %s", (last, assessment) => {
  const said = `Exception occurred in runner state.event: Traceback (most recent call last):\n  File "x.py", line 1, in f\n${last}\n`;
  const ended = event(5, "salt/run/20250506095959000000/ret", {
    fun: "runner.state.event",
    return: said,
    success: false,
    retcode: 1,
  });
  const ping = job(1, "test.ping", ["a"]);
  expect(analyze(capture(ping.publish, ping.ret(2, "a"), ended)).summary.assessment).toBe(assessment);
});
