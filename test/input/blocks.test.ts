import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { Reading } from "../../src/input/reading.js";
import { KeptBlocks } from "../../src/store/blocks.js";
import { cases } from "../support/fixtures.js";
import { logLine, stateBlock, summaryOf } from "../support/logs.js";

function read(text, isEnded = true) {
  const [blocks, observations] = [[], []];
  const reader = new Reading(
    { observe: (each) => observations.push(each), keep: (each) => blocks.push(each) },
    {},
  ).open("paste");
  reader.write(new TextEncoder().encode(text));
  if (isEnded) reader.end();
  return { blocks, observations };
}
const blocksOf = (...lines) => read(`${lines.join("\n")}\n`).blocks;
const outline = ({ kind, name, lines }) => [kind, lines[0].number, name].filter(Boolean).join(" ");

test.each([
  {
    what: "files that cat printed",
    lines: [
      "root@hub:~# cat /etc/salt/master.d/roots.conf",
      "file_roots:",
      "  base:",
      "    - /srv",
      "$ cat top.sls",
      "base:",
      "  '*':",
      "    - a",
    ],
    blocks: ["command 1", "config 2 /etc/salt/master.d/roots.conf", "command 5", "sls 6 top.sls"],
  },
  {
    what: "a file named by the sentence before it",
    lines: [
      "This is my `web/init.sls`:",
      "",
      "install the server:",
      "  pkg.installed:",
      "    - name: nginx",
      "",
      "It hangs, and I see no error.",
    ],
    blocks: ["prose 1", "sls 3 web/init.sls", "prose 7"],
  },
  {
    what: "files named by their first lines, in one fence",
    lines: ["```", "# map.jinja", "{% set a = {", "  'b': 1,", "} %}", "", "# /srv/pillar/db.sls", "port: 5432", "```"],
    blocks: ["prose 1", "sls 2 map.jinja", "sls 7 /srv/pillar/db.sls", "prose 9"],
  },
  {
    what: "a file without its indentation",
    lines: ["nginx:", "pkg.installed:", "- name: nginx", "", "Is that right?"],
    blocks: ["sls 1", "prose 5"],
  },
  {
    what: "a file and its error in one fence",
    lines: ["```yaml", "app:", "  pkg.installed: []", "Rendering SLS 'base:app' failed: it is broken", "```"],
    blocks: ["prose 1", "sls 2", "output 4", "prose 5"],
  },
  {
    what: "a file under its name",
    lines: ["/etc/salt/master:", "", "nodegroups:", "  web: 'L@a,b'", "It has no effect at all."],
    blocks: ["prose 1", "config 3 /etc/salt/master", "prose 5"],
  },
  {
    what: "listings",
    lines: ["$ ls /srv/salt", "top.sls  web", "$ salt-key -L", "Accepted Keys:", "web1", "Denied Keys:"],
    blocks: ["command 1", "listing 2", "command 3", "listing 4"],
  },
  {
    what: "a versions report",
    lines: [
      "<details><summary>Versions</summary>",
      "Salt Version:",
      "    Salt: 3007.1",
      "",
      "System Versions:",
      "    dist: debian 12",
      "</details>",
    ],
    blocks: ["prose 1", "versions 2", "prose 7"],
  },
  {
    what: "a log's record, and output after it",
    lines: ["$ salt-call test.ping", "[ERROR   ] It broke:", "  in here", "local:", "    True"],
    blocks: ["command 1", "log 2", "output 4"],
  },
  {
    what: "a chained traceback",
    lines: [
      "Traceback (most recent call last):",
      '  File "a.py", line 1, in a',
      "KeyError: 'a'",
      "",
      "During handling of the above exception, another exception occurred:",
      "",
      "Traceback (most recent call last):",
      '  File "a.py", line 2, in a',
      "OSError: b",
      "Any idea?",
    ],
    blocks: ["traceback 1", "prose 10"],
  },
  {
    what: "a module's source",
    lines: ["```python", "import os", "", "def run():", "    raise OSError('No space left on device')", "```"],
    blocks: ["prose 1", "code 2", "prose 6"],
  },
])("splits $what", ({ lines, blocks }) => {
  expect(blocksOf(...lines).map(outline)).toEqual(blocks);
});

