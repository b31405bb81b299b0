import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { reportOf, saltscope, scratch, scratchFile, startSaltscope, until } from "../support/command.js";
import { Fleet } from "./fleet.js";
import { installSalt } from "./install.js";

const PATIENCE = 120_000;
const EDIT = "PermitRootLogin by-hand";

const statesIn = (folder) => ({
  top: "base:\n  '*':\n    - ssh\n",
  ssh: `sshd_config:
  file.managed:
    - name: ${folder}/{{ grains['id'] }}.conf
    - contents: PermitRootLogin no
heartbeat:
  cmd.run:
    - name: 'true'
steady:
  test.nop
`,
});

const gistOf = ({ changes }) =>
  changes.states
    .map(({ kind, id, minions }) => `${kind} ${id} ${minions.map((each) => `${each.id} ${each.count}/${each.runs}`)}`)
    .sort();

describe.each(["salt==3006.25", process.env.SALT_NEWEST ?? "salt"])("%s", (requirement) => {
  test("changes names a file that was edited by hand, from the bus, the recorder, the job cache and printed output", {
    timeout: 20 * 60_000,
  }, async () => {
    const fleet = new Fleet(await installSalt(requirement));
    onTestFinished(() => fleet.stop());
    const fileOf = (id) => join(fleet.folder, `${id}.conf`);
    for (const id of ["web1", "web2"]) writeFileSync(fileOf(id), "PermitRootLogin no\n");
    await fleet.start({ web1: "web", web2: "web" }, statesIn(fleet.folder));

    const recording = join(scratch(), "bus");
    const recorder = startSaltscope(["--save", recording]);
    let [bus, printed] = ["", ""];
    fleet.spawn("listener", "salt-run", ["state.event"], "pipe").stdout.on("data", (chunk) => {
      bus += chunk;
      recorder.child.stdin.write(chunk);
    });
    await until(async () => (await fleet.run("salt", "web1", "test.true")) && bus.includes("/ret/web1"), PATIENCE);
    const salt = async (...args) => {
      printed += `$ salt '*' ${args.join(" ")}\n${(await fleet.run("salt", "-t", "60", "*", ...args)).stdout}`;
    };

    await salt("state.apply");
    appendFileSync(fileOf("web1"), `${EDIT}\n`);
    await salt("state.apply");
    expect(readFileSync(fileOf("web1"), "utf8")).not.toContain(EDIT);
    await salt("state.highstate");
    appendFileSync(fileOf("web2"), `${EDIT}\n`);
    await salt("state.apply", "test=True");
    await salt("test.version");
    await fleet.run("salt-run", "manage.versions");
    await until(() => bus.includes('"Master": "'), PATIENCE);
    recorder.child.stdin.end();
    await recorder.status;

    const release = /\d{4}\.\d+/.exec((await fleet.run("salt", "--version")).stdout)[0];
    const capture = scratchFile(bus);
    const jobCache = join(fleet.masterRoot, "var/cache/salt/master/jobs");
    for (const inputs of [[capture], [recording], [jobCache], [scratchFile(printed)], [jobCache, capture]]) {
      const report = reportOf(["changes", ...inputs]);
      expect(gistOf(report), `${inputs}`).toEqual([
        "drift heartbeat web1 1/1,web2 1/1",
        "drift sshd_config web2 1/1",
        "every-run heartbeat web1 3/3,web2 3/3",
        "occasional sshd_config web1 1/3",
      ]);
      expect(report.minions.filter(({ id }) => id.startsWith("web"))).toMatchObject([
        { release, drift: 1, highstate: { status: "succeeded", changed: 1 } },
        { release, drift: 2, highstate: { status: "succeeded", changed: 1 } },
      ]);
      expect(report.findings.map(({ code }) => code)).not.toContain("minion-newer");
      expect(JSON.stringify(report)).not.toContain(EDIT);
      expect(saltscope(["changes", ...inputs]).stdout).toMatch(
        /sshd_config: \S+web1\.conf +file\.managed .*1 of 3 .*web1/,
      );
      expect(saltscope(["changes", "--show-data", ...inputs]).stdout).toContain(`-${EDIT}`);
    }
    const older = reportOf(["--salt-version", "3005.1", capture]);
    expect(older.findings.filter(({ code }) => code === "minion-newer")).toHaveLength(2);
  });
});
