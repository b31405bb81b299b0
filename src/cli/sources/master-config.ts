import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { parse } from "yaml";
import { matchesGlob } from "../../salt/glob.js";
import { type Data, isData, namesOf, textOf } from "../../salt/values.js";
import { codeOf, reasonOf, UserError } from "../errors.js";

const CACHE = "/var/cache/salt/master";

/** Where a master keeps something, or else why that cannot be read. */
type Store = { folder: string } | { unreadable: string };
export type MasterStores = Record<"keys" | "cache", Store>;

export function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith("."));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new UserError(`${folder}: ${reasonOf(error)}; --master-root must be run as root or as the master's user`);
  }
}

function readSettings(path: string): Data {
  try {
    const settings: unknown = parse(readFileSync(path, "utf8"), {
      version: "1.1",
      uniqueKeys: false,
      logLevel: "error",
    });
    return isData(settings) ? settings : {};
  } catch (error) {
    // The parser's message quotes the file, which holds passwords.
    throw new UserError(
      `${path}: ${codeOf(error)?.startsWith("E") ? reasonOf(error) : "not valid YAML"}; --master-root reads it to find the keys and the cache`,
    );
  }
}

/** The main file, overridden by what it includes. */
function settingsUnder(root: string): Data {
  const main = join(root, "etc/salt/master");
  const own = existsSync(main) ? readSettings(main) : {};
  const patterns = [own.default_include ?? "master.d/*.conf", own.include ?? []].flatMap(
    (each) => namesOf([each].flat()) ?? [],
  );
  const included = patterns.flatMap((pattern) => {
    const path = isAbsolute(pattern) ? join(root, pattern) : join(dirname(main), pattern);
    const paths = (namesIn(dirname(path)) ?? []).sort().map((name) => join(dirname(path), name));
    return paths.filter((each) => matchesGlob(relative(dirname(path), path), relative(dirname(path), each)));
  });
  return Object.assign({}, own, ...included.map(readSettings));
}

function folderOf(root: string, settings: Data, setting: unknown, fallback: string): Store {
  const rootDir = resolve("/", textOf(settings.root_dir) ?? "/");
  const path = resolve("/", textOf(setting) ?? fallback);
  const inner = path.startsWith(`${rootDir}/`) ? relative(rootDir, path) : path;
  // The root that was given is that of the host's files, or else `root_dir` itself.
  const folder = [join(root, rootDir, inner), join(root, inner)].find((each) => existsSync(each));
  return folder ? { folder } : { unreadable: `${join(root, inner)} is not there` };
}

export function storesUnder(root: string): MasterStores {
  const settings = settingsUnder(root);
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
