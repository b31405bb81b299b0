// Times the built saltscope beside jq, Python and bare parsing: npm run bench -- [MEGABYTES] [ROUNDS]
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { here, printTable, SALTSCOPE, sideBySide } from "./measure.mjs";

const [megabytes = 500, rounds = 5] = process.argv.slice(2).map(Number);
const folder = here("../.cache/bench");
mkdirSync(folder, { recursive: true });

function timeProfile(profile) {
  const stem = `${folder}/${profile}-${megabytes}`;
  if (!existsSync(`${stem}.expected.json`))
    execFileSync(process.execPath, [here("make-log.mjs"), profile, `${megabytes}`, stem]);
  const log = `${stem}.log`;
  // jq takes so long that one run is enough, and that run also brings the file into the page cache.
  const jq = sideBySide({ "peer.jq": ["jq", "-Rnc", "-f", here("peer.jq"), log] }, 1);
  const others = {
    saltscope: [...SALTSCOPE, "--only-problems", "--format", "json", log],
    "peer.py": ["python3", here("peer.py"), log],
    "parse-only.mjs": [process.execPath, here("parse-only.mjs"), log],
  };
  return { ...jq, ...sideBySide(others, rounds), size: statSync(log).size / 1e6 };
}

function oneLargeJob(size) {
  const jid = "20260302080000000000";
  const ids = Array.from({ length: size }, (_, index) => `node-${index}.example.net`);
  const stamp = (index) => `"_stamp": "2026-03-02T08:00:${(10 + index / 2500).toFixed(6)}"`;
  const publish = `salt/job/${jid}/new\t{"fun": "test.ping", "tgt": "*", "minions": ${JSON.stringify(ids).replaceAll(",", ", ")}, ${stamp(0)}}\n`;
  const ret = (id, index) =>
    `salt/job/${jid}/ret/${id}\t{"cmd": "_return", "id": "${id}", "success": true, "return": true, "retcode": 0, "jid": "${jid}", "fun": "test.ping", "fun_args": [], ${stamp(index + 1)}}\n`;
  writeFileSync(
    `${folder}/one-job.log`,
    publish +
      ids
        .slice(size / 100)
        .map(ret)
        .join(""),
  );
  return { log: `${folder}/one-job.log`, jid, silent: ids[0] };
}

const results = ["chatty", "highstate"].map(timeProfile);
printTable(
  [`${megabytes} MB`, "`chatty`", "`highstate`"],
  [
    [
      "saltscope",
      ...results.map(
        ({ saltscope, size }) => `${saltscope.seconds.toFixed(2)} s, ${Math.round(size / saltscope.seconds)} MB/s`,
      ),
    ],
    ...["peer.jq", "peer.py", "parse-only.mjs"].map((peer) => [
      `times faster than \`${peer}\``,
      ...results.map(
        (each) => `${(each[peer].seconds / each.saltscope.seconds).toFixed(1)} (${each[peer].seconds.toFixed(1)} s)`,
      ),
    ]),
    ["peak memory", ...results.map(({ saltscope }) => `${Math.round(saltscope.megabytes)} MB`)],
  ],
);

const { log, jid, silent } = oneLargeJob(50_000);
const views = [
  [],
  ["jobs"],
  ["job", jid],
  ["minions"],
  ["minion", silent],
  ["stats"],
  ["triage"],
  ["events"],
  ["redact"],
  ["--format", "json"],
  ["--format", "html"],
];
const large = sideBySide(
  Object.fromEntries(
    views.map((view) => [view.join(" ").replace(/ (\d|node).*/, "") || "the report", [...SALTSCOPE, ...view, log]]),
  ),
  rounds,
);
const [slowest, { seconds }] = Object.entries(large).sort(([, a], [, b]) => b.seconds - a.seconds)[0];
const small = sideBySide(
  { node: [process.execPath, "-e", "0"], ticket: [...SALTSCOPE, "triage", here("../samples/printed-output.txt")] },
  4 * rounds,
);
printTable(
  ["case", "time"],
  [
    ["`node -e 0`", `${Math.round(small.node.seconds * 1000)} ms`],
    ["`triage` of a small ticket", `${Math.round(small.ticket.seconds * 1000)} ms`],
    ["one job on 50,000 minions, the report", `${large["the report"].seconds.toFixed(2)} s`],
    [`the same in its slowest view, \`${slowest}\``, `${seconds.toFixed(2)} s`],
  ],
);
