import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beacon, capture, event, fleetOf, job } from "../support/bus.js";
import { recordsOf, reportOf, saltscope, scratch, scratchFile, startSaltscope, until } from "../support/command.js";
import { samplePath } from "../support/fixtures.js";

const ping = job(0, "test.ping", ["a", "b"]);
/** One second of idle time makes `b` overdue. */
const NEARLY_OVERDUE = capture(ping.publish, ping.ret(4, "a"));
const hasRecord = (live, type) => until(() => recordsOf(live).find((record) => record.type === type));

test("an endless pipe prints a finding when it settles with no further event, and the report on Ctrl-C", async () => {
  const live = startSaltscope([]);
  live.child.stdin.write(NEARLY_OVERDUE);
  await until(() => live.stdout.includes("error[offline] b"));
  expect(live.stdout).not.toContain("1 job on");
  live.child.kill("SIGINT");
  expect(await live.status).toBe(1);
  expect(live.stdout).toContain("1 job on 2 minions");
});

test("ndjson tells of a job that settles, a finding, and its withdrawal", async () => {
  const live = startSaltscope(["--format", "ndjson"]);
  live.child.stdin.write(NEARLY_OVERDUE);
  await Promise.all([hasRecord(live, "finding"), hasRecord(live, "job")]);
  live.child.stdin.end(capture(ping.ret(8, "b")));
  expect(await live.status).toBe(0);
  const records = recordsOf(live).map(({ type, job, finding }) => [type, job?.status ?? finding?.id]);
  // On a busy machine the finding does not wait for its job.
  expect([...records.slice(0, 2).sort(), ...records.slice(2)]).toEqual([
    ["finding", "offline:b"],
    ["job", "silent"],
    ["job", "succeeded"],
    ["withdrawn", "offline:b"],
    ["summary", undefined],
  ]);
});

test("metrics are served on loopback with no label from the capture, and JSON stays one document", async () => {
  const live = startSaltscope(["--metrics", "0", "--log-level", "info", "--format", "json"]);
  live.child.stdin.write(NEARLY_OVERDUE);
  const { address, port } = await until(() => live.stderr.endsWith("\n") && JSON.parse(live.stderr).address);
  expect(address).toBe("127.0.0.1");
  const scrape = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  await until(async () => (await scrape()).includes('saltscope_findings{code="offline",severity="error"} 1'));
  expect(await scrape()).toMatch(/^saltscope_events_total 2$/m);
  expect(await scrape()).not.toMatch(/="(b|test\.ping)"/);
  live.child.kill("SIGTERM");
  await live.status;
  expect(JSON.parse(live.stdout).findings).toHaveLength(1);
});

test("--follow goes on through rotation and truncation", async () => {
  const runs = [0, 1, 2, 3]
    .map((at) => job(at, "cmd.run", ["a"]))
    .map((each, at) => capture(each.publish, each.ret(at + 0.5, "a")));
  const path = scratchFile(runs[0]);
  const live = startSaltscope(["--follow", path, "--format", "ndjson"]);
  const changes = [
    () => appendFileSync(path, runs[1]),
    () => {
      renameSync(path, `${path}.1`);
      writeFileSync(path, runs[2]);
    },
    () => writeFileSync(path, runs[3]),
    () => live.child.kill("SIGINT"),
  ];
  for (const [index, change] of changes.entries()) {
    await until(() => recordsOf(live).length === index + 1);
    change();
  }
  await live.status;
  expect(recordsOf(live).at(-1).input).toMatchObject({ events: 8, repeatedEvents: 0, problems: [] });
});

test("watch starts the listener again when it ends, and blames nobody for the gap", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "first"), capture(ping.publish, ping.ret(1, "a")));
  writeFileSync(
    join(folder, "second"),
    capture(job(100, "cmd.run", ["a"]).publish, job(100, "cmd.run", ["a"]).ret(101, "a")),
  );
  const script = `#!/bin/sh\ncd "${folder}"\nif [ -e first ]; then cat first; rm first; else cat second; exec sleep 60; fi\n`;
  writeFileSync(join(folder, "salt-run"), script, { mode: 0o755 });
  const live = startSaltscope(["watch", "--format", "ndjson"], {
    stdin: "ignore",
    env: { PATH: `${folder}:${process.env.PATH}` },
  });
  await hasRecord(live, "job");
  live.child.kill("SIGINT");
  expect(await live.status).toBe(0);
  expect(recordsOf(live).at(-1)).toMatchObject({
    summary: { unfinishedJobs: 1 },
    input: { gaps: [expect.anything()] },
  });
  expect(live.stderr).toContain("is started again");
});

