import { expect, test } from "vitest";
import { beacon, event, fleetOf, grainJob, job, reportOn, startup } from "../support/bus.js";
import { byName, isMute } from "../support/silences.js";

const begun = (each, at = 1) => [each.publish, each.ret(at, "a")];
const commandsOf = ({ check, fix }) => [...check, ...fix].map(({ command }) => command ?? "");
const deletesKey = (finding) => commandsOf(finding).some((command) => command.startsWith("salt-key -d"));
const apply = job(0, "state.apply", ["a", "b"]);
const next = job(70, "cmd.run", ["a", "b"]);
const ping = (at) => begun(job(at, "test.ping", ["a", "b"]), at + 1);

test.each([
  ["its peer was quick", [begun(byName), beacon(65)]],
  ["a probe has only just gone out", [begun(byName), byName.probe(65, { b: null })]],
  ["--timeout has passed", [begun(byName), beacon(21)], { timeoutSeconds: 20 }],
  ["its peer reported progress and finished", [apply.publish, apply.progress(1, "a"), apply.ret(2, "a"), beacon(6)]],
  ["it was at work an hour ago", [begun(apply), apply.progress(0.5, "a"), beacon(40, "b"), beacon(2000), beacon(3700)]],
  ["a batch has ended without it", [begun(byName), event(31, `salt/batch/${byName.jid}/complete`), beacon(40)]],
  ["a second job waits for it too", [begun(byName), begun(next, 71), beacon(140)]],
  ["a grain target listed it", [begun(grainJob(0, "cmd.run", ["a", "b"], "role:web")), beacon(65)]],
])("a minion may be only slow, and keeps its key, when %s", (_, events, options?) => {
  const [finding, ...others] = reportOn(events, options).findings;
  expect([finding.confidence, deletesKey(finding), others]).toEqual(["low", false, []]);
  expect(finding.why).toContain("slow minion");
  expect(finding.check[0].command).toBe(`salt b saltutil.find_job ${byName.jid}`);
});

test.each([
  ["an earlier ping went unanswered", [ping(-30), begun(byName), beacon(65)], "medium"],
  ["a later ping went unanswered", [begun(byName), ping(70), beacon(80)], "medium"],
  ["its beacons have stopped", [[-20, -15, -10, -5].map((at) => beacon(at, "b")), begun(byName), beacon(65)], "medium"],
  ["it has started since", [begun(byName), startup(50, "b"), beacon(70)], "high"],
])("more than time speaks against a minion when %s", (_, events, confidence) => {
  const { findings, jobs } = reportOn(events);
  expect(findings).toMatchObject([{ id: "offline:b", confidence }]);
  expect(jobs.find(({ jid }) => jid === byName.jid).minions[1].note).not.toContain("slowest peer");
});

test("deleting a key is offered once Salt has asked after the minion in vain", () => {
  expect(reportOn(isMute(byName)).findings.map(deletesKey)).toEqual([true]);
  expect([6, 15].map((at) => deletesKey(reportOn([ping(0), beacon(at)]).findings[0]))).toEqual([false, true]);
});

test("one quick minion does not make a sure outage of its slower peers", () => {
  const run = job(0, "cmd.run", ["a", ...fleetOf(20)]);
  expect(reportOn([begun(run), beacon(65)]).findings).toMatchObject([
    { code: "mass-silence", confidence: "low", title: expect.stringContaining("only slow") },
  ]);
});
