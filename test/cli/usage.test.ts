import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { capture, fleetOf, job } from "../support/bus.js";
import { BIN, reportOf, saltscope, scratch, scratchFile } from "../support/command.js";
import { fixturePath, samplePath, textOf, verdictsOf } from "../support/fixtures.js";

const HEALTHY = samplePath("healthy.log");
const SILENT = samplePath("missing-cache-offline.log");
const LATE = fixturePath("silence/late-return.log");

test.each([
  [0, [HEALTHY]],
  [1, [SILENT]],
  [0, [SILENT, "--fail-on", "never"]],
  [0, [SILENT, "--minion", "web*"]],
  [0, [LATE]],
  [1, [LATE, "--fail-on", "warning"]],
  [1, ["--format", "json", "jobs", SILENT]],
  [0, ["explain", "missing-cache"]],
  [0, ["--help"]],
])("exits with %i, case %#", (status, args) => {
  expect(saltscope(args)).toMatchObject({ status, stderr: "" });
});

test.each([
  ["is empty", () => [scratchFile("")]],
  ["is empty", () => []],
  ["binary", () => [scratchFile(Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 0xff, 10, 0]))]],
  ["found no Salt events", () => [scratchFile("Dear support,\nit is broken.\n")]],
  ["nothing.log: no such file", () => ["nothing.log"]],
  ["gzip data is cut short", () => [scratchFile(gzipSync("x").subarray(0, 11))]],
  ['did you mean "saltscope minions"', () => ["minoins"]],
  ["unknown option", () => ["--nope"]],
  ['it belongs after "saltscope job" or "saltscope run"', () => ["jobs", HEALTHY, "--deadline=5m"]],
  ["for example: saltscope minion web1", () => ["minion"]],
  ["as in: saltscope job last", () => ["job", HEALTHY]],
  ["put it before the files", () => [HEALTHY, "jobs"]],
  ["put -- before the command", () => ["run", "salt", "-L", "a", "test.ping"]],
  ["there is no command nope", () => ["help", "nope"]],
  ["man, bash, zsh", () => ["generate", "fish"]],
  ["with salt-run on the PATH", () => ["run", "--", "salt", "*", "test.ping"]],
  ["Choose from", () => [HEALTHY, "--status", "down"]],
  ["give a date and time", () => [HEALTHY, "--since", "yesterday"]],
  ["Give a percentage", () => ["job", "1", HEALTHY, "--min-success", "1"]],
  ["2026 is part of 5 jids", () => ["job", "2026", HEALTHY]],
  ["no job in the input", () => ["job", "999999", HEALTHY]],
  ["did you mean web1, web2", () => ["minion", "web", HEALTHY]],
  ["did you mean missing-cache or stale-cache", () => ["explain", "cache"]],
  ["not a report", () => [HEALTHY, "--baseline", scratchFile("{}")]],
  ["ignore:2: write the end date", () => [HEALTHY, "--ignore", scratchFile("a\nb until 01/02/2025\n", "ignore")]],
  ["neither etc/salt/pki/master nor", () => [HEALTHY, "--master-root", scratch()]],
  ["cannot start salt-run", () => ["watch"]],
])("says '%s' in one line, and exits with 2", (message, args) => {
  const { status, stdout, stderr } = saltscope(args(), { env: { PATH: "" } });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(/^saltscope: .*\n$/);
  expect(stderr).toContain(message);
});

test("a pipe that just ends gets the report alone", () => {
  expect(saltscope([], { input: textOf(SILENT) }).stdout).toBe(saltscope([SILENT]).stdout);
});

test("a reader that stops early ends it quietly", () => {
  const path = scratchFile(capture(job(0, "x.y", fleetOf(20_000)).publish));
  expect(
    execFileSync("sh", ["-c", `("$0" "$1" --format json "$2" | head -n 1) 2>&1`, process.execPath, BIN, path], {
      encoding: "utf8",
    }),
  ).toBe("{\n");
});

test.each(["gz", "xz", "zst"])("a .%s file is known by its content, also on a pipe", (ending) => {
  const path = fixturePath(`archives/healthy.${ending}`);
  expect(verdictsOf(reportOf([path]))).toEqual(verdictsOf(reportOf([HEALTHY])));
  expect(reportOf([], { input: execFileSync("cat", [path]) }).input).toMatchObject({ events: 40, problems: [] });
});

test("a truncated archive gives the events before the damage, and a warning", () => {
  const packed = gzipSync(textOf(SILENT));
  const { input } = reportOf([scratchFile(packed.subarray(0, packed.length * 0.8))]);
  expect(input.events).toBeGreaterThan(10);
  expect(input.problems).toContainEqual(
    expect.objectContaining({ line: null, message: expect.stringContaining("cut short") }),
  );
});

test("rotated files in a folder merge by time, overlaps count once, and evidence names the file", () => {
  const lines = textOf(SILENT).trimEnd().split("\n");
  const folder = scratch();
  mkdirSync(join(folder, "old"));
  writeFileSync(join(folder, "events.log"), capture(lines.slice(15)));
  writeFileSync(join(folder, "old/events.log.1.gz"), gzipSync(capture(lines.slice(0, 20))));
  const report = reportOf([folder]);
  expect(verdictsOf(report)).toEqual(verdictsOf(reportOf([SILENT])));
  expect(report.input).toMatchObject({ events: 38, repeatedEvents: 5 });
  expect(report.findings.flatMap(({ evidence }) => evidence)).toContainEqual(
    expect.objectContaining({ file: join(folder, "old/events.log.1.gz"), line: 2 }),
  );
});

test("--tz shows times in that zone, and reads typed ones in it", () => {
  const { stdout } = saltscope(["jobs", SILENT, "--tz", "Asia/Tokyo", "--since", "2026-12-25 20:22:30"]);
  expect(stdout.match(/^\d{20} +\S+/gm)).toEqual(["20261225112236021328  20:22:36"]);
});

test("--format ids lists the minions to retry", () => {
  expect(saltscope(["--format", "ids", fixturePath("forms/forms.log")]).stdout).toBe("ghost,web1,web2\n");
  expect(saltscope(["--format", "ids", "--status", "succeeded", fixturePath("forms/forms.log")]).stdout).toBe("db1\n");
});

test("an ignore file has reasons and end dates", () => {
  const ignored = (text) => saltscope([SILENT, "--ignore", scratchFile(text, "ignore")]);
  expect(ignored("# hosts\r\ngho* until 2026-12-25 in repair\r\n")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Ignored gho* (in repair): 5 times"),
  });
  expect(ignored("ghost in repair, until 2026-12-24\n")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("ended on 2026-12-24"),
  });
});
