import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beacon, capture, event, fleetOf, job, reportOn, states } from "../support/bus.js";
import { reportOf, saltscope, scratch, scratchFile } from "../support/command.js";
import { fixturePath } from "../support/fixtures.js";
import { broken } from "../support/returns.js";

const HOUR = 3600;
const fine = states({ id: "x" });

function ping(at, id = "a") {
  const run = job(at, "test.ping", [id]);
  return [run.publish, run.ret(at + 1, id)];
}

describe("changes", () => {
  const edited = states({ id: "sshd_config", fun: "file.managed", changes: { diff: "-Port 2222\n+Port 22\x1b[2J" } });
  const runs = [0, 100].map((at) => job(at, "state.apply", ["web1"]));
  const file = () =>
    scratchFile(
      capture(runs[0].publish, runs[0].ret(1, "web1", edited), runs[1].publish, runs[1].ret(101, "web1", fine)),
    );

  test.each([["changes"], ["job", runs[0].jid], ["minion", "web1"]])(
    "%s names the state, without its diff",
    (...view) => {
      const { stdout } = saltscope([...view, file()]);
      expect(stdout).toMatch(/sshd_config +file\.managed +app +1 of \d/);
      expect(stdout).not.toContain("Port");
    },
  );

  test("--show-data shows the diff, line by line and as text", () => {
    expect(saltscope(["changes", "--show-data", file()]).stdout).toContain("    -Port 2222\n    +Port 22\\x1b[2J\n");
  });

  test("the JSON report and the page hold them", () => {
    expect(reportOf([file()]).changes.states).toMatchObject([{ id: "sshd_config", count: 1, runs: 2 }]);
    expect(saltscope(["-f", "html", file()]).stdout).toContain('"kind":"occasional","id":"sshd_config"');
  });

  test("minions shows the last highstate", () => {
    expect(saltscope(["minions", file()]).stdout).toMatch(/web1 .* 10:01 ok/);
  });

  test("an input without state runs does not pass for one in which nothing changed", () => {
    expect(saltscope(["changes", scratchFile(capture(ping(0)))]).stdout).toContain("cannot tell what changed");
  });
});

describe("what is open", () => {
  const [first, second] = [0, 100].map((at) => job(at, "state.apply", ["a", "b"]));
  const failure = [first.publish, first.fail(1, "a", broken, 2), first.fail(1, "b", broken, 2), second.publish];
  const partly = () => scratchFile(capture(failure, second.ret(101, "a", fine), second.fail(101, "b", broken, 2)));
  const over = () => scratchFile(capture(failure, second.ret(101, "a", fine), second.ret(101, "b", fine)));

  test("--open narrows a finding and the ids minion by minion", () => {
    expect(saltscope(["-f", "ids", partly()]).stdout).toBe("a,b\n");
    expect(saltscope(["--open", "-f", "ids", partly()])).toMatchObject({ stdout: "b\n", status: 1 });
    expect(reportOf(["--open", partly()])).toMatchObject({
      findings: [{ minions: ["b"] }],
      summary: { failedMinions: 1, recovered: 0 },
    });
  });

  test("--open narrows the exit status, and says what it left out", () => {
    expect(saltscope([over()]).status).toBe(1);
    const { status, stdout } = saltscope(["--open", over()]);
    expect([status, stdout]).toEqual([0, expect.stringContaining("nothing open; 1 recovered finding left out")]);
    expect(saltscope(["--open", "triage", over()]).stdout).toContain("has recovered since");
  });

  test("a recovered finding takes one line, unless it is asked for", () => {
    expect(saltscope([over()]).stdout).toMatch(
      /Recovered since.*\n.*\[state-failed\].*\(on a, b\)\n.*count for the exit status/,
    );
    for (const asked of [["--all"], ["--cause", "state-failed"], ["job", first.jid]])
      expect(saltscope([...asked, over()]).stdout).toContain("jobs.lookup_jid");
  });

  test.each([
    ["job", first.jid],
    ["minion", "a"],
  ])("%s has no headline, and still says what --open left out", (...view) => {
    expect(saltscope([...view, "--open", over()]).stdout).toContain("--open leaves out 1 recovered finding");
    expect(saltscope([...view, over()]).stdout).not.toContain("--open leaves out");
  });

  test("what has recovered since the baseline is not called ongoing", () => {
    const baseline = scratchFile(JSON.stringify(reportOf([over()])));
    const { stdout } = saltscope(["--all", "--baseline", baseline, over()]);
    expect(stdout).toContain("0 new, 0 ongoing, 1 recovered, 0 fixed");
    expect(stdout).not.toContain("· ongoing");
  });

  test("a gate that fails over what has recovered says why", () => {
    const { status, stderr } = saltscope(["job", first.jid, "--wait", over()]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("recovered since still counts")]);
  });

  test("triage says what has recovered, however often it happened, and also among the other findings", () => {
    const replyTo = (name: string): string => saltscope(["triage", fixturePath(name)]).stdout;
    expect(replyTo("silence/missing-cache-online.log")).toContain("in 1 more job. `db1` has recovered since.");
    expect(replyTo("loose/failed-then-fixed.log")).toMatch(/web3 was down.*recovered since\)/);
  });

  test("a minion that has only been heard of stays open", () => {
    const missed = job(0, "test.ping", ["a", "b"]);
    const events = [missed.publish, missed.ret(1, "a"), beacon(100), beacon(200, "b")];
    expect(reportOn(events, { open: true }).findings).toMatchObject([{ minions: ["b"] }]);
    expect(reportOn([events, ping(300, "b")], { open: true }).findings).toEqual([]);
  });

  test("an orchestration has recovered once it has worked for real", () => {
    const orchestration = (at, run, ...args) =>
      event(at, `salt/run/2025050610000${at}000000/ret`, {
        fun: "runner.state.orchestrate",
        fun_args: ["rollout", ...args],
        return: { data: { master: run }, outputter: "highstate" },
      });
    const assessmentAfter = (...args) =>
      reportOn([orchestration(1, broken), orchestration(5, fine, ...args)], { open: true }).summary.assessment;
    expect([assessmentAfter(), assessmentAfter("test=True")]).toEqual(["healthy", "problems"]);
  });

  test("a gate refuses it", () => {
    expect(saltscope(["job", first.jid, "--wait", "--open", over()])).toMatchObject({ status: 2, stdout: "" });
  });
});

