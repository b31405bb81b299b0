import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { optionsOf, topicOf } from "../../src/cli/usage/topic.js";
import { ROOT, saltscope, scratch } from "../support/command.js";
import { samplePath, textOf } from "../support/fixtures.js";

const PROGRAM = topicOf(createProgram("", () => {}));
const NAMES = PROGRAM.commands.map(({ name }) => name);

const examplesIn = (help: string): string[] =>
  (/^Examples:\n(.*?)\n\n/ms.exec(help)?.[1].split("\n") ?? []).filter((line) => !line.startsWith("  #"));

/** Has bash read the line, with every program in it replaced by a function, and gives what saltscope was given. */
function argumentsIn(line: string): string[] {
  const script = `exec 3>&1; salt-run() { :; }; ssh() { :; }; man() { :; }; jid=1; saltscope() { printf '%s\\0' "$@" >&3; }`;
  const output = execFileSync("bash", ["-c", `${script}\n${line}`], { cwd: scratch(), encoding: "utf8" });
  return output.split("\0").filter(Boolean);
}

/** Parses the arguments without running anything, and gives the command's name and the options that were set. */
function parsed(args: string[]): { name: string; given: string[] } {
  const program = createProgram("", () => {});
  let chosen = program;
  for (const command of [program, ...program.commands])
    command.action(() => {
      chosen = command;
    });
  program.parse(args, { from: "user" });
  const given = [...new Set([program, chosen])].flatMap((command) =>
    command.options.filter((option) => command.getOptionValueSource(option.attributeName()) === "cli"),
  );
  return { name: chosen.name(), given: given.map(({ long }) => long) };
}

test("the help lists every command before any option", () => {
  const [beforeOptions] = saltscope(["--help"]).stdout.split(/^ {2}-/m);
  for (const name of NAMES) expect(beforeOptions).toMatch(new RegExp(`^  ${name} `, "m"));
});

test.each(["saltscope", ...NAMES])("the help of %s fits 80 columns, and has examples that parse", (name) => {
  const { stdout: help, status } = saltscope(name === "saltscope" ? ["help"] : [name, "--help"]);
  expect(status).toBe(0);
  expect(help.split("\n").filter(({ length }) => length > 80)).toEqual([]);
  expect(examplesIn(help)).not.toEqual([]);
  for (const line of examplesIn(help)) {
    const { name: chosen, given } = parsed(argumentsIn(line));
    expect(chosen).toBe(name);
    for (const option of given) expect(help).toMatch(new RegExp(`^  (-\\w, )?${option} `, "m"));
  }
});

test.each([
  { name: "run", tail: ["--", "salt", "*", "test.ping"] },
  { name: "events", tail: [samplePath("healthy.log")] },
  { name: "redact", tail: [samplePath("healthy.log")] },
])("$name takes together all the filters and switches that its help shows", ({ name, tail }) => {
  const values = { time: "2h", globs: "*", statuses: "failed", codes: "offline", entries: "lab-*" };
  const words = optionsOf(PROGRAM.commands[NAMES.indexOf(name)])
    .filter(({ names, value }) => (value ? value.name in values : !names.includes("--help")))
    .flatMap(({ names, value }) => [names[0], ...(value ? [values[value.name]] : [])]);
  const { status, stderr } = saltscope([name, ...words, ...tail], { env: { PATH: "" } });
  if (name === "run") expect(stderr).toContain("cannot start salt-run");
  else expect(status).toBe(0);
});

test("a command's help shows only the formats that it has", () => {
  expect(saltscope(["help", "explain"]).stdout).toContain("text or json (default: text)");
});

test.each([
  ["man", JSON.parse(textOf(join(ROOT, "package.json"))).man[0]],
  ["bash", "dist/completions/saltscope.bash"],
  ["zsh", "dist/completions/_saltscope"],
])("the build holds what generate %s prints", (kind, path) => {
  expect(saltscope(["generate", kind]).stdout).toBe(textOf(join(ROOT, path)));
});
