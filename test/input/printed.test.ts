import { expect, test } from "vitest";
import { stringify } from "yaml";
import { analyze } from "../../src/index.js";
import { states } from "../support/bus.js";
import { cases, verdictsOf } from "../support/fixtures.js";

const NO_RETURN = "Minion did not return. [Not connected]";
const ERROR_EXIT = "ERROR: Minions returned with non-zero exit code";
const results = { a: states({ id: "fine" }), b: states({ id: "bad", result: false, comment: "no" }), c: NO_RETURN };
const all = ["a succeeded", "b state-failed", "c offline"];
const outcomes = (text) =>
  analyze(text).jobs.map(({ minions }) => minions.map(({ id, status, cause }) => `${id} ${cause ?? status}`));

test.each([
  {
    form: "--out=json",
    text: `$ salt '*' state.apply --out=json\n${Object.entries(results)
      .map(([id, body]) => JSON.stringify({ [id]: body }, null, 4))
      .join("\n")}`,
    jobs: [all],
  },
  { form: "JSON without its command", text: JSON.stringify(results, null, 4), jobs: [all] },
  { form: "--out=yaml", text: `# salt --out yaml '*' state.apply\n${stringify(results)}`, jobs: [all] },
  {
    form: "a batch whose retcodes stand before their minions",
    text: "$ salt -b 2 '*' cmd.run x\nExecuting run on ['a', 'web']\na:\n    yes\nretcode:\n    0\nretcode:\n    1\nweb:\n    no\n",
    jobs: [["a succeeded", "web nonzero-exit"]],
  },
  {
    form: "an unknown compile error without its command",
    text: "a:\n    Data failed to compile:\n----------\n    A recursive requisite was found\n",
    jobs: [["a render-error"]],
  },
  {
    form: "states whose summary alone names the minion",
    text: "----------\n          ID: x\n    Function: cmd.run\n      Result: False\n     Comment: no\n\nSummary for a\n------------\nFailed:    1\n",
    jobs: [["a state-failed"]],
  },
  {
    form: "an error that names no minion",
    text: "I get:\nData failed to compile:\n----------\nNo matching sls found for 'x' in env 'base'\n",
    jobs: [["(unnamed minion) sls-not-found"]],
  },
  {
    form: "such a fragment beside a healthy run",
    text: "a:\n    True\nEarlier it said:\nData failed to compile:\n----------\nsomething\n",
    jobs: [["a succeeded"], ["(unnamed minion) render-error"]],
  },
  {
    form: "what looks like a ping without its command",
    text: "a:\n    True\nb:\n    True\nc:\n    Minion did not return. [No response]\n",
    jobs: [["a succeeded", "b succeeded", "c offline"]],
  },
  {
    form: "terse states of one length, which no terminal wrapped",
    text: `a:\n${["Clean", "Clean", "Failed"].map((result, at) => `  Name: ${result === "Clean" ? "xx" : "x"}${at} - Function: pkg.installed - Result: ${result}\n`).join("")}`,
    jobs: [["a state-failed"]],
  },
  { form: "YAML without its command", text: stringify(results), jobs: [all] },
  {
    form: "terse states",
    text: "a:\n  Name: x - Function: pkg.installed - Result: Clean Started: - 10:00:00.1 Duration: 2.0 ms\n  Name: y - Function: cmd.run - Result: Failed Started: - 10:00:01.1 Duration: 3.0 ms\n",
    jobs: [["a state-failed"]],
  },
  {
    form: "the layout of 2012",
    text: "# salt a state.highstate\na:\n----------\n    State: - pkg\n    Name:      vim\n    Function:  installed\n        Result:    False\n        Comment:   no such package\n        Changes:\n",
    jobs: [["a state-failed"]],
  },
  {
    form: "one line a minion",
    text: "# salt 'a*' test.version\na1: 0.10.1\na2: 0.10.1\nNote: that is all\n",
    jobs: [["a1 succeeded", "a2 succeeded"]],
  },
  {
    form: "salt-call",
    text: "[root@a ~]# salt-call state.apply x\n[ERROR   ] something\nlocal:\n    Data failed to compile:\n----------\n    No matching sls found for 'x' in env 'base'\n",
    jobs: [["local sls-not-found"]],
  },
  {
    form: "a summary whose failed state is hidden",
    text: "a:\n\nSummary for a\n------------\nSucceeded: 3\nFailed:    1\n------------\nTotal states run:     4\n",
    jobs: [["a state-failed"]],
  },
  {
    form: "an error line for one minion",
    text: `$ salt a cmd.run x\na:\n    no\n${ERROR_EXIT}`,
    jobs: [["a nonzero-exit"]],
  },
  {
    form: "an error line for any of several",
    text: `$ salt '*' cmd.run x\na:\n    yes\nb:\n    no\n${ERROR_EXIT}`,
    jobs: [["a returned", "b returned"]],
  },
  {
    form: "two runs with prose between them",
    text: `a:\n    ${NO_RETURN}\nA minute later it worked:\na:\n    True\n`,
    jobs: [["a offline"], ["a succeeded"]],
  },
  {
    form: "a command that prose only mentions",
    text: "salt '*' state.apply showed no failures.\nBut here is my config\nmaster:\n  port: 1\n",
    jobs: [],
  },
  {
    form: "a name with no key",
    text: "$ salt -L a,typo test.ping\na:\n    True\ntypo:\n    Minion did not return. [No response]\n$ salt-key -L\nAccepted Keys:\na\nDenied Keys:\n",
    jobs: [["a succeeded"]],
  },
  {
    form: "a nested nodegroup",
    text: "nodegroups:\n  inner: 'E@^a'\n  outer: 'N@inner'\n$ salt -N inner test.ping\na:\n    True\n$ salt -N outer test.ping\na:\n    Minion did not return. [No response]\n",
    jobs: [["a succeeded"], ["a target-mismatch"]],
  },
  {
    form: "jobs.list_job",
    text: "$ salt-run jobs.list_job 20250506100000000000\nArguments:\nFunction:\n    cmd.run\nMinions:\n    - a\n    - b\nResult:\n    ----------\n    a:\n        ----------\n        retcode:\n            2\n        return:\n            no\nStartTime:\n    2025, May 06 10:00:00.000000\nTarget:\n    *\nTarget-type:\n    glob\nUser:\n    root\n",
    jobs: [["a nonzero-exit", "b pending"]],
  },
  {
    form: "an orchestration",
    text: "$ salt-run state.orch rollout\nm_master:\n----------\n          ID: deploy\n    Function: salt.state\n      Result: False\n     Comment: Run failed on minions: a\n     Changes:   \n              a:\n              ----------\n                        ID: x\n                  Function: cmd.run\n                    Result: False\n                   Comment: no\n                   Changes:   \n              \n              Summary for a\n              ------------\n              Failed:    1\n\nSummary for m_master\n------------\nFailed:    1\n",
    jobs: [[], ["a state-failed"]],
  },
])("reads $form", ({ text, jobs }) => {
  expect(outcomes(text)).toEqual(jobs);
});

