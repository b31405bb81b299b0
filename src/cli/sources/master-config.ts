import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Config, type ConfigFile, loadConfig } from "../../salt/config.js";
import { exactPathGlob, hasWildcard, matchesPathGlob } from "../../salt/glob.js";
import { withSlashes } from "../../salt/paths.js";
import { type Data, splitLines, textOf } from "../../salt/values.js";
import { codeOf, reasonOf, UserError } from "../errors.js";
import { liesIn } from "./folders.js";

const CACHE = "/var/cache/salt/master";

/** Where a master keeps something, or else why that cannot be read. */
type Store = { folder: string } | { unreadable: string };
export type MasterStores = Record<"keys" | "cache", Store>;

export function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith("."));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new UserError(`${folder}: ${reasonOf(error)}; --master-root must be run as root or as the master's user`);
  }
}

/** The paths that a glob matches, in order. With a `bound`, only those that lie in it once links are followed. */
export function pathsMatching(glob: string, bound: string | undefined): string[] {
  let paths = [""];
  for (const part of glob.split("/")) {
    const namesAt = (folder: string): string[] =>
      hasWildcard(part) ? (namesIn(folder || ".") ?? []).filter((name) => matchesPathGlob(part, name)).sort() : [part];
    paths = paths.flatMap((folder) => namesAt(folder).map((name) => `${folder}${name}/`));
  }
  const isInside = (path: string): boolean => bound === undefined || liesIn(realpathSync(path), realpathSync(bound));
  return paths.map((path) => path.slice(0, -1)).filter((path) => existsSync(path) && isInside(path));
}

function linesOf(path: string): string[] {
  try {
    return splitLines(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UserError(
      `${path}: ${reasonOf(error)}; --master-root reads it to find the keys, the cache and the roots`,
    );
  }
}

/** The configuration of the master whose main file is in this folder. */
export function masterConfigIn(folder: string, bound: string | undefined): Config<ConfigFile> {
  const known = new Map<string, ConfigFile>();
  const fileAt = (path: string): ConfigFile => {
    const file = known.get(path) ?? { path, lines: () => linesOf(path) };
    known.set(path, file);
    return file;
  };
  const find = (glob: string): ConfigFile[] =>
    pathsMatching(glob, bound)
      .filter((path) => statSync(path).isFile())
      .map(fileAt);
  const main = withSlashes(join(folder, "master"));
  return loadConfig(main, find, find(exactPathGlob(main)));
}

export const valuesOf = ({ settings }: Config<ConfigFile>): Data =>
  Object.fromEntries([...settings].map(([name, { value }]) => [name, value]));

const settingsUnder = (root: string): Data => valuesOf(masterConfigIn(join(root, "etc/salt"), root));

/** Salt puts `root_dir` before each path that does not already begin with it. */
export function pathOnMaster(settings: Data, setting: unknown, fallback: string): string {
  const rootDir = resolve("/", textOf(settings.root_dir) ?? "/");
  const path = resolve("/", textOf(setting) ?? fallback);
  return path.startsWith(`${rootDir}/`) ? path : join(rootDir, path);
}

function folderOf(root: string, settings: Data, setting: unknown, fallback: string): Store {
  const path = pathOnMaster(settings, setting, fallback);
  const inner = relative(resolve("/", textOf(settings.root_dir) ?? "/"), path);
  // The root that was given is that of the host's files, or else `root_dir` itself.
  const folder = [join(root, path), ...(root === "/" ? [] : [join(root, inner)])].find((each) => existsSync(each));
  return folder ? { folder } : { unreadable: `${root === "/" ? path : join(root, inner)} is not there` };
}

export function storesUnder(root: string, settings = settingsUnder(root)): MasterStores {
  const keyDriver = textOf(settings["keys.cache_driver"]) ?? "localfs_key";
  const cacheDriver = textOf(settings.cache) ?? "localfs";
  return {
    keys:
      keyDriver === "localfs_key"
        ? folderOf(
            root,
            settings,
            (settings.cluster_id && settings.cluster_pki_dir) || settings.pki_dir,
            "/etc/salt/pki/master",
          )
        : { unreadable: `its keys are kept by ${keyDriver}` },
    cache:
      settings.minion_data_cache === false
        ? { unreadable: "its minion_data_cache is off" }
        : cacheDriver === "localfs"
          ? folderOf(root, settings, settings.cachedir, CACHE)
          : { unreadable: `its cache is kept by ${cacheDriver}` },
  };
}

/** The job cache lies in `cachedir`, whatever keeps the minions' data. */
export function jobCacheUnder(root: string): string {
  const settings = settingsUnder(root);
  const cache = folderOf(root, settings, settings.cachedir, CACHE);
  return join("folder" in cache ? cache.folder : join(root, CACHE), "jobs");
}
