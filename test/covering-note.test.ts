import { dirname } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { createAnalyzer } from "../src/index.js";
import { reportOf, saltscope, scratchFile } from "./support/command.js";
import { samplePath, textOf } from "./support/fixtures.js";

const HEALTHY = textOf(samplePath("healthy.log"));
const NOTE =
  "Hi team,\n\nthe highstate seems to fail on web1.dc1.example.com since 10:30. Logs attached.\n\n-- \nAna\n";

function besideHealthyLog(text, name = "note.txt") {
  const analyzer = createAnalyzer();
  analyzer.write(HEALTHY, "events.log");
  analyzer.write(text, name);
  return analyzer.end();
}

test.each([
  NOTE,
  "see attached",
  "From: Ana <ana@example.com>\nSubject: Salt is slow\n\nCould you have a look? We see no errors.\n\n> Please send the logs.",
  "Hallo, anbei die Protokolle von gestern. Viele Grüße",
  "你好，日志见附件。",
])("a covering note is named, and is no unread input: %j", (text) => {
  const { summary, input, notes } = besideHealthyLog(text);
  expect([summary.assessment, input.omissions]).toEqual(["healthy", []]);
  expect(notes).toContainEqual(expect.stringContaining("note.txt"));
});

test.each([
  [`${NOTE}It says: the frobnicator is wedged`],
  [`${NOTE}We keep getting "bad handshake" on the console.`],
  [`${NOTE}It ends with a KeyError in our module.`],
  [`${NOTE}Unable to open the lock file.`],
  [`${NOTE}Minion did not return. [No response]`],
  [`${NOTE}\`\`\`\nweb1 is wedged\n\`\`\``],
  [`${NOTE}2026-01-02 10:00:00 worker stopped`],
  [NOTE.repeat(200)],
  [NOTE, "minion.log"],
  ['{"web1": "down", "please": "look"}'],
  ["id,state\nweb1,down\n"],
  ["master: salt\nid: web1\n"],
  ["Starting the daemon\nKilled\n"],
  ["c2FsdC9qb2IvMjAyNg0K+c2FsdC9qb2IvMjAyNg==\n"],
])("data, or a note that shows an error, is never healthy (%#)", (text, name) => {
  expect(besideHealthyLog(text, name).summary.assessment).not.toBe("healthy");
});

test("the command passes over a note beside a folder, and inside a bundle", () => {
  const { stdout, status } = saltscope(["triage", scratchFile(NOTE, "note.txt"), dirname(scratchFile(HEALTHY))]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("No minion failed or stayed silent")]);
  expect(stdout).not.toContain("send them again");
  const bundle = zipSync({ README: Buffer.from(NOTE), "logs/events.log": Buffer.from(HEALTHY) });
  expect(reportOf([scratchFile(bundle, "case.zip")]).summary.assessment).toBe("healthy");
});