test.each(cases("terminal"))("$name gives the same verdicts without its indentation", ({ text }) => {
  expect(verdictsOf(analyze(text.replace(/^ +/gm, "")))).toEqual(verdictsOf(analyze(text)));
});

test.each(cases("terminal"))("$name gives the same statuses without its commands", ({ text }) => {
  const statuses = ({ jobs }) =>
    jobs.filter(({ jid }) => jid).map(({ jid, minions }) => [jid, minions.map(({ id, status }) => `${id} ${status}`)]);
  expect(statuses(analyze(text.replace(/^root@.*\n/gm, "")))).toEqual(statuses(analyze(text)));
});

test("a typed command's arguments stay out of the report", () => {
  expect(JSON.stringify(analyze(`$ salt a shadow.set_password root hunter2\na:\n    ${NO_RETURN}\n`))).not.toContain(
    "hunter2",
  );
});

test.each([
  ["```", "```"],
  ["``` ", "\n```"],
  ["<pre><code>", "</code></pre>"],
  ["{code:java}", "{code}"],
  ["{noformat}", "{noformat}"],
  ["```console\n", "```"],
])("a paste that begins and ends on the lines of its fences, as in %j, is read whole", (opening, closing) => {
  const fenced = (paste) => `It says:\n${opening}${paste}${closing}\nWhy?\n`;
  expect(outcomes(fenced(`c:\n    ${NO_RETURN}`))).toEqual([["c offline"]]);
  expect(analyze(fenced(`salt c test.ping\nc:\n    ${NO_RETURN}`)).jobs).toMatchObject([{ fun: "test.ping" }]);
  const { findings } = analyze(fenced("[ERROR   ] DNS lookup or connection check of 'salt' failed."));
  expect(findings).toMatchObject([{ code: "logged-error", evidence: [{ line: 1 + opening.split("\n").length }] }]);
});

