// Times the built saltscope beside DuckDB, Python, jq and bare parsing: npm run bench -- [MEGABYTES] [ROUNDS]
import { statSync } from "node:fs";
import { archives, capture, dayAs, debugLog, duckdbPython, oneLargeJob, pendingKeys } from "./inputs.mjs";
import { printLatency } from "./latency.mjs";
import { here, printTable, SALTSCOPE, sideBySide } from "./measure.mjs";

const [megabytes = 500, rounds = 5] = process.argv.slice(2).map(Number);

const sizeOf = (log) => statSync(log).size / 1e6;
const speedText = ({ seconds }, log) => `${seconds.toFixed(2)} s, ${Math.round(sizeOf(log) / seconds)} MB/s`;
const memoryText = (run) => `${Math.round(run.megabytes)} MB`;

function printPeers() {
  const logs = {
    "a day": dayAs("plain", megabytes),
    "`chatty`": capture("chatty", megabytes),
    "`highstate`": capture("highstate", megabytes),
  };
  const peersOf = (log) => ({
    "peer-duckdb.py": [duckdbPython(), here("peer-duckdb.py"), log],
    "peer.py": ["python3", here("peer.py"), log],
    "parse-only.mjs": [process.execPath, here("parse-only.mjs"), log],
  });
  const results = Object.values(logs).map((log) => ({
    log,
    // jq takes so long that one run is enough, and that run also brings the file into the page cache.
    ...sideBySide({ "peer.jq": ["jq", "-Rnc", "-f", here("peer.jq"), log] }, 1),
    ...sideBySide({ saltscope: [...SALTSCOPE, log], ...peersOf(log) }, rounds),
  }));
  const ratio = (own, peer) => `${(peer.seconds / own.seconds).toFixed(1)} (${peer.seconds.toFixed(2)} s)`;
  printTable(
    [`${megabytes} MB`, ...Object.keys(logs)],
    [
      ["saltscope", ...results.map(({ saltscope, log }) => speedText(saltscope, log))],
      ...[...Object.keys(peersOf("")), "peer.jq"].map((peer) => [
        `times as fast as \`${peer}\``,
        ...results.map((each) => ratio(each.saltscope, each[peer])),
      ]),
      ["peak memory", ...results.map(({ saltscope }) => memoryText(saltscope))],
    ],
  );
}

function printFormsAndViews() {
  const day = dayAs("plain", megabytes);
  const cases = {
    "the day's report": [day],
    "the day with `pretty=True`": [dayAs("pretty", megabytes)],
    "the day from salt-api": [dayAs("sse", megabytes)],
    "the day from `rawfile_json`": [dayAs("rawfile", megabytes)],
    "`changes` of the day": ["changes", day],
    "`stats` of the day": ["stats", day],
    "a master's debug log": [debugLog(megabytes)],
  };
  const commands = Object.entries(cases).map(([name, args]) => [name, [...SALTSCOPE, ...args]]);
  const runs = Object.entries(sideBySide(Object.fromEntries(commands), rounds));
  const costOf = ([name, { seconds }]) => seconds / sizeOf(cases[name].at(-1));
  printTable(
    [`${megabytes} MB`, "takes", "beside the first, byte for byte", "peak memory"],
    runs.map(([name, run]) => [
      name,
      speedText(run, cases[name].at(-1)),
      (costOf([name, run]) / costOf(runs[0])).toFixed(2),
      memoryText(run),
    ]),
  );
}

async function printExtremes() {
  const { log, jid, silent } = oneLargeJob(50_000);
  const views = [
    [],
    ["jobs"],
    ["job", jid],
    ["minions"],
    ["minion", silent],
    ["changes"],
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
  const [slowest] = Object.entries(large).sort(([, a], [, b]) => b.seconds - a.seconds)[0];
  const small = sideBySide(
    {
      "`node -e 0`": [process.execPath, "--require", here("peak-memory.cjs"), "-e", "0"],
      "`triage` of a small ticket": [...SALTSCOPE, "triage", here("../samples/printed-output.txt")],
      "`triage` of one with its state tree": [...SALTSCOPE, "triage", here("../samples/misspelt-key")],
    },
    4 * rounds,
  );
  const { zip, tar } = await archives(10_000);
  const crowds = sideBySide(
    {
      "100,000 pending keys": [...SALTSCOPE, pendingKeys(100_000)],
      "10,000 small logs in a tar": [...SALTSCOPE, tar],
      "the same in a zip": [...SALTSCOPE, zip],
    },
    rounds,
  );
  const rows = {
    ...small,
    "one job on 50,000 minions, the report": large["the report"],
    [`the same in its slowest view, \`${slowest}\``]: large[slowest],
    ...crowds,
  };
  printTable(
    ["case", "time", "peak memory"],
    Object.entries(rows).map(([name, run]) => [
      name,
      `${Math.round(run.seconds * 1000).toLocaleString("en")} ms`,
      memoryText(run),
    ]),
  );
}

printPeers();
printFormsAndViews();
await printExtremes();
await printLatency(rounds);
