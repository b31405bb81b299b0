// Pipes a made-up bus through a live saltscope, and prints its memory as it goes: npm run bench:soak -- [MILLIONS]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { here, printTable } from "./measure.mjs";

const millions = Number(process.argv[2] ?? 10);
const fleet = Array.from({ length: 500 }, (_, index) => `node-${index}.example.net`);
const stamp = (millis) => `${new Date(Date.UTC(2026, 0, 1) + millis).toISOString().slice(0, -1)}000`;

/** One job every 30 s on a fifth of the fleet. One minion of each fifth is dead, and now and then another fails. */
function eventsOfJob(number) {
  const at = number * 30_000;
  const listed = fleet.filter((_, index) => index % 5 === number % 5);
  const [jid, probe] = [at, at + 5000].map((time) => stamp(time).replace(/\D/g, ""));
  const line = (tag, time, data) =>
    `${tag}\t${JSON.stringify({ ...data, _stamp: stamp(time) }).replace(/(?<=["\]\de]),(?=")|(?<="):/g, "$& ")}\n`;
  const ret = (id, index) => {
    const retcode = Number((number + index * 7) % 997 === 0);
    return line(`salt/job/${jid}/ret/${id}`, at + 100 + index, {
      cmd: "_return",
      id,
      success: !retcode,
      return: retcode ? "no space left" : "ok",
      retcode,
      jid,
      fun: "cmd.run",
      fun_args: ["x"],
    });
  };
  return [
    line(`salt/job/${jid}/new`, at, {
      jid,
      tgt_type: "grain",
      tgt: `role:${number % 5}`,
      user: "root",
      fun: "cmd.run",
      arg: ["x"],
      minions: listed,
    }),
    ...listed.slice(1).map(ret),
    line(`salt/job/${probe}/new`, at + 5000, {
      jid: probe,
      tgt_type: "list",
      tgt: [listed[0]],
      fun: "saltutil.find_job",
      arg: [jid],
      minions: [listed[0]],
    }),
    ...listed.slice(1, 10).map((id, index) => line(`minion/refresh/${id}`, at + 20_000 + index, {})),
  ];
}

const child = spawn(process.execPath, [here("../dist/saltscope.cjs"), "--format", "ndjson"], {
  stdio: ["pipe", "pipe", "inherit"],
});
let tail = "";
child.stdout.on("data", (chunk) => {
  tail = (tail + chunk).slice(-100_000);
});
const memory = () => Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", `${child.pid}`])) * 1.024e-3);
const peaks = Array(millions).fill(0);
for (let number = 0, events = 0; events < millions * 1e6; number++) {
  const lines = eventsOfJob(number);
  if (number % 500 === 0) peaks[Math.floor(events / 1e6)] = Math.max(peaks[Math.floor(events / 1e6)], memory());
  events += lines.length;
  if (!child.stdin.write(lines.join(""))) await once(child.stdin, "drain");
}
child.stdin.end();
await once(child, "close");
printTable(["million events", ...peaks.map((_, index) => index + 1)], [["resident MB", ...peaks]]);
console.log(JSON.parse(tail.trimEnd().split("\n").at(-1)).summary.verdict);
