import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./command.js";

const FIXTURES = join(ROOT, "test/fixtures");

export const fixturePath = (name) => join(FIXTURES, name);
export const samplePath = (name) => join(ROOT, "samples", name);
export const textOf = (path) => readFileSync(path, "utf8");

/** Every input of these folders, with its known answer. */
export function cases(...folders) {
  return folders.flatMap((folder) =>
    readdirSync(fixturePath(folder))
      .filter((name) => name.endsWith(".expected.json"))
      .flatMap((name) => {
        const expected = JSON.parse(textOf(fixturePath(`${folder}/${name}`)));
        const inputs = expected.inputs ?? [".log", ".txt"].map((ending) => name.replace(".expected.json", ending));
        const paths = inputs.map((input) => join(FIXTURES, folder, input)).filter((path) => existsSync(path));
        return paths.map((path) => ({ name: `${folder}/${basename(path)}`, path, expected, text: textOf(path) }));
      }),
  );
}

export const ALL_FOLDERS = ["silence", "near-misses", "failures", "forms", "terminal", "pastes", "salt-3008"];

/** Each job's statuses and causes, which is what must survive any rewriting of a capture. */
export const verdictsOf = ({ jobs }) =>
  jobs.map(({ jid, status, minions }) => ({
    jid,
    status,
    minions: minions.map(({ id, status, cause }) => `${id} ${status} ${cause}`),
  }));
