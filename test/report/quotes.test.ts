import { expect, test } from "vitest";
import { beacon, event, job, reportOn } from "../support/bus.js";

test("a quoted publish is masked in all of its fields, and not only in its target", () => {
  const { jid } = job(0, "test.ping", ["web1"]);
  const data = { jid, fun: "test.ping", arg: [], tgt: "web*", tgt_type: "glob", minions: ["web1"] };
  const token = "aB3dE5fG7hJ9kL1mN2pQ4rS6";
  const { findings } = reportOn([event(0, `salt/job/${jid}/new`, { ...data, missing: [token] }), beacon(300)]);
  const quotes = findings.flatMap(({ evidence }) => evidence.map(({ quote }) => quote)).join("\n");
  expect(quotes).toContain('"missing": ["[***]');
  expect(quotes).not.toContain(token);
});
