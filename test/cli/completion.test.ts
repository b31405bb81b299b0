import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ROOT } from "../support/command.js";
import { COMPLETIONS, folderToCompleteIn, runsIn } from "../support/completions.js";

/** An interactive bash completes what comes through a pipe too. Detached, it leaves the tests' own terminal alone. */
async function argumentsAfter(typed: string): Promise<string[][]> {
  const cwd = folderToCompleteIn();
  const env = { PATH: `${join(cwd, "bin")}:${process.env.PATH}`, TERM: "xterm", INPUTRC: "/dev/null", HISTFILE: "" };
  const bash = spawn("bash", ["--norc", "-i"], { cwd, env, detached: true, stdio: ["pipe", "pipe", "ignore"] });
  const lines = [
    `source "${join(ROOT, "dist/completions/saltscope.bash")}"`,
    'runners() { [[ $1 == salt-run && $COMP_CWORD == 1 ]] && COMPREPLY=($(compgen -W state.orchestrate -- "$2")); }',
    "complete -F runners salt-run",
    `saltscope ${typed}`,
  ];
  bash.stdin.end(`${lines.join("\n")}\n`);
  return runsIn(await text(bash.stdout));
}

test.each(COMPLETIONS)("bash completes %j", async (typed, args) => {
  expect(await argumentsAfter(typed)).toEqual([args]);
});

test("before anything is typed, bash offers the commands and not the files", async () => {
  // Escape and a star put every completion on the line.
  const [offered] = await argumentsAfter("\x1b*");
  expect(offered).toEqual(expect.arrayContaining(["jobs", "run", "triage"]));
  expect(offered).not.toContain("night.log");
});
