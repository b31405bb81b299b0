import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BIN, ROOT, scratch } from "./command.js";
import { textOf } from "./fixtures.js";

/** Every page of the manual, by its path from the project's root. */
export const PAGES = [
  "README.md",
  "samples/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

export const pageText = (page) => textOf(join(ROOT, page));

/** A `console` block. A comment before it, such as `<!-- paragraphs 1 3 -->`, shows only those parts of its output. */
const TRANSCRIPT = /^(<!-- paragraphs ([\d ]+) -->\n\n)?(`{3,})console\n(.*?)^\3$/gms;
const COMMAND = /^\$ (.*)$/gm;
const END_OF_OUTPUT = "\0";

export const hasTranscripts = (page) => pageText(page).includes("```console\n");

/** Runs the commands in one shell, in a folder that holds the samples, as a reader of the page would. */
function runInTurn(commands) {
  const [cwd, bin] = [scratch(), scratch()];
  cpSync(join(ROOT, "samples"), join(cwd, "samples"), { recursive: true });
  writeFileSync(join(bin, "saltscope"), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  // The last step hands each command's status on, for an `echo $?` after it.
  const steps = commands.map((command) => `${command}\nstatus=$?; printf '\\000%s\\000' $status; (exit $status)`);
  const { stdout } = spawnSync("sh", ["-c", `exec 2>&1\n${steps.join("\n")}`], {
    cwd,
    env: { PATH: `${bin}:${process.env.PATH}`, COLUMNS: "100" },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  const parts = stdout.split(END_OF_OUTPUT);
  return commands.map((command, at) => ({ command, output: parts[2 * at], status: Number(parts[2 * at + 1]) }));
}

function excerpt(output, numbers) {
  if (!numbers || output === "") return output;
  const paragraphs = output.trimEnd().split("\n\n");
  const missing = numbers.filter((number) => number > paragraphs.length);
  if (missing.length > 0) throw new Error(`This output has no paragraph ${missing[0]}:\n${output}`);
  const shown = paragraphs.map((paragraph, at) => (numbers.includes(at + 1) ? paragraph : "[…]"));
  return `${shown.filter((paragraph, at) => paragraph !== shown[at - 1]).join("\n\n")}\n`;
}

/** The page with what each of its commands prints today, and how each of them ended. */
export function replay(page) {
  const text = pageText(page);
  const commandsIn = (block) => [...block.matchAll(COMMAND)].map(([, command]) => command);
  const runs = runInTurn([...text.matchAll(TRANSCRIPT)].flatMap((match) => commandsIn(match[4])));
  const waiting = [...runs];
  const renewed = text.replace(TRANSCRIPT, (_, comment = "", numbers, _fence, block) => {
    const lines = waiting
      .splice(0, commandsIn(block).length)
      .map(({ command, output }) => `$ ${command}\n${excerpt(output, numbers?.split(" ").map(Number))}`);
    const body = lines.join("").replace(/ +$/gm, "");
    // A reply in Markdown has fences of its own.
    const fence = body.includes("```") ? "````" : "```";
    return `${comment}${fence}console\n${body}${fence}`;
  });
  return { renewed, runs };
}

const withoutCode = (text) => text.replace(/^(`{3,}).*?^\1$/gms, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (text) =>
  [...withoutCode(text).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The page's links within the project, each with the file that it leads to. */
export const linksOf = (page) =>
  [...withoutCode(pageText(page)).matchAll(/(?<!\\)\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? join(dirname(page), path) : page };
  });

export const isBroken = ({ file, anchor }, read = pageText) =>
  !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(read(file)).includes(anchor));
