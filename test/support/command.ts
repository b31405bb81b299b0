import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "dist/saltscope.cjs");

// With extra certificates, Node parses all of its own at each start.
const UNSET = { COLUMNS: "", FORCE_COLOR: "", NO_COLOR: "", NODE_EXTRA_CA_CERTS: undefined };
const environment = (extra) => ({ ...process.env, ...UNSET, ...extra });

/** Runs the built command to its end. */
export function saltscope(args, { input = undefined, env = {} } = {}) {
  const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"];
  return spawnSync(process.execPath, [BIN, ...args], {
    input,
    stdio,
    env: environment(env),
    encoding: "utf8",
    maxBuffer: 1 << 28,
    cwd: ROOT,
  });
}

export const reportOf = (args, options?) => JSON.parse(saltscope(["--format", "json", ...args], options).stdout);

/** Starts the built command and gathers what it prints. It is ended with the test. */
export function startSaltscope(args, { stdin = "pipe", env = {} } = {}) {
  const child = spawn(process.execPath, [BIN, ...args], {
    stdio: [stdin, "pipe", "pipe"],
    env: environment(env),
  });
  const running = { child, stdout: "", stderr: "", status: new Promise((resolve) => child.once("close", resolve)) };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      running[name] += text;
    });
  }
  child.stdin?.on("error", () => {});
  onTestFinished(() => {
    child.kill("SIGTERM");
  });
  return running;
}

export const until = (condition, timeout = 90_000) => vi.waitUntil(condition, { timeout, interval: 50 });

export const recordsOf = ({ stdout }) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A folder that is removed with the test. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "saltscope-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(content, name = "capture.log") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}
