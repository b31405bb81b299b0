import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { beacon, capture, fleetOf, job } from "../support/bus.js";
import { BIN, recordsOf, reportOf, scratch, scratchFile, startSaltscope, until } from "../support/command.js";

const [good, bad] = [job(0, "cmd.run", ["a"]), job(10, "cmd.run", ["a"])];
const GOOD = capture(good.publish, good.ret(1, "a"));
const BAD = capture(bad.publish, bad.fail(11, "a", "no"));

function withClosedOutput(args) {
  const live = startSaltscope(args);
  live.child.stdout.destroy();
  return live;
}

async function metricsOf(live) {
  const { port } = await until(() => live.stderr.includes("\n") && JSON.parse(live.stderr.split("\n")[0]).address);
  return async (name) => {
    const text = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    return Number(new RegExp(`^saltscope_${name} (.*)`, "m").exec(text)[1]);
  };
}

describe("a closed standard output", () => {
  test.each([
    [1, "a report with an error", BAD, []],
    [1, "the same as JSON", BAD, ["--format", "json"]],
    [0, "a healthy report", GOOD, []],
    [1, "a failed gate", BAD, ["job", bad.jid, "--wait"]],
    [3, "a gate that never saw its job", GOOD, ["job", bad.jid, "--wait", "--format", "ndjson"]],
  ])("leaves the status %i of %s", async (status, _, text, args) => {
    expect(await withClosedOutput([...args, scratchFile(text)]).status).toBe(status);
  });

  test("ends `events` silently, though its input is still open", async () => {
    const live = withClosedOutput(["events"]);
    live.child.stdin.write(GOOD);
    expect([await live.status, live.stderr]).toEqual([0, ""]);
  });

  test("does not hide that a file of `events` is missing", async () => {
    const live = withClosedOutput(["events", scratchFile(GOOD), "missing.log"]);
    expect([await live.status, live.stderr]).toEqual([2, expect.stringContaining("missing.log")]);
  });

  test.each([
    [1, BAD],
    [2, GOOD],
  ])("ends a live report with %i, since the rest was not read", async (status, text) => {
    const live = withClosedOutput(["--format", "ndjson"]);
    live.child.stdin.write(text);
    expect([await live.status, live.stderr]).toEqual([status, expect.stringContaining("before the input ended")]);
  });

  test("does not stop a gate from waiting for its verdict", async () => {
    const live = withClosedOutput(["job", good.jid, "--wait", "--format", "ndjson"]);
    live.child.stdin.write(GOOD);
    expect(await live.status).toBe(0);
  });

  test("is logged by a recorder, which goes on", async () => {
    const folder = join(scratch(), "recorded");
    const live = withClosedOutput(["--save", folder, "--format", "ndjson"]);
    live.child.stdin.write(GOOD);
    await until(() => live.stderr.includes("standard output: it was closed"));
    live.child.stdin.end(BAD);
    expect(await live.status).toBe(1);
    expect(reportOf([folder]).input.events).toBe(4);
  });
});

test("a report that cannot be written is no success", () => {
  const readOnly = openSync(scratchFile(""), "r");
  const { status, stderr } = spawnSync(process.execPath, [BIN, scratchFile(GOOD)], {
    stdio: ["ignore", readOnly, "pipe"],
    encoding: "utf8",
  });
  closeSync(readOnly);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^saltscope: standard output: .*\n$/)]);
});

describe("a stalled standard output", () => {
  /** A job whose record takes about 2 MB. */
  const fleet = fleetOf(2000, "n".repeat(900));
  const large = (at) => {
    const each = job(at, "cmd.run", fleet);
    return capture(
      each.publish,
      fleet.map((id) => each.fail(at + 1, id, "no")),
    );
  };

  test("holds up neither the metrics, the recorder nor SIGTERM, and counts what it drops", async () => {
    const folder = join(scratch(), "recorded");
    const live = startSaltscope(["--save", folder, "--metrics", "0", "--log-level", "info", "--format", "ndjson"]);
    live.child.stdout.pause();
    const metric = await metricsOf(live);
    for (const at of [0, 10, 20, 30, 40]) live.child.stdin.write(large(at));
    await until(async () => (await metric('jobs_settled_total{status="failed"}')) === 5);
    live.child.stdin.write(capture(job(50, "cmd.run", ["a"]).publish, job(50, "cmd.run", ["a"]).ret(51, "a")));
    await until(async () => (await metric("unprinted_lines_total")) > 0);
    live.child.stdin.write(capture(beacon(60)));
    await until(async () => (await metric("events_total")) === 5 * 2001 + 3);
    live.child.kill("SIGTERM");
    expect(await once(live.child, "exit")).toEqual([1, null]);
    live.child.stdout.resume();
    await live.status;
    expect(live.stderr).toContain("nothing reads it, so the report is cut short");
    expect(reportOf([folder, "--cause", "offline"]).input.events).toBe(5 * 2001 + 3);
  });

  test("does not block SIGTERM in a plain live report", async () => {
    const live = startSaltscope(["--format", "ndjson", "--fail-on", "never"]);
    live.child.stdout.once("data", () => live.child.stdout.pause());
    live.child.stdin.write(large(0));
    await until(() => live.stdout !== "");
    live.child.kill("SIGTERM");
    expect(await once(live.child, "exit")).toEqual([2, null]);
  });
});

test("SIGHUP gives the report", async () => {
  const live = startSaltscope(["--format", "ndjson"]);
  live.child.stdin.write(BAD);
  await until(() => live.stdout.includes("\n"));
  live.child.kill("SIGHUP");
  expect(await live.status).toBe(1);
  expect(recordsOf(live).at(-1)).toMatchObject({ type: "summary", summary: { errors: 1 } });
});
