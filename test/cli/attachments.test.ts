import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { encode } from "@msgpack/msgpack";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { beacon, capture, job, stampAt } from "../support/bus.js";
import { BIN, reportOf, saltscope, scratch, scratchFile } from "../support/command.js";
import { fixturePath, textOf, verdictsOf } from "../support/fixtures.js";
import { logLine } from "../support/logs.js";

const attached = (name) => fixturePath(`attachments/${name}`);
const HEALTHY = attached("healthy.log");
const EVENTS = textOf(attached("bare-cr.log")).replaceAll("\r", "\n");
const ping = job(0, "test.ping", ["web1", "web2"]);
const SILENCE = capture(ping.publish, ping.ret(1, "web1"), beacon(60));

/** Each member is its content, or its content and its time in seconds from the start of the events. */
async function tarOf(members) {
  const entries = Object.entries(members).map(([name, member]) => {
    const [content, at = 0] = Array.isArray(member) ? member : [member];
    const body = Buffer.from(content);
    return { header: { name, size: body.length, mtime: new Date(`${stampAt(at)}Z`) }, body };
  });
  return Buffer.from(await packTar(entries));
}

const reportOn = async (members) => reportOf([scratchFile(await tarOf(members), "bundle.tar")]);

test.each([
  ["events.log.bz2"],
  ["joined.log.xz"],
  ["sha256.log.xz"],
  ["pzstd.log.zst"],
  ["bare-cr.log"],
  ["salt_events.csv"],
  ["salt_events.psql.txt"],
  ["shipped.jsonl"],
  ["events.log.xz", "sha256.log.xz"],
])("%s gives the verdicts of the plain capture", (...names) => {
  const report = reportOf(names.map(attached));
  expect(verdictsOf(report)).toEqual(verdictsOf(reportOf([scratchFile(EVENTS)])));
  expect(report.input).toMatchObject({ events: 21, omissions: [], problems: [] });
});

test.each(["rotated.tar.gz", "rotated.zip", "bundle.tar.xz", "nested.zip"])(
  "%s is read whole, also on a pipe",
  (name) => {
    const plain = verdictsOf(reportOf([scratchFile(EVENTS), HEALTHY]));
    expect(verdictsOf(reportOf([attached(name)]))).toEqual(plain);
    expect(verdictsOf(reportOf([], { input: readFileSync(attached(name)) }))).toEqual(plain);
  },
);

test("evidence names the member", () => {
  const [{ evidence }] = reportOf([attached("rotated.zip")]).findings;
  expect(evidence[0].file).toBe(attached("rotated.zip/var/log/salt/events.log.1.gz"));
});

test("members too large to hold are merged like any others", async () => {
  const padding = `${" ".repeat(1 << 20)}\n`.repeat(33);
  const { input, summary } = await reportOn({ b: gzipSync(padding + SILENCE), a: gzipSync(SILENCE + padding) });
  expect({ ...input, ...summary }).toMatchObject({ events: 3, repeatedEvents: 3, silentMinions: 1, omissions: [] });
});

test("a bundle gives Salt's logs, each for the host in its path, and nothing of other programs", async () => {
  const { findings, input } = await reportOn({
    "events.log": SILENCE,
    "version.txt": "sosreport: 4.7\n",
    "web2/var/log/salt/minion": logLine(
      -5,
      "The Salt Master has cached the public key for this node, this salt minion will wait for 10 seconds before attempting to re-authenticate",
    ),
    "web2/var/log/messages": [
      "Dec 25 10:00:00 web2 salt-minion[7]: [INFO    ] Setting up the Salt Minion",
      "Dec 25 10:00:01 web2 other[9]: [ERROR   ] No space left on device",
    ].join("\n"),
    "web2/var/log/nginx/error.log": "Traceback (most recent call last):\n",
    "web2/etc/salt/minion": "password: hunter2\n",
    "web2/proc/1/status": "Name: systemd\n",
  });
  expect(findings).toMatchObject([{ minions: ["web2"], reason: "key-pending" }]);
  expect(input).toMatchObject({ omissions: [], passedOverFiles: 3 });
});

test("a bundle's keys and nodegroups are evidence", async () => {
  const { findings, input } = await reportOn({
    "var/log/salt/events": SILENCE,
    "etc/salt/master.d/groups.conf": "nodegroups:\n  web: 'web*'\n",
    "etc/salt/pki/master/minions/web1": "KEY",
    "etc/salt/pki/master/minions_denied/web2": "KEY",
    "etc/salt/pki/master/master.pem": "KEY",
  });
  expect(findings).toMatchObject([{ code: "key-not-accepted", minions: ["web2"] }]);
  expect(input).toMatchObject({ forms: ["context", "events", "master-records"], omissions: [] });
});

