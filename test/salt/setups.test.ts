import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { until } from "../support/command.js";
import { PATIENCE, useFleet } from "./fleet.js";

const fleet = useFleet({}, () => ({}));
const inFleet = (...parts) => join(fleet.folder, ...parts);

function writeJson(path, data) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(data));
}

function findingsOf(inputs) {
  const analyzer = createAnalyzer();
  for (const [name, text] of Object.entries(inputs)) analyzer.write(text, name);
  return analyzer.end().findings.filter(({ severity }) => severity !== "info");
}

test("with two masters, a failover minion is not down, and a key can be pending on one", async () => {
  const first = JSON.parse(readFileSync(inFleet("m/etc/salt/master"), "utf8"));
  const second = { root_dir: inFleet("m2"), interface: "127.0.0.2", auto_accept: false };
  writeJson(inFleet("m2/etc/salt/master"), { ...first, ...second });
  const share = (key) =>
    cpSync(inFleet("m/etc/salt/pki/master", key), inFleet("m2/etc/salt/pki/master", key), { dereference: true });
  for (const key of ["master.pem", "master.pub"]) share(key);
  fleet.spawn("m2", "salt-master", ["-c", inFleet("m2/etc/salt")]);
  await until(() => existsSync(inFleet("m2/var/run/salt/master/master_event_pub.ipc")), PATIENCE);

  const buses = { m: "", m2: "" };
  for (const host of Object.keys(buses))
    fleet
      .spawn(`${host} listener`, "salt-run", ["-c", inFleet(host, "etc/salt"), "state.event"], "pipe")
      .stdout.on("data", (chunk) => {
        buses[host] += chunk;
      });
  const { user, publish_port, ret_port: master_port, enable_fqdns_grains, enable_gpu_grains } = first;
  const common = { user, publish_port, master_port, enable_fqdns_grains, enable_gpu_grains, acceptance_wait_time: 3 };
  for (const [id, own] of Object.entries({ web1: { master_type: "failover", retry_dns: 0 }, web2: {} })) {
    const master = ["127.0.0.1", "127.0.0.2"];
    writeJson(inFleet(id, "etc/salt/minion"), { ...common, ...own, id, master, root_dir: inFleet(id) });
  }
  const isAccepted = (id) => existsSync(inFleet("m/etc/salt/pki/master/minions", id));
  fleet.spawnMinion("web2");
  await until(() => buses.m2.includes('"pend"') && isAccepted("web2"), PATIENCE);
  // A failover minion would pass over a first master that is still starting.
  fleet.spawnMinion("web1");
  await until(() => isAccepted("web1"), PATIENCE);
  const haveAnswered = () => buses.m.includes("/ret/web1") && buses.m.includes("/ret/web2");
  await until(async () => (await fleet.run("salt", "*", "test.ping", "-t2")) && haveAnswered(), PATIENCE);
  // A minion that was still starting may have missed a ping.
  buses.m = "";
  share("minions/web1");

  // The masters take turns, which is what tells their captures apart.
  for (const host of ["m", "m2", "m", "m2"])
    await fleet.run("salt", "-c", inFleet(host, "etc/salt"), "*", "test.ping", host === "m" ? "-t60" : "--async");
  // Each refused sign-in moves the capture's clock on, until the last ping is overdue.
  const refusals = () => buses.m2.split('"pend"').length;
  const before = refusals();
  await until(() => refusals() > before + 2, PATIENCE);
  for (const name of ["web1", "web2", "m2 listener", "m2"]) await fleet.kill(name);
  const findings = findingsOf(buses);
  expect(findings.map(({ code, reason, minions }) => `${minions} ${reason ?? code}`).sort()).toEqual([
    "web1 other-master",
    "web2 key-pending",
  ]);
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("salt-ssh is quiet for a host that answers, and points at the roster for a wrong port", async () => {
  for (const key of ["host_key", "user_key"])
    execFileSync("ssh-keygen", ["-qt", "ed25519", "-N", "", "-f", inFleet(key)]);
  const port = await freePort();
  const options = [
    `ListenAddress=127.0.0.1:${port}`,
    `AuthorizedKeysFile=${inFleet("user_key.pub")}`,
    "PasswordAuthentication=no",
    "KbdInteractiveAuthentication=no",
    "StrictModes=no",
    "PidFile=none",
    // Without this scp fails, and salt-ssh goes on deploying for ever.
    "Subsystem=sftp internal-sftp",
  ];
  const args = ["-De", "-f", "/dev/null", "-h", inFleet("host_key"), ...options.flatMap((each) => ["-o", each])];
  const sshd = spawn("/usr/sbin/sshd", args, { stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void sshd.kill());
  expect(String(await once(sshd.stderr, "data"))).toContain("Server listening");

  const host = {
    host: "127.0.0.1",
    user: userInfo().username,
    priv: inFleet("user_key"),
    // Salt's shim fails on a version manager's python3, which is a shell script.
    set_path: `${dirname(realpathSync(join(fleet.bin, "python")))}:/usr/bin:/bin`,
    thin_dir: inFleet("thin"),
    ssh_options: [`UserKnownHostsFile=${inFleet("known_hosts")}`, "StrictHostKeyChecking=no", "IdentitiesOnly=yes"],
  };
  writeJson(inFleet("m/etc/salt/roster"), { good: { ...host, port }, wrong: { ...host, port: await freePort() } });
  const { stdout } = await fleet.run("timeout", "180", "salt-ssh", "*", "test.ping");
  expect(stdout).toMatch(/good:\s+True/);
  const findings = findingsOf({ printed: `$ salt-ssh '*' test.ping\n${stdout}` });
  expect(findings).toMatchObject([{ code: "ssh-failed", minions: ["wrong"] }]);
  expect(JSON.stringify(findings)).toContain("roster");
});
