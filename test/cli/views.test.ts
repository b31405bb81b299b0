import { execFileSync } from "node:child_process";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { beacon, capture, event, fleetOf, job } from "../support/bus.js";
import { reportOf, saltscope, scratchFile } from "../support/command.js";
import { fixturePath, samplePath } from "../support/fixtures.js";

const viewsOf = (jid, id) => [[], ["jobs"], ["job", jid], ["minions"], ["minion", id], ["stats"], ["reactors"]];

function fleetFile(ids, silent) {
  const run = job(0, "test.ping", ids);
  return {
    jid: run.jid,
    path: scratchFile(
      capture(
        run.publish,
        ids.slice(silent).map((id, index) => run.ret(1 + index / 1000, id)),
        beacon(60, ids.at(-1)),
      ),
    ),
  };
}

test("a job's timeline has each step with its offset, and a bar for each minion", () => {
  const { stdout } = saltscope(["job", "0297790", samplePath("restarted-mid-job.log")]);
  expect(stdout).toMatch(/\+9\.8s +start +web2/);
  expect(stdout).toMatch(/\+15\.7s +answer +web2 +not running/);
  expect(stdout).toMatch(/web2 +·+ +silent \(minion-restarted\)\n +web1 +█+ +24\.2s +succeeded/);
});

test("jobs counts each job's probes, and those left unanswered", () => {
  expect(saltscope(["jobs", samplePath("missing-cache-offline.log")]).stdout).toMatch(
    /state\.apply good .* 1 \(1 unanswered\) +1 silent, 2 ok/,
  );
});

