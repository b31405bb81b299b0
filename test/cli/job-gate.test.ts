import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beacon, capture, event, job, states } from "../support/bus.js";
import { reportOf, saltscope, scratch, startSaltscope } from "../support/command.js";
import { samplePath } from "../support/fixtures.js";

const GOOD = states({ id: "app" });
const deploy = job(1.234567, "state.apply", ["a", "b"]);
const good = [deploy.publish, deploy.ret(2, "a", GOOD), deploy.ret(2, "b", GOOD)];
const halfGood = [deploy.publish, deploy.ret(2, "a", GOOD), deploy.fail(2, "b", "no")];
const slow = [deploy.publish, deploy.ret(2, "a", GOOD), Array.from({ length: 80 }, (_, at) => beacon(3 + 60 * at))];

describe("job --wait", () => {
  const ping = job(0, "test.ping", ["a", "b", "c"]);
  const waves = ["a", "b"].map((id, index) => job(0.5 + index, "state.apply", [id], { tgt: [id], type: "list" }));
  const twoOfThreeWaves = [
    ping.publish,
    ["a", "b", "c"].map((id) => ping.ret(0.2, id)),
    waves.map((wave, index) => [wave.publish, wave.ret(1 + index, "ab"[index], GOOD)]),
  ];

  test.each([
    { status: 2, when: "the jid is empty", jid: "" },
    { status: 2, when: "the jid is the 0 that Salt prints for no job", jid: "0" },
    { status: 2, when: "it is asked for the last job", jid: "last" },
    { status: 2, when: "two jids hold the part", jid: "20250506", events: [good, ping.publish] },
    { status: 0, when: "only one does", jid: "20250506" },
    { status: 3, when: "all are ignored", events: halfGood, args: ["--ignore", "*"] },
    { status: 3, when: "all are filtered out", args: ["-m", "nobody"] },
    { status: 3, when: "the job is filtered out", args: ["--fun", "cmd.*"] },
    { status: 0, when: "the one that failed is filtered out", events: halfGood, args: ["-m", "a"] },
    {
      status: 1,
      when: "none succeeded, whatever the tolerance",
      events: [deploy.publish, deploy.fail(2, "a", "no"), deploy.fail(2, "b", "no")],
      args: ["--min-success", "0%"],
    },
    { status: 3, when: "one is only slow", events: slow },
    { status: 1, when: "it is slower than --timeout", events: slow, args: ["--timeout", "5m"] },
    { status: 0, when: "it is ignored", events: slow, args: ["--ignore", "b"] },
    {
      status: 3,
      when: "its peers reported progress and finished",
      events: [deploy.progress(1.5, "a"), slow],
    },
    {
      status: 3,
      when: "a batch has stopped waiting for it",
      events: [slow, event(16, `salt/batch/${deploy.jid}/complete`)],
    },
    {
      status: 1,
      when: "a minion is configured only to test",
      events: [deploy.publish, deploy.ret(2, "a", GOOD), deploy.ret(2, "b", states({ id: "app", result: null }))],
    },
    { status: 3, when: "a batch's last wave has not run", jid: waves[0].jid, events: twoOfThreeWaves },
  ])("exits with $status when $when", ({ status, jid = deploy.jid, events = good, args = [] }) => {
    expect(saltscope(["job", jid, "--wait", ...args], { input: capture(events) }).status).toBe(status);
  });

  test("on an open input, does not take a date for a jid", async () => {
    const gates = ["20250506", "234567"].map((part) => startSaltscope(["job", part, "--wait"]));
    for (const { child } of gates) child.stdin.write(capture(good));
    expect(await Promise.all(gates.map(({ status }) => status))).toEqual([2, 0]);
  });

  test("no filter hides an orchestration's failure", () => {
    for (const filter of ["--fun=state.orch*", "--minion=*"])
      expect(
        saltscope(["job", "4585687", "--min-success", "10%", filter, samplePath("orchestration.log")]).status,
      ).toBe(1);
  });
});

test("--junit is well-formed whatever the capture holds, with a case for each minion and the verdict", () => {
  const odd = 'x<&">]]>\u0001\ud800\uffff';
  const hostile = job(1, "cmd.run", ["a", "b", "c<&>"]);
  const junit = join(scratch(), "junit.xml");
  const input = capture(hostile.publish, hostile.ret(2, "a"), hostile.fail(2, "b", odd), hostile.fail(2, "c<&>", odd));
  expect(saltscope(["job", hostile.jid, "--junit", junit, "--ignore", "c*"], { input }).status).toBe(1);
  const script = `import json, sys, xml.etree.ElementTree as E
print(json.dumps([[c.get("name"), *[x for r in c for x in (r.tag, r.get("message"))]] for c in E.parse(sys.argv[1]).iter("testcase")]))`;
  expect(JSON.parse(spawnSync("python3", ["-c", script, junit], { encoding: "utf8" }).stdout)).toEqual([
    ["verdict", "failure", "1 of 2 minions succeeded; b did not; 1 ignored"],
    ["a"],
    ["b", "failure", expect.stringContaining('x<&">]]>')],
    ["c<&>", "skipped", "ignored"],
  ]);
});

describe("job last", () => {
  const later = job(10, "cmd.run", ["a"]);
  const lookup = event(20, "salt/run/20250506100020000000/new", { fun: "runner.jobs.lookup_jid" });
  const scheduled = job(30, "mine.update", []).ret(30, "a", true, { schedule: "mine" });
  const input = capture(good, later.publish, later.ret(11, "a"), lookup, scheduled);
  const jidsOf = (...args) => reportOf(["job", "last", ...args], { input }).jobs.map(({ jid }) => jid);

  test("is the latest that somebody asked for, among those that pass the filters", () => {
    expect([jidsOf(), jidsOf("--fun", "state.*")]).toEqual([[later.jid], [deploy.jid]]);
    expect(saltscope(["job", "last", "--fun", "pkg.*"], { input }).status).toBe(2);
  });

  test("is an orchestration, and not its last step", () => {
    const shown = (jid) => saltscope(["job", jid, samplePath("orchestration.log")]).stdout;
    expect(shown("last")).toBe(shown("4585687"));
  });
});
