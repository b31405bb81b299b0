// Stands in for `salt` and `salt-run`. The bus is a file, and the plan in $FAKE_SALT says what the command does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const file = (name) => join(process.env.FAKE_SALT, name);
const plan = JSON.parse(readFileSync(file("plan"), "utf8"));
const args = process.argv.slice(2);
const option = (name) => args.findLast((word) => word.startsWith(`--${name}=`))?.slice(name.length + 3);
const waitFor = async (name) => {
  while (!existsSync(file(name))) await sleep(20);
};
appendFileSync(file("pids"), `${process.pid}\n`);

async function listen() {
  if (plan.listenerError) {
    console.error(plan.listenerError);
    process.exit(1);
  }
  // Like the real one, it misses whatever comes before it has subscribed.
  await (plan.isDeaf ? sleep(1e6) : plan.startsLate ? waitFor("sent") : undefined);
  let at = statSync(file("bus")).size;
  writeFileSync(file("listener"), String(process.pid));
  for (; ; await sleep(20)) {
    const news = readFileSync(file("bus")).subarray(at);
    at += news.length;
    process.stdout.write(news);
    if (news.length > 0) writeFileSync(file(`printed-${at}`), "");
  }
}

function send() {
  const stamps = readFileSync(file("bus"), "utf8").match(/"_stamp": "[^"]+"/g);
  appendFileSync(file("bus"), `${args.at(-1)}\t{${stamps?.at(-1) ?? `"_stamp": "${plan.start}"`}}\n`);
  writeFileSync(file("sent"), "");
}

async function command() {
  writeFileSync(file("args"), JSON.stringify(args));
  const { hostname, port } = new URL(option("log-file"));
  const log = connect(Number(port), hostname);
  await once(log, "connect");
  const record = (text) => new Promise((done) => log.write(`<15>[salt.client][DEBUG   ] ${text}\0`, done));
  const actions = {
    waitsFor: (jid) => record(`get_iter_returns for jid ${jid} sent to {'a'} will timeout at 10:00:05`),
    logs: record,
    bus: (text) => appendFileSync(file("bus"), text.replaceAll(plan.runnerJid, option("jid") ?? plan.runnerJid)),
    prints: console.log,
    appends: ([path, text]) => appendFileSync(path, text),
    printsClientConfig: () => console.log(readFileSync(process.env.SALT_CLIENT_CONFIG, "utf8")),
    waitsForListener: () => waitFor(`printed-${statSync(file("bus")).size}`),
    killsListener: () => process.kill(Number(readFileSync(file("listener"), "utf8")), "SIGKILL"),
    dies: (signal) => process.kill(process.pid, signal),
    exits: process.exit,
    async hangs({ isStubborn }) {
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
        process.on(signal, () => {
          console.log(`the command got ${signal}`);
          if (!isStubborn) process.exit(0);
        });
      }
      appendFileSync(file("pids"), `${spawn("sleep", ["1000"], { stdio: "ignore" }).pid}\n`);
      console.log("the command hangs");
      await sleep(1e6);
    },
  };
  for (const step of plan.steps) for (const [name, value] of Object.entries(step)) await actions[name](value);
  log.end();
}

await (args.includes("state.event") ? listen() : args.includes("event.send") ? send() : command());