const SUMMARY = "Summary for c\n------------\nSucceeded: 2\nFailed:    0\n------------\nTotal states run:     2\n";

test("a state run's summary alone is a run, and no record of an empty cache", () => {
  expect(outcomes(SUMMARY)).toEqual([["c succeeded"]]);
  const later = analyze(`${SUMMARY}\n$ salt -G role:web test.ping\nc:\n    Minion did not return. [No response]\n`);
  expect(later.findings.filter(({ why }) => why?.includes("Confirmed"))).toEqual([]);
});

test("dom0's good summary does not hide that a qube's run failed", () => {
  const { findings } = analyze(`${SUMMARY}work: ERROR (exit code 20, details in /var/log/qubes/mgmt-work.log)\n`);
  expect(findings).toMatchObject([{ reason: "qube-failed", severity: "error" }]);
});

test("a comment that opens with a banner is quoted by its error", () => {
  const comment = "====== stderr ======\nmkvm test\napp: Error creating VM: No such domain";
  const { findings } = analyze(JSON.stringify({ a: states({ id: "vm", result: false, comment }) }));
  expect(findings[0].title).toMatch(/failed: app: Error creating VM: No such domain$/);
});

test.each([
  ["manage.status", "down:\n    - b\nup:\n    - a\n", ["a succeeded", "b offline"]],
  ["manage.status --out=yaml", "down:\n- b\nup: []\n", ["b offline"]],
  ["manage.status --out=json", JSON.stringify({ up: ["a"], down: ["b"] }, null, 4), ["a succeeded", "b offline"]],
  ["manage.status", "down:\nup:\n    - a\n", ["a succeeded"]],
  ["manage.down", "- b\n- c\n\nWe tried:\n- restarting\n", ["b offline", "c offline"]],
])("who %s lists as down was silent", (call, output, minions) => {
  expect(outcomes(`# salt-run ${call}\n${output}`)).toEqual([minions]);
});

test("output that follows such a list is still read", () => {
  expect(outcomes(`# salt-run manage.down\n- b\n\nc:\n    ${NO_RETURN}\n`)).toEqual([["b offline"], ["c offline"]]);
});

test.each([
  ["service.restart nginx", "False", "a nonzero-exit"],
  ["service.restart nginx", "True", "a succeeded"],
  ["service.status nginx", "False", "a succeeded"],
  [
    "pkg.install app",
    "----------\n    app:\n        ----------\n        install status:\n            failed",
    "a nonzero-exit",
  ],
  [
    "pkg.install app",
    "----------\n    app:\n        ----------\n        install status:\n            success",
    "a succeeded",
  ],
])("%s that answers %j, with no retcode, counts as: %s", (call, body, outcome) => {
  expect(outcomes(`# salt a ${call}\na:\n    ${body}\n`)).toEqual([[outcome]]);
});
