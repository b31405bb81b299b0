import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { states } from "../support/bus.js";
import { logLine, stateBlock, summaryOf } from "../support/logs.js";
import { repr } from "../support/writers.js";

const RUN = [
  "local:",
  ...stateBlock("motd", "file.managed", "File /etc/motd is in the correct state", "True"),
  ...stateBlock("proxy", "service.running", "The named service proxy is not available"),
  ...summaryOf("local", 1, 1),
];
const FAILED_LINE = RUN.indexOf("          ID: proxy") + 1;
const FOUND = { code: "state-failed", reason: "service-not-found", error: { stateId: "proxy" } };

test.each([
  ["Test Kitchen", () => "       "],
  ["Fabric", () => "[192.0.2.7] out: "],
  ["Packer", () => "    amazon-ebs: "],
  ["Terraform", () => "null_resource.salt[0] (remote-exec): "],
  ["Vagrant", () => "==> default: "],
  ["cloud-init", (at) => `[   ${41 + at}.0${at}] cloud-init[912]: `],
  ["an unknown program", (at) => `step 7/${at} >> `],
])("state output behind the prefix of %s cites the failed state's own line", (_, prefix) => {
  const { findings } = analyze(RUN.map((line, at) => prefix(at) + line).join("\n"));
  expect(findings).toMatchObject([{ ...FOUND, evidence: [{ line: FAILED_LINE }] }]);
});

test.each([
  ["lost", `Failed to execute command 'deploy' with exit code '1': ${RUN.map((line) => line.trim()).join(" ")}`],
  ["spelt out", `time=12:00 level=error msg="${RUN.join("\\n")}"`],
  ["escaped by syslog", `May  6 10:00:00 box deploy: ${RUN.join("#012")}`],
])("state output whose line breaks were %s", (_, text) => {
  expect(analyze(text).findings).toMatchObject([FOUND]);
});

test.each([
  [
    "YAML",
    [
      "  service_|-proxy_|-proxy_|-running:",
      "    changes: {}",
      "    comment: The named service proxy is not available",
      "    result: false",
    ],
  ],
  [
    "JSON",
    [
      '"service_|-proxy_|-proxy_|-running": {',
      '  "comment": "The named service proxy is not available",',
      '  "result": false,',
    ],
  ],
  ["Uyuni's list", ["service_|-proxy_|-proxy_|-running(retcode=2): The named service proxy is not available"]],
])("one state cut out of %s", (_, lines) => {
  expect(analyze(["this one fails:", "", ...lines].join("\n")).findings).toMatchObject([FOUND]);
});

test("a traceback that is cut short is said to be, and a line of code is not taken for its error", () => {
  const traceback = [
    "An exception occurred in this state: Traceback (most recent call last):",
    'File "/usr/lib/salt/states/tide.py", line 9, in high',
    "return ebb(x).get('y'",
  ];
  const { findings } = analyze(stateBlock("tide", "tide.high", traceback.join(`\n${" ".repeat(16)}`)).join("\n"));
  expect(findings[0].title).toContain("cut short before its error, in tide.py");
});

test("a command that prose mentions does not own output that it could not have printed", () => {
  const { jobs } = analyze(["I ran `salt-run fileserver.update` first.", "", ...RUN].join("\n"));
  expect(jobs).toMatchObject([{ fun: null, minions: [{ id: "local", status: "failed" }] }]);
});

test("another program's line after the summary is no minion", () => {
  const { jobs } = analyze(
    [...RUN.map((line) => line.replace("local", "nas")), "", "App\\ExecException: exit 1"].join("\n"),
  );
  expect(jobs[0].minions.map(({ id }) => id)).toEqual(["nas"]);
});

test("a command after a log's last error is no part of that record", () => {
  const { jobs } = analyze([logLine(0, "Something odd"), "$ salt web1 test.ping", '{"web1": true}'].join("\n"));
  expect(jobs).toMatchObject([{ fun: "test.ping", status: "succeeded" }]);
});

test("a state that gave up without failing is no all-clear", () => {
  const block = stateBlock("tool", "pip.installed", "Error installing 'tool': Could not find a `pip` binary", "None");
  expect(analyze(["local:", ...block, ...summaryOf("local", 1, 0)].join("\n")).summary.assessment).toBe("problems");
});

test("a step's error is found under its changes, however that was retyped", () => {
  const retyped = [
    "\tnas",
    "\t\tDetected conflicting IDs, SLS IDs need to be globally unique.",
    "\t\tThe conflicting ID is 'motd' and is found in SLS 'base:a' and SLS 'base:b'",
  ];
  const { findings } = analyze(
    [...stateBlock("deploy", "salt.state", "Run failed on minions: nas"), ...retyped].join("\n"),
  );
  expect(findings.map(({ code }) => code)).toContain("conflicting-ids");
});

test("the end of a state in the layout of 2012, behind a prefix, is read", () => {
  const lines = ["Function:  None", "Result:    False", "Comment:   No Top file or external nodes data matches found"];
  expect(analyze(lines.map((line) => `builder: ${line}`).join("\n")).findings).toMatchObject([
    { code: "no-top-match" },
  ]);
});

test.each([
  ["a JSON string", (text) => JSON.stringify({ rc: 1, stdout: text })],
  ["a provisioner's prefix", (text) => text.replace(/^/gm, "==> default: ")],
])("results as JSON are read inside %s", (_, wrap) => {
  const results = { nas: states({ id: "proxy", result: false, comment: "The named service proxy is not available" }) };
  expect(analyze(wrap(JSON.stringify(results, null, 4))).jobs).toMatchObject([
    { minions: [{ id: "nas", cause: "state-failed" }] },
  ]);
});

test("a traceback inside an answer's own string makes no minion", () => {
  const comment = 'Traceback (most recent call last):\n  File "/salt/state.py", line 9, in call\n    x()\nOSError: odd';
  const { jobs } = analyze(
    `$ salt nas state.apply --out=txt\nnas: ${repr(states({ id: "a", result: false, comment }))}\n`,
  );
  expect(jobs).toMatchObject([{ minions: [{ id: "nas", cause: "state-failed" }] }]);
});

test("the events of a log that stands inside a string are read", () => {
  const sent =
    "Sending event: tag = salt/auth; data = {'id': 'nas', 'act': 'pend', '_stamp': '2025-05-06T10:00:00.000001'}";
  const stdout = `[INFO    ] Starting\n[DEBUG   ] ${sent}\n`;
  expect(analyze(JSON.stringify({ stdout })).input.events).toBe(1);
});

test("states whose rules Markdown cut to three dashes are read", () => {
  expect(analyze(RUN.join("\n").replace(/-{10,}/g, "---")).findings).toMatchObject([{ ...FOUND, minions: ["local"] }]);
});

test("a ping just below a file is no part of it", () => {
  const { jobs } = analyze(
    "vim:\n  pkg.installed: []\nweb1:\n    True\nweb2:\n    Minion did not return. [No response]\n",
  );
  expect(jobs[0].minions.map(({ id }) => id)).toEqual(["web1", "web2"]);
});
