import { expect, test } from "vitest";
import { createAnalyzer } from "../../src/index.js";
import { capture, job, reportOn } from "../support/bus.js";
import { saltscope } from "../support/command.js";
import { fixturePath } from "../support/fixtures.js";
import { logLine, stateBlock } from "../support/logs.js";

const run = job(0, "state.apply", ["a", "b"]);
const healthy = [run.publish, run.ret(1, "a"), run.ret(2, "b")];

test.each([
  ["healthy", "every job is over, and went well", healthy],
  ["inconclusive", "a job is unfinished", healthy.slice(0, 2)],
  ["inconclusive", "no job was judged", [logLine(0, "Starting up", { level: "INFO" })]],
  ["inconclusive", "a return is cut short", [...healthy.slice(0, 2), healthy[2].slice(0, 60)]],
  ["problems", "a return failed", [...healthy.slice(0, 2), run.fail(2, "b", "no")]],
])("%s, when %s", (assessment, _, lines) => {
  const { summary } = reportOn(lines);
  expect(summary.assessment).toBe(assessment);
  expect(summary.verdict.includes("nothing wrong")).toBe(assessment === "healthy");
});

test("an input that was not read is named, and keeps the rest from being an all-clear", () => {
  const analyzer = createAnalyzer();
  analyzer.write(capture(healthy), "events.log");
  analyzer.write(new Uint8Array([0, 1, 2, 0, 10]), "master.log.enc");
  expect(analyzer.end().summary).toMatchObject({
    assessment: "inconclusive",
    verdict: expect.stringContaining("master.log.enc"),
  });
});

test("--cause and --ignore take a reason", () => {
  const input = stateBlock("proxy", "service.running", "The named service proxy is not available").join("\n");
  const status = (...args) => saltscope(args, { input }).status;
  expect([
    status("--cause", "service-not-found"),
    status("--cause", "disk-full"),
    status("--ignore", "service-not-found"),
  ]).toEqual([1, 0, 0]);
});

test("a suggested command keeps the job's pillar, as a placeholder", () => {
  const { stdout } = saltscope([fixturePath("loose/fix-drops-pillar.log")]);
  expect(stdout).toMatch(/state\.sls_id .* pillar=SAME_AS_IN_THE_JOB/);
});

const reply = (input) => saltscope(["triage"], { input });

test("triage replies to a ticket that holds nothing of Salt's", () => {
  expect(reply("It does not work.\n")).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("Please send the Salt command"),
  });
});

test("triage says why a lone warning is harmless, and what quiets it", () => {
  const { stdout } = reply(
    "[salt.utils.verify][WARNING ] Insecure logging configuration detected! Sensitive data may be logged.\n",
  );
  expect(stdout).toContain("### A message that does no harm");
  expect(stdout).toContain("Set log_level back to warning");
});

test("triage gives no all-clear for an unfinished job, and asks for what would settle it", () => {
  const { stdout } = reply(capture(healthy.slice(0, 2)));
  expect(stdout).toContain(`salt-run jobs.lookup_jid ${run.jid}`);
  expect(stdout).not.toContain("No minion failed");
});

test("triage keeps the case of an identifier", () => {
  const { stdout } = reply(
    "local:\n    Data failed to compile:\n----------\n    Rendering SLS 'base:qa' failed: odd\n",
  );
  expect(stdout).toContain("base:qa");
  expect(stdout).not.toContain("Base:qa");
});

test("triage begins each sentence with a capital, and names the minion of each piece of evidence", () => {
  const replyTo = (name: string): string => saltscope(["triage", fixturePath(name)]).stdout;
  expect(replyTo("failures/targets.log")).toContain("minions. The target names");
  expect(replyTo("incidents/slow-pillar.log")).toContain("- Speed up");
  expect(replyTo("incidents/flapping.log")).toContain("Line 43: web2 started");
});
