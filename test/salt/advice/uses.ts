import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROBE_FUNCTION } from "../../../src/salt/functions.js";
import { REASONS } from "../../../src/salt/reasons/catalog.js";
import { ROOT } from "../../support/command.js";

const FUNCTION = /^[a-z]\w*\.[a-z]\w*$/;
const isSalts = (line) => /^salt(-\w+)? /.test(line);

/** What makes one use of Salt's commands differ from another: the program, its options, the function and its keywords. */
function useOf(line) {
  const [program, ...words] = line.split(" ");
  const fun = words.find((word) => FUNCTION.test(word));
  const options = words.filter((word) => word.startsWith("-")).map((word) => word.split("=")[0]);
  const keywords = words.flatMap((word) => /^\w+=/.exec(word) ?? []);
  return [program, ...options, ...(fun ? [fun] : []), ...keywords.sort()].join(" ");
}

const inCatalogue = () =>
  REASONS.flatMap(({ check, fix, suspects = [] }) => [
    check,
    fix,
    ...suspects.flatMap((each) => [each.check ?? [], each.fix]),
  ])
    .flat()
    .map(({ salt, host, minion, master, command }) =>
      salt ? `salt ID ${salt}` : (host ?? minion ?? master ?? command?.join(" ") ?? ""),
    );

/** Rules build their steps while they run, so their source is read. */
function inSource(source) {
  const strings = (code) => [...code.matchAll(/["`]([^"`]*)["`]/g)].map(([, text]) => text).join(" ");
  const all = (pattern, lineOf) => [...source.matchAll(pattern)].map(([, code]) => lineOf(code));
  return [
    ...all(/\bsalt: ["`]([^"`]+)/g, (call) => `salt ID ${call}`),
    ...all(/\b(?:host|minion|master): ["`](salt[^"`]+)/g, (line) => line),
    ...all(/(?:command:|=>) \[\s*("salt(?:-\w+)?",[^\]]+)/g, strings),
    ...all(/(?<!function )\bonMinion\(((?:[^()]|\([^()]*\))+)/g, (code) => `salt ID ${strings(code)}`),
    // A call, or a choice of functions, may be named first and put into a command later.
    ...all(/\bconst (\w+ = [^;]+);/g, (code) => code)
      .filter((code) => new RegExp(`(?:onMinion\\(|command: \\["salt).*[ .]${code.split(" ")[0]}[,)]`).test(source))
      .flatMap((code) =>
        strings(code)
          .split(" ")
          .filter((word) => FUNCTION.test(word)),
      )
      .map((fun) => `salt ID ${fun}`),
    ...all(/onMinion\(.*\b(PROBE_FUNCTION)/g, () => `salt ID ${PROBE_FUNCTION}`),
  ];
}

/** Each use of Salt's commands that a reason, a suspect or a rule suggests, with a command line that makes it. */
export function suggestedUses() {
  const sources = ["src/diagnose", "src/salt/known-faults"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => ({ name, text: readFileSync(join(ROOT, folder, name), "utf8") })),
  );
  // The steps for a host that salt-ssh reaches are worded as salt-ssh's.
  const lines = sources.flatMap(({ name, text }) =>
    inSource(text).map((line) => (name.includes("ssh") ? line.replace(/^salt /, "salt-ssh ") : line)),
  );
  return new Map([...inCatalogue(), ...lines].filter(isSalts).map((line) => [useOf(line), line]));
}

/** Whether a command line makes this use, perhaps with further options and keywords. */
export const makes = (line, use) => use.split(" ").every((word) => useOf(line).split(" ").includes(word));
