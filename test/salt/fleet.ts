import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, inject } from "vitest";
import { until } from "../support/command.js";

export const PATIENCE = 180_000;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
}

/** Kills a process with all that it started. A minion's jobs are its children, in process groups of their own. */
function killTree(root) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" });
  const pairs = table
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const tree = [root];
  for (const parent of tree) tree.push(...pairs.filter(([, ppid]) => ppid === parent).map(([pid]) => pid));
  for (const pid of [-root, ...tree]) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}

/** A master and its minions on loopback, all in one temporary folder, with Salt's defaults for events and logs. */
class Fleet {
  processes = new Map();

  async start(bin, roles, statesIn, { reactors = {}, masterSettings = {} }) {
    // Socket paths end at 107 bytes, so the folder's name is short.
    this.folder = mkdtempSync(join(tmpdir(), "ss"));
    this.masterRoot = join(this.folder, "m");
    this.bin = bin;
    this.env = {
      ...process.env,
      PATH: `${bin}:${process.env.PATH}`,
      SALT_CONFIG_DIR: join(this.masterRoot, "etc/salt"),
      PYTHONWARNINGS: "ignore",
      PIP_DISABLE_PIP_VERSION_CHECK: "1",
      // Salt is installed uncompiled, and would be compiled again by every command.
      PYTHONDONTWRITEBYTECODE: undefined,
    };
    process.once("exit", () => this.killAll());
    const [publishPort, returnPort] = await freePorts(2);
    const warm = this.spawn("warm", "python", [join(import.meta.dirname, "warm.py"), join(this.folder, "bin")], "pipe");
    await once(warm.stdout, "data");
    const common = {
      user: userInfo().username,
      enable_fqdns_grains: false,
      enable_gpu_grains: false,
      publish_port: publishPort,
    };
    const fileRoot = join(this.folder, "states");
    for (const [name, text] of Object.entries(statesIn(this.folder))) write(join(fileRoot, `${name}.sls`), text);
    const reactor = Object.entries(reactors).map(([tag, text], at) => {
      const path = join(this.masterRoot, `srv/reactor/${at}.sls`);
      write(path, text);
      return { [tag]: [path] };
    });
    write(join(this.masterRoot, "etc/salt/master"), {
      ...common,
      root_dir: this.masterRoot,
      interface: "127.0.0.1",
      ret_port: returnPort,
      worker_threads: 3,
      auto_accept: true,
      reactor,
      file_roots: { base: [fileRoot] },
      pillar_roots: { base: [join(this.folder, "pillar")] },
      ...masterSettings,
    });
    this.minionSettings = { ...common, master: "127.0.0.1", master_port: returnPort, acceptance_wait_time: 2 };
    for (const [id, role] of Object.entries(roles)) this.configure(id, { grains: { role } });
    this.release = /\d{4}\.\d+/.exec((await this.run("salt", "--version")).stdout)[0];
    console.log(`Salt ${this.release}`);
    await this.startMaster();
    await Promise.all(Object.keys(roles).map((id) => this.startMinion(id)));
  }

  /** Writes the configuration of a host, whose name is its minion's id unless the settings give another. */
  configure(host, settings = {}) {
    const root = join(this.folder, host);
    write(join(root, "etc/salt/minion"), { ...this.minionSettings, root_dir: root, id: host, ...settings });
  }

  async startMaster() {
    rmSync(join(this.masterRoot, "var/run"), { recursive: true, force: true });
    this.spawn("master", "salt-master", []);
    await until(() => existsSync(join(this.masterRoot, "var/run/salt/master/master_event_pub.ipc")), PATIENCE);
  }

  logOf(id) {
    return join(this.folder, id, "var/log/salt/minion");
  }

  spawn(name, program, args, stdout = "ignore") {
    const child = spawn(join(this.bin, program), args, {
      env: this.env,
      detached: true,
      stdio: ["ignore", stdout, "ignore"],
    });
    this.processes.set(name, child);
    return child;
  }

  spawnMinion(id) {
    // A killed minion's records would make the new one think that it, and its jobs, still run.
    for (const path of ["var/run", "var/cache/salt/minion/proc"])
      rmSync(join(this.folder, id, path), { recursive: true, force: true });
    this.spawn(id, "salt-minion", ["-c", join(this.folder, id, "etc/salt")]);
  }

  async startMinion(id) {
    this.spawnMinion(id);
    await until(() => existsSync(join(this.masterRoot, "etc/salt/pki/master/minions", id)), PATIENCE);
    await until(async () => (await this.run("salt", id, "test.ping", "-t", "2")).stdout.includes("True"), PATIENCE);
  }

  async kill(name) {
    const child = this.processes.get(name);
    this.processes.delete(name);
    if (child.exitCode !== null || child.signalCode !== null) return;
    killTree(child.pid);
    await once(child, "exit");
  }

  killAll() {
    for (const { pid } of this.processes.values()) killTree(pid);
  }

  async stop() {
    await Promise.all([...this.processes.keys()].map((name) => this.kill(name)));
    if (this.folder) rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs one of Salt's commands on the master. */
  run(program, ...args) {
    return this.shell(`"$@"`, program, ...args);
  }

  shell(script, ...args) {
    return this.shellOn("m", script, ...args);
  }

  /** Salt's commands are forks of `warm.py` here. They get no signals, so one that must be stopped is spawned. */
  shellOn(host, script, ...args) {
    const env = {
      ...this.env,
      PATH: `${join(this.folder, "bin")}:${this.env.PATH}`,
      SALT_CONFIG_DIR: join(this.folder, host, "etc/salt"),
    };
    return new Promise((resolve) => {
      execFile("sh", ["-c", script, "sh", ...args], { env, maxBuffer: 1 << 26 }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  removeCache(id) {
    const cache = join(this.masterRoot, "var/cache/salt/master");
    for (const path of [`minions/${id}`, `grains/${id}.p`, `pillar/${id}.p`])
      rmSync(join(cache, path), { recursive: true, force: true });
  }
}

/** One fleet for all the tests of a file, which run in turn. `statesIn` is given the fleet's folder, and `reactors` has a file for each tag. */
export function useFleet(roles, statesIn, options = {}) {
  const fleet = new Fleet();
  beforeAll(() => fleet.start(inject("saltBin"), roles, statesIn, options));
  afterAll(() => fleet.stop());
  return fleet;
}
