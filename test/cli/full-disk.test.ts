import { randomBytes } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { beacon, capture, job } from "../support/bus.js";
import { ROOT, reportOf, saltscope, scratch, startSaltscope, until } from "../support/command.js";

const GAP = "# saltscope: gap in the capture";
const beacons = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => beacon(from + index * 1.234567, `host${(index * 7919) % 1000}`));

function smallDisk(size) {
  const folder = join(scratch(), "disk");
  mkdirSync(folder);
  const resize = (bytes) => {
    writeFileSync(`${folder}.next`, `${bytes}`);
    renameSync(`${folder}.next`, `${folder}.size`);
  };
  resize(size);
  const env = { SMALL_DISK: folder, NODE_OPTIONS: `--require "${join(ROOT, "test/support/small-disk.cjs")}"` };
  const lines = () =>
    readdirSync(folder)
      .sort()
      .map((name) => (name.endsWith(".gz") ? gunzipSync : Buffer.from)(readFileSync(join(folder, name))))
      .join("")
      .split("\n")
      .slice(0, -1);
  return { folder, resize, env, lines };
}

test("a disk that fills with the first file loses nothing while compressing makes room", () => {
  const { folder, env, lines } = smallDisk(100_000);
  const events = beacons(2000);
  expect(saltscope(["--save", folder], { input: capture(events), env }).stderr).toBe("");
  expect(lines()).toEqual([GAP, ...events]);
});

test("a disk smaller than the cap keeps the latest events, whole and in a few files, and says so", () => {
  const { folder, env, lines } = smallDisk(60_000);
  const events = beacons(10_000);
  const { stderr } = saltscope(["--save", folder], { input: capture(events), env });
  expect(stderr.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/oldest events in .* are being deleted/),
    expect.stringMatching(/its oldest \d+ files of events/),
  ]);
  expect(lines().length).toBeGreaterThan(1000);
  expect(lines()).toEqual(events.slice(-lines().length));
  expect(readdirSync(folder).length).toBeLessThan(60);
});

test("one old file that fills the disk makes way", () => {
  const { folder, env, lines } = smallDisk(100_000);
  writeFileSync(join(folder, "events-20250101T000000000Z-1.log.gz"), randomBytes(100_000));
  saltscope(["--save", folder], { input: capture(beacons(3)), env });
  expect(lines()).toEqual([GAP, ...beacons(3)]);
});

test("when something else fills the disk, it keeps what it has, resumes by itself, and marks the gap", async () => {
  const { folder, env, resize, lines } = smallDisk(1e6);
  const live = startSaltscope(["--save", folder], { env });
  live.child.stdin.write(capture(beacons(5)));
  await until(() => lines().length === 6);
  resize(0);
  live.child.stdin.write(capture(beacons(5, 100)));
  await until(() => live.stderr.includes("the disk is full"));
  resize(1e6);
  let at = 1000;
  await until(() => live.child.stdin.write(capture(beacon(at++))) && live.stderr.includes("works again"));
  live.child.stdin.end();
  await live.status;
  expect(lines().slice(0, 7)).toEqual([GAP, ...beacons(5), GAP]);
  expect(reportOf([folder]).input).toMatchObject({ problems: [], gaps: [{ from: "2025-05-06T10:00:04.938268Z" }] });
});

test("a recorder that ends while it cannot save marks that, if it can", async () => {
  const { folder, env, resize, lines } = smallDisk(0);
  const live = startSaltscope(["--save", folder], { env });
  live.child.stdin.write(capture(beacons(1)));
  await until(() => live.stderr.includes("the disk is full"));
  resize(1e6);
  live.child.stdin.end();
  await live.status;
  expect(lines()).toEqual([GAP]);
});

test("a mapping that does not fit on the disk leaves the old one whole, and nothing is printed", () => {
  const { folder, env, resize } = smallDisk(1e6);
  const mapping = join(folder, "mapping.json");
  const redact = (events) =>
    saltscope(["redact", "--anonymize", "--mapping", mapping], { input: capture(events), env });
  redact(beacons(2));
  const before = readFileSync(mapping, "utf8");
  resize(before.length + 100);
  expect(redact(beacons(200))).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("mapping.json: the disk is full"),
  });
  expect(readFileSync(mapping, "utf8")).toBe(before);
  expect(readdirSync(folder)).toEqual(["mapping.json"]);
});

test("a JUnit file is replaced whole or not at all, through its link and with its mode", () => {
  const { folder, env, resize } = smallDisk(20);
  const [file, link] = [join(folder, "junit.xml"), `${folder}.link`];
  writeFileSync(file, "earlier", { mode: 0o640 });
  symlinkSync(file, link);
  const ping = job(0, "test.ping", ["web1"]);
  const gate = () =>
    saltscope(["job", ping.jid, "--wait", "--junit", link], { input: capture(ping.publish, ping.ret(1, "web1")), env });
  expect([gate().status, readFileSync(file, "utf8")]).toEqual([2, "earlier"]);
  resize(1e6);
  expect([gate().status, readFileSync(file, "utf8")]).toEqual([0, expect.stringContaining("<testsuite")]);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
});