test("a target that begins with a parenthesis is still shown as the job's target", () => {
  expect(saltscope(["job", "4276094", fixturePath("failures/targets.log")]).stdout).toMatch(/^test\.ping on \(/);
});

test("an orchestration shows as a tree, and a batch as one run", () => {
  expect(saltscope(["job", "4585687", samplePath("orchestration.log")]).stdout).toMatch(
    /├ deploy +failed.*\n +│ └ state\.sls cascade .*1 failed, 1 silent\n +└ enable +never ran/,
  );
  expect(saltscope(["jobs", fixturePath("failures/other-job-kinds.log")]).stdout).toMatch(
    /batch of 2 waves +cmd\.run .*4 ok\n.*├ test\.ping/,
  );
});

test.each([["job", "1633173"], ["minion", "web1"], ["stats"]])(
  "%s shows the counts of states, and the slowest",
  (...view) => {
    expect(saltscope([...view, samplePath("healthy.log")]).stdout).toMatch(
      /States: \d+ succeeded, \d changed, 0 failed.*\n.*SLOWEST STATES.*\n +1\.0s +second/,
    );
  },
);

test("a minion's history has its jobs, starts and refreshes in order", () => {
  expect(saltscope(["minion", "web2", samplePath("restarted-mid-job.log")]).stdout).toMatch(
    /test\.sleep .*silent.*\n.*signed in\n.*cached.*\n.*started\n.*test\.ping/,
  );
});

test.each([44, 80])("every view fits %i columns, wide characters included", (width) => {
  const ids = ["数据库服务器-东京-01.example.com", ...fleetOf(30, "a-rather-long-name.example.")];
  const { jid, path } = fleetFile(ids, 2);
  const lines = [
    ...viewsOf(jid, ids[0]).map((view) => [...view, path]),
    [samplePath("state-failures.log")],
    ["explain"],
  ].flatMap((args) => saltscope(args, { env: { COLUMNS: `${width}` } }).stdout.split("\n"));
  // One word of a command cannot be broken and still be pasted.
  expect(lines.filter((line) => stringWidth(line) > width && !/^ +\S+( \\)?$/.test(line))).toEqual([]);
});

test("every view of 5,000 minions stays short, and says how to see the rest", () => {
  const { jid, path } = fleetFile(fleetOf(5000), 900);
  for (const view of viewsOf(jid, "node0001"))
    expect(saltscope([...view, path]).stdout.split("\n").length).toBeLessThan(120);
  expect(saltscope([path]).stdout).toMatch(/The same on 899 more minions.*\n.*--all/);
  expect(saltscope(["minions", "--all", path]).stdout.match(/^node/gm)).toHaveLength(5000);
});

test("colour is off in a pipe and under NO_COLOR", () => {
  const hasColor = (env) => saltscope([samplePath("state-failures.log")], { env }).stdout.includes("\x1b[");
  expect([{ CI: "true" }, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(hasColor)).toEqual([
    false,
    true,
    false,
  ]);
});

describe("text from a capture stays text", () => {
  const ids = ["__proto__", "$(reboot)", "\x1b[2Jx\x9b\u202e", "it's; *", "-rf"];
  const run = job(0, "test.ping", [...ids, "a"]);
  const hostile = () =>
    scratchFile(capture(run.publish, run.fail(1, "a", "\x1b]0;title\x07 <b>[x](http://e.example) @all"), beacon(60)));

  test("in every view and format", () => {
    const path = hostile();
    const formats = ["json", "ndjson", "ids", "markdown"].map((format) => ["--format", format]);
    for (const args of [
      ...viewsOf(run.jid, "__proto__"),
      ...formats,
      ["events"],
      ["events", "--show-data"],
      ["redact"],
    ]) {
      const { stdout, status } = saltscope([...args, "--all", path]);
      expect(status).toBeLessThan(2);
      expect(stdout).not.toMatch(/[\x00-\x08\x0b-\x1f\x9b\u202e]/);
    }
  });

  test("in a suggested command, as a shell reads it", () => {
    const commands = reportOf([hostile()]).findings.flatMap(({ check, fix }) =>
      [...check, ...fix].filter(({ command }) => command),
    );
    for (const { command, argv } of commands)
      expect(execFileSync("bash", ["-c", `printf '%s\\0' ${command}`], { encoding: "utf8" })).toBe(
        `${argv.join("\0")}\0`,
      );
    const deleted = commands.filter(({ argv }) => argv[1] === "-d").map(({ argv }) => argv[2]);
    expect(deleted.sort()).toEqual(["$(reboot)", "[-]rf", "__proto__", "it's; [*]"]);
  });

  test("in Markdown", () => {
    const { stdout } = saltscope(["triage", "--minion", "a", hostile()]);
    expect(stdout).toContain("e.example");
    expect(stdout.replace(/```.*?```|`.*?`/gs, "")).not.toMatch(/(?<!\\)(<b>|\[x\]|@all)/);
  });
});

test("a reply has the cause, the evidence, the check and the fix", () => {
  const { stdout } = saltscope(["triage", samplePath("restarted-mid-job.log")]);
  expect(stdout.match(/^### .*/gm)).toEqual([
    "### What happened",
    "### Most likely cause (high confidence)",
    "### Evidence",
    "### To confirm it",
    "### Fix",
  ]);
  expect(stdout).toContain("salt/minion/web2/start {");
});

test("a reply on thin evidence says so, and how to capture more", () => {
  expect(saltscope(["triage", samplePath("printed-output.txt")]).stdout).toMatch(
    /evidence is thin.*salt-run state\.event > events\.log.*cache\.grains tgt=db1/s,
  );
});

test("a day of scheduled runs is counted whole, though only the latest are listed", () => {
  const runs = Array.from({ length: 130 }, (_, at) => {
    const [id, { jid }] = [`web${at % 2}`, job(at, "test.ping", [])];
    const data = { cmd: "_return", id, fun: "test.ping", fun_args: [], schedule: "ping", return: true, success: true };
    return event(at, `salt/job/${jid}/ret/${id}`, { ...data, jid, retcode: 0 });
  });
  const path = scratchFile(capture(runs));
  const [brief, whole] = [[], ["--all"]].map((args) => saltscope(["jobs", path, ...args]).stdout.split("\n"));
  const jidsIn = (lines) => lines.flatMap((line) => /^\d{20}/.exec(line) ?? []);
  expect([brief[0], jidsIn(brief)]).toEqual([whole[0], jidsIn(whole).slice(30)]);
  expect(brief.join("\n")).toContain("30 more jobs");
  expect(saltscope(["minions", path]).stdout).toBe(saltscope(["minions", path, "--all"]).stdout);
  expect(saltscope(["stats", path]).stdout).toMatch(/test\.ping +130 +0 +0 +130/);
});

test("the headline counts a failed runner apart from the jobs in which minions failed", () => {
  expect(reportOf([samplePath("orchestration.log")]).summary.headline).toContain(
    "1 minion failed in 1 job, 1 other job failed",
  );
});

test("a job whose minions are unknown is not said to be on none", () => {
  const paste = "$ salt --async '*' state.apply\n\nExecuted command with job ID: 20261225160539082259\n";
  expect(reportOf([scratchFile(paste)]).summary.extent).toBe("1 job");
});

test("minions marks the findings that a minion has recovered from", () => {
  const { stdout } = saltscope(["minions", samplePath("maintenance.log"), "--since", "16:00"]);
  expect(stdout).toMatch(/^web3 .* offline \(recovered\)$/m);
  expect(stdout).toMatch(/^web1 .* return-lost$/m);
});

test("a batch's row counts the waves that there is no room to list", () => {
  const rowOf = (...args) =>
    /^batch of .* (\d+ silent.*)$/m.exec(
      saltscope([samplePath("maintenance.log"), "--since", "16:00", ...args]).stdout,
    );
  expect([rowOf()[1], rowOf("--all")[1]]).toEqual(["1 silent, 2 ok", "1 silent, 2 ok"]);
});

test("a typed command is quoted as a shell would need it, without its arguments", () => {
  const paste =
    "$ salt -G 'role:web*' cmd.run 'mysql -pHunter2Hunter2'\nweb1:\n    Minion did not return. [No response]\n";
  expect(saltscope(["triage", scratchFile(paste)]).stdout).toContain("salt -G 'role:web*' cmd.run …\n");
});