test("a job cache in an archive keeps its times", async () => {
  const hash = createHash("sha256").update(ping.jid).digest("hex");
  const folder = `jobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
  const { jobs, input } = await reportOn({
    [`${folder}/web1/return.p`]: [encode({ return: true, retcode: 0, success: true }), 7],
    [`${folder}/jid`]: [ping.jid, 7],
    [`${folder}/.load.p`]: encode({ fun: "test.ping", tgt: "web1" }),
    [`${folder}/.minions.p`]: encode(["web1"]),
  });
  expect(jobs).toMatchObject([{ jid: ping.jid, minions: [{ id: "web1", status: "succeeded", seconds: 7 }] }]);
  expect(input.omissions).toEqual([]);
});

test("a job cache of salt_cache in an archive is read, whatever keys a return has", async () => {
  const { jobs, input } = await reportOn({
    [`jobs/returns/${ping.jid}/web1.p`]: [encode(JSON.parse('{"return": {"__proto__": 1}, "retcode": 3}')), 7],
    [`jobs/loads/${ping.jid}.p`]: encode({ fun: "test.arg", tgt: "web*" }),
    [`jobs/minions/${ping.jid}.p`]: encode(["web1"]),
    [`jobs/endtimes/${ping.jid}.p`]: [encode("7"), 7],
  });
  expect(jobs).toMatchObject([{ fun: "test.arg", minions: [{ id: "web1", status: "failed", seconds: 7 }] }]);
  expect(input).toMatchObject({ omissions: [], problems: [] });
});

const BOMB = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(1 << 20))));
const deep = (bytes, layers) => (layers === 0 ? bytes : deep(gzipSync(bytes), layers - 1));

test.each([
  ["no such file", () => "nothing.log"],
  ["it is encrypted", () => attached("encrypted.zip")],
  ["it is a 7z archive", () => scratchFile(Buffer.from("377abcaf271c00040000", "hex"))],
  ["it is an Office document", () => scratchFile(zipSync({ "[Content_Types].xml": Buffer.from("<a/>") }))],
  ["it is binary data", () => scratchFile(Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 0xff, 10, 0]))],
  ["the xz data is cut short", () => scratchFile(readFileSync(attached("events.log.xz")).subarray(0, 20))],
  ["more than 12 levels deep", () => scratchFile(deep(EVENTS, 13))],
  ["it unpacks to more than 512 MiB", () => scratchFile(BOMB)],
])("'%s' stands in the headline and the reply, and the status is 2", (why, path) => {
  const paths = [path(), HEALTHY];
  const { status, stdout, stderr } = saltscope(["--format", "json", ...paths]);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(why) });
  expect(JSON.parse(stdout).summary).toMatchObject({
    jobs: 5,
    assessment: "inconclusive",
    headline: expect.stringContaining(why),
  });
  expect(saltscope(["triage", ...paths]).stdout).toContain(why);
});

test("a member past a limit costs no other member", async () => {
  const { input } = await reportOn({ "a.gz": BOMB, "events.log": EVENTS });
  expect(input).toMatchObject({ events: 21, unread: [expect.stringMatching(/bundle\.tar\/a\.gz$/)] });
});

test.each(["cut.zip", "cut.tar.gz"])("%s gives what came before the damage, and says so", (name) => {
  const { input } = reportOf([attached(name)]);
  expect(input.events).toBeGreaterThan(40);
  expect(input.omissions).toContainEqual({
    file: attached(name),
    why: expect.stringContaining("cut short"),
    partly: true,
  });
  expect(saltscope(["triage", attached(name)]).stdout).toContain("(read in part)");
});

test("a member's name stays text", async () => {
  const path = scratchFile(await tarOf({ "events.log": SILENCE, "../\x1b[2J`<b>.txt": "Dear support\n" }));
  for (const args of [[path], ["triage", path]]) expect(saltscope(args).stdout).not.toContain("\x1b");
});

test("files that all overlap in time stay under the limit on open files", () => {
  const folder = scratch();
  const text = capture(ping.publish, " ".repeat(70_000), beacon(60), " ".repeat(70_000), beacon(61));
  for (let index = 0; index < 200; index++) writeFileSync(join(folder, `${index}.log`), text);
  const script = 'ulimit -n 100; exec "$0" "$1" --format json "$2"';
  const { stdout } = spawnSync("sh", ["-c", script, process.execPath, BIN, folder], { encoding: "utf8" });
  expect(JSON.parse(stdout).input).toMatchObject({ events: 3, repeatedEvents: 597, problems: [] });
});

const CUT = Buffer.concat([gzipSync(readFileSync(HEALTHY)), gzipSync(SILENCE).subarray(0, 20)]);
const CRASHED = Buffer.concat([readFileSync(HEALTHY), Buffer.alloc(4096)]);

test.each([
  ["cut short", CUT],
  ["NUL bytes", CRASHED],
])("a healthy input that is damaged (%s) has status 2, as a file and on a pipe", (why, bytes) => {
  for (const result of [saltscope([scratchFile(bytes)]), saltscope(["jobs"], { input: bytes })])
    expect(result).toMatchObject({
      status: 2,
      stdout: expect.stringContaining("job"),
      stderr: expect.stringContaining(why),
    });
});

test("an error beside damage has status 1, and a last line that is being written is no damage", () => {
  expect(saltscope([scratchFile(SILENCE), scratchFile(CUT)]).status).toBe(1);
  expect(saltscope([scratchFile(readFileSync(HEALTHY, "utf8") + beacon(1).slice(0, 40))]).status).toBe(0);
});

test.each([["redact"], ["events"], ["events", "--format", "json"]])("%s carries damage into its copy", (...command) => {
  const copy = saltscope([...command, scratchFile(CUT, "secret-host.gz")]);
  expect(copy).toMatchObject({ status: 2, stdout: expect.not.stringContaining("secret-host") });
  const { status, stdout } = saltscope(["--format", "json", scratchFile(copy.stdout)]);
  expect({ status, ...JSON.parse(stdout).summary }).toMatchObject({
    status: 2,
    jobs: 5,
    headline: expect.stringContaining("the gzip data is cut short"),
  });
});

test("a hidden folder gives its captures, and nothing else", async () => {
  const { summary, input } = await reportOn({
    ".salt/events.log": SILENCE,
    ".salt/.events.log.swp": EVENTS,
    ".git/events.log": EVENTS,
    ".config/notes": "nothing of the kind",
  });
  expect({ ...summary, ...input }).toMatchObject({ silentMinions: 1, events: 3, omissions: [] });
});
