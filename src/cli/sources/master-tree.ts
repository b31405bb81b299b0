import { statSync } from "node:fs";
import type { TreeFile } from "../../intake/entry.js";
import { DEFAULT_ROOTS, rootsIn } from "../../salt/config.js";
import { exactPathGlob } from "../../salt/glob.js";
import { asFolder, isAbsolute, withSlashes } from "../../salt/paths.js";
import { reactorsIn } from "../../salt/reactors.js";
import { codeOf, UserError } from "../errors.js";
import { filesUnder, readTreeFile } from "./folders.js";
import { masterConfigIn, pathsMatching } from "./master-config.js";

/** A live view makes many reports, and somebody may add a file between two of them. */
const LIST_LASTS_MS = 10_000;

function listTree(configDir: string, bound: string | undefined): TreeFile[] {
  const { settings, files, hostRoot } = masterConfigIn(configDir, bound);
  if (files.length === 0 && bound === undefined) return [];
  const onHost = (glob: string): string[] => {
    const mapped = hostRoot === undefined ? [] : pathsMatching(exactPathGlob(hostRoot) + glob.slice(1), bound);
    return mapped.length > 0 ? mapped : pathsMatching(glob, bound);
  };
  const foldersOf = (root: string): string[] =>
    onHost(root.replaceAll("__env__", "*").replace(/(?<=.)\/+$/, "")).filter((path) => statSync(path).isDirectory());
  const roots = Object.entries(DEFAULT_ROOTS)
    .flatMap(([name, usual]) => (settings.has(name) ? rootsIn(settings.get(name)).map(([, root]) => root) : usual))
    .filter(isAbsolute)
    .flatMap(foldersOf);
  const served = filesUnder(roots, undefined, bound === undefined ? roots : [bound]).map(
    ({ name, folder, link, error }) => {
      const isClosed = link === "closed" || error !== undefined;
      const path = name === folder ? asFolder(name) : withSlashes(name);
      return { path, folder: asFolder(folder), isClosed, read: () => (isClosed ? "" : readTreeFile(name)) };
    },
  );
  const known = new Set(served.map(({ path }) => path));
  const reactors = reactorsIn(settings.get("reactor")?.value)
    .flatMap(({ path }) => (isAbsolute(path) && path.endsWith(".sls") ? onHost(path) : []))
    .filter((path) => !known.has(path) && known.add(path))
    .map((path) => ({ path, read: () => readTreeFile(path) }));
  return [
    ...served,
    ...reactors,
    ...files.map(({ path }) => ({ path, isConfig: true, read: () => readTreeFile(path) })),
  ];
}

/** Gives a way to list a master's configuration, states and pillar. With a `bound`, nothing outside it is touched. */
export function masterTree(configDir: string, bound?: string): () => TreeFile[] {
  let known: { files: TreeFile[]; at: number } | undefined;
  const list = (): TreeFile[] => {
    try {
      return listTree(configDir, bound);
    } catch (error) {
      // Whoever deploys need not be allowed to read the master's files. The findings then name no line.
      if (error instanceof UserError || codeOf(error) !== undefined) return [];
      throw error;
    }
  };
  return () => {
    if (!known || performance.now() - known.at > LIST_LASTS_MS) known = { files: list(), at: performance.now() };
    return known.files;
  };
}
