// What the benchmark reads and runs. Each thing is made once, and kept in .cache/bench.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { here } from "./measure.mjs";

const folder = here("../.cache/bench");
mkdirSync(folder, { recursive: true });

/** The generators write their answers last, so those show that a capture is whole. */
function generated(script, kind, megabytes, name) {
  const stem = `${folder}/${name}-${megabytes}`;
  if (!existsSync(`${stem}.expected.json`)) execFileSync(process.execPath, [here(script), kind, `${megabytes}`, stem]);
  return `${stem}.log`;
}

export const capture = (profile, megabytes) => generated("make-log.mjs", profile, megabytes, profile);

export const dayAs = (form, megabytes) =>
  generated("make-day.mjs", form, megabytes, form === "plain" ? "day" : `day-${form}`);

export function debugLog(megabytes) {
  const log = `${folder}/debug-${megabytes}.log`;
  if (!existsSync(log)) execFileSync(process.execPath, [here("make-debug-log.mjs"), `${megabytes}`, log]);
  return log;
}

export function duckdbPython() {
  const python = `${folder}/duckdb/bin/python`;
  if (!existsSync(python)) {
    execFileSync("python3", ["-m", "venv", `${folder}/duckdb`]);
    execFileSync(python, ["-m", "pip", "install", "--quiet", "duckdb"], { stdio: "inherit" });
  }
  return python;
}

export function oneLargeJob(size) {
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

export function pendingKeys(size) {
  const stamp = (index) => `${new Date(Date.UTC(2026, 2, 2, 8) + 10 * index).toISOString().slice(0, -1)}000`;
  const event = (_, index) =>
    `salt/auth\t{"result": true, "act": "pend", "id": "node-${index}", "_stamp": "${stamp(index)}"}\n`;
  writeFileSync(`${folder}/keys.log`, Array.from({ length: size }, event).join(""));
  return `${folder}/keys.log`;
}

/** The same small logs, as a zip and as a tar. */
export async function archives(size) {
  const members = Array.from({ length: size }, (_, index) => {
    const line = `2026-03-02 08:00:00,000 [salt.minion      :321 ][ERROR   ][${1000 + index}] Error while bringing up minion for multi-master\n`;
    return { name: `node-${index}/minion.log`, body: Buffer.from(line) };
  });
  const [zip, tar] = [`${folder}/logs.zip`, `${folder}/logs.tar`];
  writeFileSync(zip, zipSync(Object.fromEntries(members.map(({ name, body }) => [name, body]))));
  writeFileSync(tar, await packTar(members.map(({ name, body }) => ({ header: { name, size: body.length }, body }))));
  return { zip, tar };
}
