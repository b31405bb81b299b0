import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createAnalyzer } from "../../src/index.js";

const FENCE = /^(`{3,})(\S*)(?: (\S+))?\n(.*?)^\1$/gms;
const EXPECTATION = /^- (finds|suspects|edit|says|never says): (.*)$/gm;

/** The sections of the Markdown pages in a folder. `test/cases/README.md` describes one. */
export const casesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".md") && name !== "README.md")
    .flatMap((page) => {
      const fences = [];
      const outline = readFileSync(join(folder, page), "utf8").replace(
        FENCE,
        (_, __, ___, name, text) => `\0${fences.push({ name, text }) - 1}\0`,
      );
      return outline
        .split(/^## /m)
        .slice(1)
        .map((section) => ({
          name: `${page}: ${section.split("\n", 1)[0]}`,
          inputs: [...section.matchAll(/\0(\d+)\0/g)].map(([, at]) => fences[at]),
          expectations: [...section.matchAll(EXPECTATION)].map(([, kind, value]) => [kind, value]),
        }));
    });

const stepsOf = (steps = []) => steps.flatMap(({ command, note }) => [command, note]);

const wordsOf = ({ title, why, evidence, check, fix, suspects = [], places = [] }) =>
  [
    title,
    why,
    ...evidence.flatMap(({ note, quote }) => [note, quote]),
    ...stepsOf([...check, ...fix]),
    ...suspects.flatMap((each) =>
      each.standing === "ruled-out" ? [] : [each.title, each.check, ...stepsOf(each.fix)],
    ),
    ...places.map(({ file, line, note, text }) => `${file}:${line} ${note} ${text}`),
  ].join("\n");

/** Runs a case, and gives each expectation as it is written and as it came out. */
export function outcomeOf({ inputs, expectations }) {
  const analyzer = createAnalyzer();
  for (const { name = "ticket.txt", text } of inputs) {
    if (name.includes("/")) analyzer.addFile(name, text);
    else analyzer.write(text, name);
  }
  const { findings, summary, ruleErrors = [] } = analyzer.end();
  const words = findings.map(wordsOf).join("\n");
  const quoted = (value) => [...value.matchAll(/`([^`]+)`/g)].map(([, text]) => text);
  const seen = {
    finds: () =>
      findings.map(({ reason, code, confidence }) => `${reason ?? code} (${confidence})`).join(", ") ||
      `nothing (${summary.assessment})`,
    suspects: () => (findings[0]?.suspects ?? []).map(({ name, standing }) => `${name} ${standing}`).join(", "),
    edit: () =>
      (findings[0]?.places ?? []).map(({ file, line }) => (line ? `${file}:${line}` : file)).join(", ") || "nothing",
    says: (value) => (quoted(value).every((text) => words.includes(text)) ? value : words),
    "never says": (value) => (quoted(value).some((text) => words.includes(text)) ? words : value),
  };
  const faults = [...ruleErrors, ...(words.match(/(?<![{$%])\{[a-z]\w*\}|\bundefined:/g) ?? [])];
  return {
    wanted: { faults: [], expectations },
    got: { faults, expectations: expectations.map(([kind, value]) => [kind, seen[kind](value)]) },
  };
}
