import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./command.js";

const FIXTURES = join(ROOT, "test/fixtures");

export const fixturePath = (name) => join(FIXTURES, name);
export const samplePath = (name) => join(ROOT, "samples", name);
export const textOf = (path) => readFileSync(path, "utf8");

/** Every known answer of these folders, once for each input or set of inputs that must give it. */
export function answers(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(fixturePath(folder))
      .filter((name) => name.endsWith(".expected.json"))
      .flatMap((name) => {
        const expected = JSON.parse(textOf(fixturePath(`${folder}/${name}`)));
        const inputs = expected.inputs ?? [".log", ".txt"].map((ending) => name.replace(".expected.json", ending));
        return inputs
          .map((together) => [together].flat().map((input) => join(FIXTURES, folder, input)))
          .filter((paths) => paths.every((path) => existsSync(path)))
          .map((paths) => ({ name: `${folder}/${paths.map((path) => basename(path)).join(" + ")}`, paths, expected }));
      }),
  );
}

/** Those with one input, and its text. */
export const cases = (...folders) =>
  answers(...folders).flatMap(({ name, paths: [path, another], expected }) =>
    another ? [] : { name, path, expected, text: textOf(path) },
  );

export const ALL_FOLDERS = [
  "silence",
  "near-misses",
  "failures",
  "forms",
  "terminal",
  "pastes",
  "salt-3008",
  "threads",
  "incidents",
  "quirks",
  "deploys",
];

/** Each job's statuses and causes, which is what must survive any rewriting of a capture. */
export const verdictsOf = ({ jobs }) =>
  jobs.map(({ jid, status, minions }) => ({
    jid,
    status,
    minions: minions.map(({ id, status, cause }) => `${id} ${status} ${cause}`),
  }));
