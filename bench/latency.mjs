// Times how long news takes to come out of a live pipe on a large, troubled fleet: node bench/latency.mjs [ROUNDS] [BUILD]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { here, median, printTable } from "./measure.mjs";

const [MINIONS, DEAD, JOBS] = [10_000, 500, 100];
/** Salt waits this long for the answer to a probe, and so does saltscope. */
const PROBE_TIMEOUT_MS = 10_000;
const WATCHED_MS = 10_000;

const fleet = Array.from({ length: MINIONS }, (_, index) => `node-${index}.example.net`);
const isDead = (_, index) => index % (MINIONS / DEAD) === 0;
const [dead, alive] = [fleet.filter(isDead), fleet.filter((id, index) => !isDead(id, index))];

const stampAt = (ms) => `${new Date(ms).toISOString().slice(0, -1)}000`;
const event = (ms, tag, fields) => `${tag}\t{${fields}, "_stamp": "${stampAt(ms)}"}\n`;
const list = (items) => JSON.stringify(items).replaceAll(",", ", ");

function job(ms, fun, minions, arg = []) {
  const jid = stampAt(ms).replace(/\D/g, "");
  const target = minions === fleet ? `"tgt_type": "glob", "tgt": "*"` : `"tgt_type": "list", "tgt": ${list(minions)}`;
  const call = `"user": "root", "fun": "${fun}", "arg": ${list(arg)}, "minions": ${list(minions)}, "missing": []`;
  return {
    publish: event(ms, `salt/job/${jid}/new`, `"jid": "${jid}", ${target}, ${call}`),
    ret: (at, id, retcode = 0, body = "") =>
      event(
        at,
        `salt/job/${jid}/ret/${id}`,
        `"cmd": "_return", "id": "${id}", "success": ${retcode === 0}, "return": "${body}", "retcode": ${retcode}, "jid": "${jid}", "fun": "${fun}", "fun_args": ${list(arg)}`,
      ),
    probe: (at, asked) => job(at, "saltutil.find_job", asked, [jid]).publish,
  };
}

/** A job a minute on the whole fleet, up to `end`. The dead minions leave each one's probe unanswered. */
function* history(end) {
  for (let left = JOBS; left > 0; left--) {
    const ms = end - left * 60_000;
    const { publish, ret, probe } = job(ms, "cmd.run", fleet, ["uptime"]);
    yield publish + alive.map((id, index) => ret(ms + 100 + index / 5, id)).join("") + probe(ms + 7000, dead);
  }
}

/** The share of one core that the process takes while `work` runs. Linux counts in hundredths of a second. */
async function loadDuring({ pid }, work) {
  if (process.platform !== "linux") return undefined;
  const ticks = () => {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
    return Number(user) + Number(system);
  };
  const [before, start] = [ticks(), performance.now()];
  await work();
  return ((ticks() - before) * 10) / (performance.now() - start);
}

/** Gives the seconds that each round took, and the share of a core that is used while nothing goes wrong. */
async function measureLatency(rounds, command) {
  const child = spawn(process.execPath, [command, "--format", "ndjson"], { stdio: ["pipe", "pipe", "inherit"] });
  const records = createInterface({ input: child.stdout });
  const send = (text) => child.stdin.write(text) || once(child.stdin, "drain");
  const findingOn = (id) =>
    new Promise((resolve, reject) => {
      const onEnd = () => reject(new Error(`saltscope ended with no finding on ${id}`));
      const onLine = (line) => {
        if (!line.startsWith('{"type":"finding"') || !line.includes(`"${id}"`)) return;
        records.off("line", onLine).off("close", onEnd);
        resolve(performance.now());
      };
      records.on("line", onLine).on("close", onEnd);
    });
  const beacons = async (ms) => {
    for (const end = Date.now() + ms; Date.now() < end; await sleep(50))
      await send(event(Date.now(), `salt/beacon/${alive.at(-1)}/load/`, `"1m": 0.2, "id": "${alive.at(-1)}"`));
  };
  /** From the moment at which the news could be known. Beacons keep the bus busy meanwhile, or it is silent. */
  const secondsUntil = async (id, lines, isBusy, dueInMs = 0) => {
    const [found, start] = [findingOn(id), performance.now()];
    let isOut = false;
    await send(lines);
    const end = found.finally(() => {
      isOut = true;
    });
    while (isBusy && !isOut) await beacons(50);
    return ((await end) - start - dueInMs) / 1000;
  };
  try {
    const known = findingOn(dead.at(-1));
    for (const lines of history(Date.now())) await send(lines);
    await Promise.all([known, beacons(5000)]);
    const [failure, silence] = [[], []];
    for (let round = 0; round < rounds; round++) {
      const [failing, dying, isBusy] = [alive[2 * round], alive[2 * round + 1], round % 2 === 0];
      // The pauses differ, so that the news meets every phase of saltscope's own beat.
      await beacons(1000 + 370 * round);
      const broken = job(Date.now() - 1, "cmd.run", [failing], ["deploy"]);
      const failed = broken.ret(Date.now(), failing, 1, `step ${round} is broken`);
      failure.push(await secondsUntil(failing, broken.publish + failed, isBusy));
      const missed = job(Date.now() - 1, "cmd.run", [dying], ["uptime"]);
      const probe = missed.probe(Date.now(), [dying]);
      silence.push(await secondsUntil(dying, missed.publish + probe, isBusy, PROBE_TIMEOUT_MS));
    }
    const busyLoad = await loadDuring(child, () => beacons(WATCHED_MS));
    await send(job(Date.now(), "cmd.run", [alive.at(-2)], ["sleep 3600"]).publish);
    const idleLoad = await loadDuring(child, () => sleep(WATCHED_MS));
    return { failure, silence, busyLoad, idleLoad };
  } finally {
    child.kill("SIGKILL");
  }
}

/** Measures the built command, or another build to compare it with, and prints a table. */
export async function printLatency(rounds = 5, command = here("../dist/saltscope.cjs")) {
  const { failure, silence, busyLoad, idleLoad } = await measureLatency(rounds, command);
  const spread = (seconds) => `${median(seconds).toFixed(2)} s, at worst ${Math.max(...seconds).toFixed(2)} s`;
  const share = (load) => (load === undefined ? "measured only on Linux" : `${Math.round(100 * load)}% of a core`);
  printTable(
    [`a live pipe: ${MINIONS.toLocaleString("en")} minions, ${DEAD} dead, ${JOBS} earlier jobs`, "takes"],
    [
      ["a new failure, from its return", spread(failure)],
      ["a new silent minion, from the end of its probe's 10 s", spread(silence)],
      ["20 beacons a second", share(busyLoad)],
      ["no event, with a job unfinished", share(idleLoad)],
    ],
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  await printLatency(Number(process.argv[2] ?? 5), process.argv[3]);
