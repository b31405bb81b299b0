import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { beacon, capture, job } from "../support/bus.js";
import { saltscope, scratch, scratchFile } from "../support/command.js";

function anonymized(error) {
  const run = job(0, "state.apply", ["Pay_Gw.acme.co.uk"], { arg: ["common.network"] });
  const input = capture(run.fail(1, "Pay_Gw.acme.co.uk", `error: ${error} failed`), run.publish);
  return saltscope(["redact", "--anonymize"], { input }).stdout;
}

test("a name goes in each of its spellings, and a host under any domain", () => {
  const names = [
    ...["PAY-GW", "pay_gw_acme_co_uk", String.raw`pay_gw\.acme\.co\.uk`, "%2Fpay_gw", "ACME", "/home/carol/x"],
    ...["shop.globex.pl", "globex.shop", "/etc/ssl/www.globex.ai.pem", "http://globex:8080/", "db.globex.svc"],
    ...["ip-10-4-5-7", "10.4.5.*", "2a00:1450:4001::", "00:16:3e:aa:bb:cc"],
  ];
  expect(anonymized(names.join(" "))).not.toMatch(/pay|acme|carol|globex|10.4.5|2a00|00:16:3e/i);
});

test("functions, files and SLS names stay, though they end as hosts do", () => {
  const text = "cmd.run grains.id setup.py libc.so.6 multi-user.target salt.utils.network common.network 10:00:01";
  expect(anonymized(text)).toContain(text);
});

test("--since a time before the end holds for an anonymized capture too", () => {
  const input = capture(beacon(0), beacon(100));
  expect(saltscope(["redact", "--anonymize", "--since", "5s"], { input }).stdout.match(/beacon/g)).toHaveLength(1);
});

test("a long capture is anonymized in a small heap, and leaves no file behind", () => {
  const events = 100_000;
  const first = job(0, "cmd.run", ["a"]).fail(0, "a", "error: latecomer is down");
  const beacons = Array.from({ length: events }, (_, at) => beacon(at, `node${at % 10}`));
  const path = scratchFile(capture(first, beacons, beacon(events, "latecomer")));
  const folder = scratch();
  const env = { TMPDIR: folder, NODE_OPTIONS: "--max-old-space-size=48" };
  const { stdout } = saltscope(["redact", "--anonymize", path], { env });
  expect(stdout.split("\n")).toHaveLength(events + 3);
  expect(/node|latecomer/.test(stdout)).toBe(false);
  expect(readdirSync(folder)).toEqual([]);

  const refused = saltscope(["redact", "--anonymize", path], { env: { TMPDIR: join(folder, "absent") } });
  expect(refused).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("set TMPDIR") });
});