test.each(cases("threads", "terminal").filter(({ text }) => !text.includes("_stamp")))(
  "each line of $name is in exactly one block",
  ({ text }) => {
    const kept = read(text).blocks.flatMap(({ lines }) =>
      lines.filter((line) => line.text).map(({ number }) => number),
    );
    expect(kept).toEqual(text.split("\n").flatMap((line, at) => (line.trim() ? at + 1 : [])));
  },
);

test.each([
  [
    "ops@hub:~$ sudo systemctl restart salt-minion",
    { words: ["systemctl", "restart", "salt-minion"], user: "root", isRoot: true },
  ],
  ["[ops@hub ~]$ salt 'web*' test.ping | head", { words: ["salt", "web*", "test.ping"], user: "ops", isRoot: false }],
  ["# rm -rf /var/cache/salt", { words: ["rm", "-rf", "/var/cache/salt"], isRoot: true, isWindows: false }],
  ["PS C:\\> C:\\salt\\salt-call.exe test.ping", { words: ["C:\\salt\\salt-call.exe", "test.ping"], isWindows: true }],
  ["$ salt web1 \\\n    test.ping", { words: ["salt", "web1", "test.ping"] }],
])("%s is the command of what it printed", (line, command) => {
  expect(blocksOf(line, "it did not work")).toMatchObject([
    { kind: "command", command },
    { kind: "output", command },
  ]);
});

test("a block has its host, and says what was undone", () => {
  expect(blocksOf("> root@web1:~# salt-call test.ping", "> local:", ">     True")[1]).toMatchObject({
    host: "web1",
    damage: ["quoted"],
    lines: [
      { number: 2, text: "local:" },
      { number: 3, text: "    True" },
    ],
  });
});

test("a live input gives each record when the next begins, and each job at the next prompt", () => {
  const kinds = (...lines) => read(`${lines.join("\n")}\n`, false).observations.map(({ kind }) => kind);
  expect(kinds(logLine(0, "It broke"), logLine(1, "And again"))).toEqual(["message"]);
  expect(kinds("$ salt a test.ping", "a:", "    True", "root@hub:~# ")).toEqual(["run"]);
});

test("long output leaves room for a file that follows it", () => {
  const kept = new KeptBlocks();
  const block = (kind) => ({ kind, lines: [{ number: 1, text: "x".repeat(100_000) }] });
  for (const kind of [...Array(100).fill("output"), "sls"]) kept.add(block(kind));
  expect(kept.all.map(({ kind }) => kind)).toEqual([...Array(9).fill("output"), "sls"]);
});

test.each([
  ['It is not the usual "No space left on device".', false],
  ["I never get `No space left on device` there.", false],
  ['There is no "No space left on device" in the log.', false],
  ['It does not start: "No space left on device".', true],
  ['It is not starting, and says "No space left on device".', true],
  ['```\nbanner: "No space left on device"\n```', false],
  ["```yaml\nstderr: No space left on device\n```", true],
])("%j shows a full disk: %s", (text, isFull) => {
  const { findings } = analyze(`My Salt minion is odd.\n${text}\n`);
  expect(findings.map(({ reason }) => reason)).toEqual(isFull ? ["disk-full"] : []);
});

test("a failure under the heading of what was expected is still a failure", () => {
  const run = ["web1:", ...stateBlock("app", "pkg.installed", "no"), ...summaryOf("web1", 0, 1)];
  expect(analyze(["**Expected behavior**", ...run].join("\n")).findings).toMatchObject([{ code: "state-failed" }]);
});

test("an error that prose quotes as code ends where the code does", () => {
  const { findings } = analyze(
    "It fails with `Rendering SLS 'base:web' failed: Jinja variable 'port' is undefined` now.",
  );
  expect(findings).toMatchObject([{ error: { message: "Jinja variable 'port' is undefined" } }]);
});
