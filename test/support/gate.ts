import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { capture, stampAt } from "./bus.js";
import { ROOT, scratch, startSaltscope } from "./command.js";

/** In the fake's events, this stands for the jid that `salt-run` is given. */
export const RUNNER_JID = "20250506095959000000";

/** The step in which the fake command publishes a job of its own, with these events after the publish. */
export const publishes = (job, ...events) => ({ bus: capture(job.publish, events), waitsFor: job.jid });
export const onBus = (...events) => ({ bus: capture(events) });

/** Starts `saltscope run` with a fake `salt` and `salt-run` on the PATH. */
export function startRun(args, steps, { env: extra = {}, ...plan } = {}) {
  const folder = scratch();
  const file = (name) => join(folder, name);
  writeFileSync(file("plan"), JSON.stringify({ steps, start: stampAt(0), runnerJid: RUNNER_JID, ...plan }));
  for (const name of ["bus", "pids"]) writeFileSync(file(name), "");
  const script = `#!/bin/sh\nexec '${process.execPath}' '${join(ROOT, "test/support/fake-salt.mjs")}' "$@"\n`;
  for (const name of ["salt", "salt-run"]) writeFileSync(file(name), script, { mode: 0o755 });
  const env = {
    PATH: `${folder}:${process.env.PATH}`,
    FAKE_SALT: folder,
    SALT_CONFIG_DIR: folder,
    HOME: folder,
    ...extra,
  };
  return Object.assign(startSaltscope(["run", ...args], { stdin: "ignore", env }), {
    emit: (...events) => appendFileSync(file("bus"), capture(events)),
    commandArgs: () => (existsSync(file("args")) ? JSON.parse(readFileSync(file("args"), "utf8")) : undefined),
    /** The processes of the fakes that still run. */
    survivors() {
      const pids = readFileSync(file("pids"), "utf8").trim().replaceAll("\n", ",");
      const { stdout } = spawnSync("ps", ["-o", "stat=,args=", "-p", pids], { encoding: "utf8" });
      return stdout.split("\n").filter((line) => /^\s*[^Z\s]/.test(line));
    },
  });
}

export const verdictOf = ({ stderr }) => stderr.trim().split("\n").at(-1);
