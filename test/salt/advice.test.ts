import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { until } from "../support/command.js";
import { EVENT, FILES, LISTENERS, TRIALS, UNTRIED } from "./advice/commands.js";
import { FAULTS } from "./advice/cures.js";
import { makes, suggestedUses } from "./advice/uses.js";
import { PATIENCE, useFleet, write } from "./fleet.js";

// By default the master would list a new file only after 20 seconds.
const fleet = useFleet({}, () => FILES, {
  reactors: { "never/sent": "" },
  masterSettings: { auto_accept: false, autosign_file: "autosign", fileserver_list_cache_time: 0 },
});
const at = (...path) => join(fleet.folder, ...path);
const keyOf = (host, name = "minion.pub") => at(host, "etc/salt/pki/minion", name);
const heldKey = (list, id) => at("m/etc/salt/pki/master", list, id);

/** Runs a line through a shell, and agrees to what `salt-key` asks. */
async function type(line, host = line.startsWith("salt-call") ? "web1" : "m") {
  const { status, stdout } = await fleet.shellOn(host, `echo y | ${line} 2>&1`);
  return { status, output: stdout };
}

beforeAll(async () => {
  write(at("m/autosign"), "web1\n");
  fleet.configure("web1", { grains: { role: "web" }, cache_jobs: true, features: { x509_v2: true } });
  await fleet.startMinion("web1");
});

describe("each suggested command", () => {
  beforeAll(async () => {
    write(at("states/_modules/own.py"), "def answer():\n    return 42\n");
    write(at("states/_runners/own.py"), "def answer():\n    return 42\n");
    write(at("states/_grains/own.py"), "def own():\n    return {'own': 1}\n");
    copyFileSync(keyOf("web1"), heldKey("minions_rejected", "spare"));
    copyFileSync(keyOf("web1"), heldKey("minions_pre", "waiting"));

    // A masterless host on which the pillar, the mine, a grain and a module are all broken.
    fleet.configure("alone", {
      file_client: "local",
      file_roots: { base: [] },
      pillar_roots: { base: [at("alone/pillar")] },
      mine_functions: { "test.exception": { message: "the mine's own error" } },
    });
    write(at("alone/pillar/top.sls"), "base:\n  '*':\n    - site\n");
    write(at("alone/pillar/site.sls"), "a: {{ nosuch }}\n");
    write(
      at("alone/var/cache/salt/minion/extmods/grains/own.py"),
      `def own():\n    raise ValueError("the grain's own error")\n`,
    );
    write(at("alone/var/cache/salt/minion/extmods/modules/unsound.py"), "import nosuch\n");

    const { user } = fleet.minionSettings;
    const gone = `file://${at("gone")}`;
    write(at("git/etc/salt/master"), {
      ...fleet.minionSettings,
      root_dir: at("git"),
      pillar_roots: {},
      fileserver_backend: ["gitfs"],
      gitfs_remotes: [gone],
      ext_pillar: [{ git: [`master ${gone}`] }],
    });
    // 3008's runners need a folder that only a running master makes.
    write(at("git/var/cache/salt/master/proc/.keep"), "");
    write(at("git/etc/salt/cloud"), { user, root_dir: at("git") });
    write(at("git/etc/salt/cloud.providers"), { "own-hosts": { driver: "saltify" } });
    write(at("git/etc/salt/cloud.profiles"), { small: { provider: "own-hosts" } });
    fleet.configure("unstartable", { user: "no-such-user", interface: "127.0.0.1" });
    copyFileSync(at("unstartable/etc/salt/minion"), at("unstartable/etc/salt/master"));
    const made = await fleet.shell(
      `cd "$1" && tar -cf site.tar -C pillar site.sls && cp -r pillar repo && cd repo && git init -qb master && git add . &&
      git -c user.name=test -c user.email=test@example.com commit -qm pillar`,
      fleet.folder,
    );
    expect(made).toMatchObject({ status: 0 });
  });

  test("is tried, or listed with the reason why it cannot be", () => {
    const isTried = (use) => [...TRIALS, ...LISTENERS, [EVENT]].some(([line]) => makes(line, use));
    const uses = [...suggestedUses()];
    const excuses = Object.values(UNTRIED);
    expect(uses.filter(([use]) => !isTried(use) && !excuses.some((excuse) => excuse.test(use)))).toEqual([]);
    expect(excuses.filter((excuse) => !uses.some(([use]) => excuse.test(use)))).toEqual([]);
  });

  let jid = "";
  test.each(TRIALS.map(([line, shows, host]) => ({ line, shows, host })))(
    "shows what its note says: $line",
    async ({ line, shows, host }) => {
      const filled = line.replace("$F", fleet.folder).replace("$JID", jid);
      const { output } = await type(filled, host);
      jid = /^(?:jid|.* job ID): (\d{20})/m.exec(output)?.[1] ?? jid;
      expect(output).toMatch(shows);
      if (line.endsWith("--async"))
        await until(() => readdirSync(at("web1/var/cache/salt/minion/proc")).includes(jid), PATIENCE);
    },
  );

  test("shows the events, if it listens", async () => {
    const heard = LISTENERS.map(([line]) => {
      const [program, ...args] = line.split(" ");
      const listener = { output: "" };
      fleet.spawn(line, program, args, "pipe").stdout.on("data", (chunk) => {
        listener.output += chunk;
      });
      onTestFinished(() => fleet.kill(line));
      return listener;
    });
    const haveHeard = () => heard.every(({ output }) => output.includes("saltscope/test\t"));
    await until(async () => (await type(EVENT)) && haveHeard(), PATIENCE);
    expect(heard.map(({ output }) => output)).toEqual(LISTENERS.map(([, shows]) => expect.stringMatching(shows)));
  });
});

