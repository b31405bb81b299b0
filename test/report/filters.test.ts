import { expect, test } from "vitest";
import { analyze } from "../../src/index.js";
import { beacon, capture, codesOf, job, stampAt } from "../support/bus.js";
import { saltscope, scratchFile } from "../support/command.js";
import { fixturePath, textOf } from "../support/fixtures.js";

const ping = job(0, "test.ping", ["web1", "db1.example.com"]);
const HEALTHY = capture(ping.publish, ping.ret(1, "web1"), ping.ret(1, "db1.example.com"));
const LAST_MINUTES = { since: { secondsBeforeEnd: 300 } };
const logged = (at, level, text) =>
  `${stampAt(at).replace("T", " ").replace(".", ",").slice(0, -3)} [salt.minion      :1213][${level}][5824] ${text}`;
const REJECTED = "The Salt Master has rejected this minion's public key!";

test.each([
  [{ minions: ["wbe1"] }, "no minion matches wbe1 (did you mean web1?)"],
  [{ minions: ["web1", "db1"] }, "no minion matches db1 (did you mean db1.example.com?)"],
  [{ minions: ["wbe*"] }, "no minion matches wbe* (did you mean web*?)"],
  [{ minions: ["web1", "mail"] }, "no minion matches mail."],
  [{ funs: ["test.pnig"] }, "no function matches test.pnig (did you mean test.ping?)"],
  [{ users: ["root", "rot"] }, "no user matches rot (did you mean root?)"],
  [{ causes: ["ofline"] }, "no cause matches ofline (did you mean offline?)"],
  [{ job: `${ping.jid.slice(0, -1)}7` }, `(did you mean ${ping.jid}?)`],
])("%j is not healthy, and says: %s", (filters, text) => {
  const { summary, notes } = analyze(HEALTHY, filters);
  expect(summary.assessment).toBe("inconclusive");
  expect(notes.join()).toContain(text);
});

test("filters that all match draw no remark, nor does a cause that did not occur", () => {
  const filters = { minions: ["web*"], funs: ["test.ping"], users: ["root"], job: ping.jid.slice(4) };
  expect(analyze(HEALTHY, filters)).toMatchObject({ summary: { assessment: "healthy" }, notes: [] });
  expect(analyze(HEALTHY, { causes: ["offline"] }).notes).toEqual([]);
});

test.each([
  ["minion wbe1", "did you mean web1?"],
  ["job last --fun test.pnig", "did you mean test.ping?"],
  [`job ${ping.jid.slice(0, -1)}7`, `did you mean ${ping.jid}?`],
  ["events --minion wbe1", "did you mean web1?"],
  ["redact --since 2030-01-01", "no event passes the filters"],
])("%s says: %s", (words, text) => {
  expect(saltscope([...words.split(" "), scratchFile(HEALTHY)]).stderr).toContain(text);
});

test("an error in the window is shown, though it explains a silence before it", () => {
  const lost = `The minion failed to return the job information for job ${ping.jid}. This is often due to the master being shut down or overloaded.`;
  const log = capture(logged(30, "WARNING ", lost), logged(550, "CRITICAL", REJECTED));
  expect(analyze(log).findings).toMatchObject([{ code: "return-lost", reason: "key-rejected" }]);
  expect(analyze(log, LAST_MINUTES).findings).toMatchObject([{ code: "logged-error", reason: "key-rejected" }]);
  expect(analyze(log, { since: { secondsBeforeEnd: 3600 } }).findings).toEqual(analyze(log).findings);
});

test("an error in the window is shown, though a job before it failed in the same way", () => {
  const [run, full] = [job(0, "cmd.run", ["web1"]), "OSError: [Errno 28] No space left on device"];
  const input = capture(run.publish, run.fail(1, "web1", full), logged(3000, "ERROR   ", full), beacon(3001));
  expect(codesOf(analyze(input))).toHaveLength(1);
  expect(codesOf(analyze(input, LAST_MINUTES))).toEqual(["logged-error"]);
});

test("a schedule that stopped before the window is still stopped in it", () => {
  const text = textOf(fixturePath("loose/schedule-stops.log"));
  expect(codesOf(analyze(text, { since: { secondsBeforeEnd: 1 } }))).toEqual(["schedule-stopped"]);
});