describe("times", () => {
  // From 10:00 on one day to 08:00 on the next.
  const file = () => scratchFile(capture([0, 6, 13, 19, 22].map((hours) => ping(hours * HOUR))));

  test("the headline gives the dates, in the chosen zone", () => {
    expect(saltscope([file(), "--tz", "UTC+2"]).stdout).toContain("(2025-05-06 12:00 to 2025-05-07 10:00 UTC+2)");
  });

  test.each([
    [["--until", "16:10"], "10,16"],
    [["--since", "4:30"], "05,08"],
    [["--since", "22:00", "--until", "06:00"], "23,05"],
    [["--since", "07:00", "--until", "11:00"], "08"],
    [["--since", "09:30"], "10,16,23,05,08"],
    [["--since", "00:30", "--until", "02:00", "--tz", "Europe/Berlin"], "23"],
  ])("%j takes its day from the capture", (args, hours) => {
    expect(`${reportOf([file(), ...args]).jobs.map(({ start }) => start.slice(11, 13))}`).toBe(hours);
    expect(`${saltscope(["events", file(), ...args]).stdout.match(/(?<=\d{8})\d\d(?=\d{10}\/new)/g)}`).toBe(hours);
  });

  test("a recorder whose last event is long ago does not pass for a quiet night", () => {
    const folder = scratch();
    const path = join(folder, "events-20250506T100000000Z-7.log");
    writeFileSync(path, capture(ping(0), ping(100)));
    for (const view of [[], ["changes"], ["minion", "a"], ["triage"]])
      expect(saltscope([...view, folder]).stdout).toMatch(/recorder's last event was \d+d/);
    const assessmentOf = (...args) => reportOf(args).summary.assessment;
    expect([assessmentOf(folder), assessmentOf(path), assessmentOf(folder, "--until", "10:01")]).toEqual([
      "inconclusive",
      "healthy",
      "healthy",
    ]);
    writeFileSync(path, capture(ping(Math.floor((Date.now() - Date.UTC(2025, 4, 6, 10)) / 1000) - 60)));
    expect(assessmentOf(folder)).toBe("healthy");
  });
});

test("a wide terminal shows a long target whole, and a narrow one cuts it", () => {
  const ids = fleetOf(8);
  const run = job(0, "test.ping", ids, { tgt: ids, type: "list" });
  const path = scratchFile(capture(run.publish, ...ids.map((id) => run.ret(1, id))));
  const textAt = (width) => saltscope(["jobs", path], { env: { COLUMNS: width } }).stdout;
  expect(textAt("160")).toContain(`L@${ids}`);
  expect(textAt("110")).toMatch(/node0004,node… +1\.0s +8 ok$/m);
});
