import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { beacon, job } from "../support/bus.js";
import { scratch } from "../support/command.js";
import { publishes, startRun, verdictOf } from "../support/gate.js";

const ARGS = ["-f", "json", "--", "salt", "*", "state.apply"];
const deploy = job(1, "state.apply", ["a", "b"]);

/** The files of a master that is down. Its port is a free one on loopback. */
async function masterWith(files) {
  const root = scratch();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  const config = `root_dir: ${root}\ninterface: 127.0.0.1\nret_port: ${port}\npki_dir: /keys\nlog_file: /master.log\n`;
  const roots = `file_roots: {base: [${root}/states]}\npillar_roots: {base: [${root}/pillar]}\n`;
  for (const [name, text] of Object.entries({ "conf/master": config + roots, ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return { root, port, env: { SALT_CONFIG_DIR: join(root, "conf"), TZ: "Asia/Tokyo" } };
}

test("the master's keys and log explain a failure, and only the log's lines are numbered", async () => {
  const earlier = "2025-05-06 18:00:00,000 [salt.master      :10  ][ERROR   ][7] an earlier error\n";
  const { root, env } = await masterWith({
    "keys/minions/a": "",
    "keys/minions/b": "",
    "keys/minions_denied/b": "",
    "master.log": earlier.repeat(3),
  });
  const logged =
    "2025-05-06 19:00:01,500 [salt.pillar      :900 ][CRITICAL][7] Rendering SLS 'db' failed, render error:\nmapping values are not allowed here; line 2\n";
  const withheld = [
    "Pillar failed to render with the following messages:",
    "Rendering SLS 'db' failed. Please see master log for details.",
  ];
  const events = [deploy.fail(2, "a", withheld, 5), deploy.probe(6, { b: null }), beacon(17)];
  const gate = startRun(
    ARGS,
    [{ appends: [join(root, "master.log"), logged] }, publishes(deploy, events), { exits: 1 }],
    { env },
  );
  expect(await gate.status).toBe(1);
  const findingOf = (id) => JSON.parse(gate.stdout).findings.find(({ minions }) => minions.includes(id));
  expect(findingOf("b").title).toContain("denied");
  expect(findingOf("a").error.message).toContain("mapping values are not allowed");
  expect(findingOf("a").evidence).toMatchObject([
    { file: "salt-run state.event", line: null },
    { file: join(root, "master.log"), line: 4, time: "2025-05-06T10:00:01.500000Z" },
  ]);
});

test("a master that is down is said to be down, and the command is not run", async () => {
  const { port, env } = await masterWith({});
  const gate = startRun(ARGS, [], { env, isDeaf: true });
  expect([await gate.status, verdictOf(gate)]).toEqual([
    2,
    expect.stringContaining(`down: nothing listens on port ${port}`),
  ]);
  expect([gate.commandArgs(), gate.survivors()]).toEqual([undefined, []]);
});

test("the command keeps the user's client settings, but for those of its log", async () => {
  const own = join(scratch(), "saltrc");
  writeFileSync(own, "timeout: 30\nlog_granular_levels:\n  salt: warning\n");
  const gate = startRun(ARGS, [{ printsClientConfig: true }], { env: { SALT_CLIENT_CONFIG: own } });
  await gate.status;
  expect(gate.stderr).toContain('{"timeout":30,"log_granular_levels":{"salt":"warning","salt.client":"debug"},');
});