describe("the gate", () => {
  const fleet = fleetOf(100);
  const deploy = job(0, "cmd.run", fleet);
  const other = job(0.5, "cmd.run", ["x"]);
  const mostly = [
    deploy.publish,
    other.fail(1, "x", "not this job's fault"),
    fleet.slice(1).map((id) => deploy.ret(2, id)),
  ];
  const failed = [mostly, deploy.fail(3, fleet[0], "no")];

  test.each([
    { status: 0, when: "all succeeded, whatever other jobs did", events: [mostly, deploy.ret(3, fleet[0])] },
    { status: 1, when: "one failed", events: failed },
    { status: 0, when: "that is within the tolerance", events: failed, args: ["--min-success", "99%"] },
    { status: 1, when: "it is not", events: failed, args: ["--min-success", "99.5%"] },
    { status: 0, when: "the one that failed is ignored", events: failed, args: ["--ignore", fleet[0]] },
    { status: 3, when: "one is still pending, tolerance or not", events: mostly, args: ["--min-success", "50%"] },
    { status: 3, when: "the job was never seen", events: [beacon(0)] },
    { status: 3, when: "nothing came at all", events: [] },
    { status: 3, when: "its publish was missed", events: [deploy.ret(2, "a")] },
    {
      status: 3,
      when: "its batch has more waves to come",
      events: [event(0, `salt/batch/${deploy.jid}/new`), mostly, deploy.ret(3, fleet[0])],
    },
  ])("exits with $status when $when", ({ status, events, args = [] }) => {
    expect(saltscope(["job", deploy.jid, "--wait", ...args], { input: capture(events) }).status).toBe(status);
  });

  test("judges an orchestration with its children", () => {
    expect(saltscope(["job", "4585687", "--min-success", "10%", samplePath("orchestration.log")]).status).toBe(1);
  });

  test("ends by itself on an open pipe, when the job settles or at the deadline", async () => {
    const [done, waiting] = [[], ["--deadline", "1s"]].map((args) =>
      startSaltscope(["job", deploy.jid, "--wait", ...args]),
    );
    done.child.stdin.write(capture(mostly, deploy.ret(3, fleet[0])));
    waiting.child.stdin.write(capture(mostly));
    expect([await done.status, await waiting.status]).toEqual([0, 3]);
  });
});

describe("the flight recorder", () => {
  const beacons = (count, from = 0) =>
    capture(
      Array.from({ length: count }, (_, index) => beacon(from + index * 1.234567, `host${(index * 7919) % 1000}`)),
    );

  test("keeps the latest events private, compressed and under the cap, and reads them back", () => {
    const folder = join(scratch(), "recorded");
    mkdirSync(folder);
    writeFileSync(join(folder, ".notes"), "not saltscope's to delete");
    saltscope(["--save", folder, "--save-size", "64k"], { input: beacons(20_000) });
    const files = readdirSync(folder).filter((name) => name !== ".notes");
    expect(readdirSync(folder)).toContain(".notes");
    expect(
      files.filter((name) => !name.endsWith(".log.gz") || (statSync(join(folder, name)).mode & 0o777) !== 0o600),
    ).toEqual([]);
    expect(files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0)).toBeLessThan(65_536);
    const { input } = reportOf([folder, "--since", "2h"]);
    expect(input).toMatchObject({ to: "2025-05-06T16:51:30.105433Z", problems: [], gaps: [] });
    expect(input.events).toBeGreaterThan(1000);
  });

  test("loses nothing to a kill, and marks the time until its next start as a gap", async () => {
    const folder = join(scratch(), "recorded");
    const live = startSaltscope(["--save", folder, "--format", "ndjson"]);
    const other = job(1, "cmd.run", ["a"]);
    live.child.stdin.write(capture(job(0, "cmd.run", ["a", "b"]).publish, other.publish, other.ret(2, "a")));
    await hasRecord(live, "job");
    live.child.kill("SIGKILL");
    await live.status;
    saltscope(["--save", folder], { input: beacons(3, 600) });
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    expect(reportOf([folder]).input).toMatchObject({ events: 6, gaps: [{ from: "2025-05-06T10:00:02.000000Z" }] });
  });

  test("goes on analysing when it cannot write", async () => {
    const folder = join(scratch(), "recorded");
    const live = startSaltscope(["--save", folder, "--format", "json"]);
    await until(() => statSync(folder, { throwIfNoEntry: false }));
    rmSync(folder, { recursive: true });
    live.child.stdin.end(beacons(5));
    expect(await live.status).toBe(0);
    expect(JSON.parse(live.stdout).input.events).toBe(5);
    expect(live.stderr).toContain("the analysis goes on");
  });
});
