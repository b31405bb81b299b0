import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { optionsOf, topicOf } from "../../src/cli/usage/topic.js";
import { ROOT, until } from "../support/command.js";
import { COMPLETIONS, folderToCompleteIn, runsIn } from "../support/completions.js";

const FOLDER = join(ROOT, "dist/completions");

test.each([
  ["from its fpath", `fpath=("${FOLDER}" $fpath); compinit -u -D`],
  ["through source", `compinit -u -D; source "${FOLDER}/_saltscope"`],
])("zsh completes with the script loaded %s", async (_, loading) => {
  const folder = folderToCompleteIn();
  const setUp = [
    `PS1='ready> '; path=("${folder}/bin" $path); bindkey -e; autoload -U compinit`,
    loading,
    "runners() { (( CURRENT == 2 )) && compadd state.orchestrate }; compdef runners salt-run",
  ];
  writeFileSync(join(folder, ".zshrc"), `${setUp.join("\n")}\n`);
  const tmux = (...words: string[]): string =>
    execFileSync("tmux", ["-S", join(folder, ".tmux"), "-f", "/dev/null", ...words], { encoding: "utf8" });
  tmux("new-session", "-d", "-x", "120", "-y", "200", "-c", folder, "env", `ZDOTDIR=${folder}`, "zsh", "-d");
  onTestFinished(() => void tmux("kill-server"));
  const screenAfter = (runs: number): Promise<string> =>
    until(() =>
      [tmux("capture-pane", "-p")].find((screen) => runsIn(screen).length === runs && /ready>\s*$/.test(screen)),
    );
  for (const [runs, [typed]] of COMPLETIONS.entries()) {
    await screenAfter(runs);
    tmux("send-keys", "-l", `saltscope ${typed}\r`);
  }
  const screen = await screenAfter(COMPLETIONS.length);
  // zsh begins a complaint with the function and the line.
  expect(screen).not.toMatch(/_\w+:\w+:/);
  expect(runsIn(screen)).toEqual(COMPLETIONS.map(([, args]) => args));
});

test("man shows the page without a warning, with every option and every example as it is typed", () => {
  const { stdout, stderr } = spawnSync("man", ["--warnings=w", "-l", join(ROOT, "dist/saltscope.1")], {
    encoding: "utf8",
    env: { PATH: process.env.PATH, LC_ALL: "C.UTF-8", MANWIDTH: "80" },
  });
  expect(stderr).toBe("");
  const program = topicOf(createProgram("", () => {}));
  for (const topic of [program, ...program.commands]) {
    for (const { line } of topic.examples) expect(stdout).toContain(line);
    for (const { term } of optionsOf(topic)) expect(stdout).toContain(term.replace(/[<>]/g, ""));
  }
});