/** Runs a command, and gives the finding on what the terminal shows, with the state tree and the pillar at hand. */
async function diagnose(line, host?) {
  const { output } = await type(line, host);
  const analyzer = createAnalyzer();
  analyzer.write(`# ${line}\n${output}`);
  for (const folder of ["states", "pillar"])
    for (const path of readdirSync(at(folder), { recursive: true }).map((name) => at(folder, name)))
      if (statSync(path).isFile()) analyzer.addFile(path, readFileSync(path, "utf8"));
  const { findings } = analyzer.end();
  expect(findings, output).toHaveLength(1);
  return findings[0];
}

/** Runs a suggested command as it is printed. Only Salt's own, and the removal of a file of the fleet, are let through. */
async function follow(command, host?) {
  expect(command).toMatch(new RegExp(`^salt(-call|-key|-run)? |^rm ${fleet.folder}/[\\w/]+\\.pub$`));
  const { status, output } = await type(command, host);
  expect(status, `${command}\n${output}`).toBe(0);
  return output;
}

describe("following the advice cures", () => {
  const filled = (text) => text.replaceAll("$F", fleet.folder);

  test.each(FAULTS)("$reason", async (fault) => {
    const { reason, sls, files = {}, command = `salt web1 state.apply ${reason}`, advice, edit, add } = fault;
    const pillarTop = { "pillar/top.sls": FILES["../pillar/top"] };
    for (const [path, text] of Object.entries({
      ...pillarTop,
      ...files,
      ...(sls && { [`states/${reason}.sls`]: sls }),
    }))
      write(at(path), filled(text));
    mkdirSync(at("out"), { recursive: true });

    const finding = await diagnose(command);
    expect(finding.reason ?? finding.code).toBe(reason);
    expect(finding.fix[0].note, finding.title).toContain(advice);
    const { file, line } = finding.places?.[0] ?? {};
    if (add) write(file, readFileSync(file, "utf8") + filled(add));
    if (edit) {
      const lines = readFileSync(file, "utf8").split("\n");
      const index = line - 1 + (fault.below ?? 0);
      write(file, lines.with(index, lines[index].replace(...edit)).join("\n"));
    }
    for (const step of finding.fix) if (step.command) await follow(step.command);
    // A minion loads what was synced only after it has answered.
    await expect.poll(() => type(command), { timeout: 30_000 }).toMatchObject({ status: 0 });
  });

  // These follow one new host in turn. It runs no daemon, so each `salt-call` signs in as a restarted minion would.
  // On 3007.16 and 3008 it would by default try a master with the wrong key for ever.
  test.each([
    { reason: "key-pending", cause: () => fleet.configure("new1", { master_tries: 1 }), fingerprints: 1 },
    {
      reason: "key-rejected",
      cause: () => renameSync(heldKey("minions", "new1"), heldKey("minions_rejected", "new1")),
      fingerprints: 1,
    },
    {
      reason: "master-key-changed",
      cause: () => copyFileSync(keyOf("web1"), keyOf("new1", "minion_master.pub")),
      fingerprints: 2,
    },
  ])("$reason", async ({ reason, cause, fingerprints }) => {
    const signIn = "salt-call test.ping";
    const take = (command) =>
      command === "systemctl restart salt-minion"
        ? type(signIn, "new1")
        : follow(command.replace("MINION", "new1"), command.startsWith("salt-key") ? "m" : "new1");
    cause();
    const finding = await diagnose(signIn, "new1");
    expect(finding.reason).toBe(reason);
    const shown = await Promise.all(finding.check.map(({ command }) => take(command)));
    expect(finding.check.at(-1).note).toContain("on 3008 the two never match");
    const compared = shown.map((output) => /(?:\.pub|new1|local):\s+([0-9a-f:]{95})/.exec(output)[1]);
    expect([compared.length, new Set(compared).size]).toEqual([2, fleet.release.startsWith("3008") ? 2 : fingerprints]);
    for (const { command } of finding.fix) if (command) await take(command);
    expect(await type(signIn, "new1")).toMatchObject({ status: 0, output: expect.stringContaining("True") });
  });
});
