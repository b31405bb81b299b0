import { existsSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import type { CachedFile, CachedJob, ListedJob } from "../../input/job-cache.js";
import type { Reading } from "../../input/reading.js";
import type { Source } from "../../input/source.js";
import { KIND_FILE } from "../../intake/roles.js";
import { codeOf, reasonOf } from "../errors.js";

/** A file that was copied has changed since it was written, as far as the file system is concerned. */
const SAME_MOMENT_MS = 1000;

const foldersIn = (path: string): string[] =>
  readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

const isJobFolder = (path: string): boolean => existsSync(join(path, "jid")) && statSync(join(path, "jid")).isFile();

function jobFoldersIn(path: string): string[] {
  if (isJobFolder(path)) return [path];
  const buckets = foldersIn(path).filter((name) => /^[0-9a-f]{2}$/.test(name));
  return buckets
    .flatMap((bucket) => foldersIn(join(path, bucket)).map((name) => join(path, bucket, name)))
    .filter(isJobFolder);
}

/** The files of `master_job_cache: salt_cache`, if this folder has its layout. */
const kindFilesIn = (path: string): string[] =>
  foldersIn(path)
    .filter((kind) => /^(?:loads|minions|returns)$/.test(kind) && existsSync(join(path, "loads")))
    .flatMap((kind) =>
      readdirSync(join(path, kind), { recursive: true, encoding: "utf8" }).map((name) => join(path, kind, name)),
    )
    .filter((file) => KIND_FILE.test(file.replaceAll("\\", "/")));

/** The job cache, if this folder is one, one job of one, or the master's cache folder around one. */
export function findJobCache(path: string): string | undefined {
  const inner = join(path, "jobs");
  return [path, ...(statSync(inner, { throwIfNoEntry: false })?.isDirectory() ? [inner] : [])].find(
    (each) => jobFoldersIn(each).length > 0 || kindFilesIn(each).length > 0,
  );
}

function readFile(path: string): CachedFile {
  return { bytes: readFileSync(path), modifiedAt: Math.round(statSync(path).mtimeMs * 1000) };
}

function readFolder(folder: string, jid: string): CachedJob {
  const names = readdirSync(folder);
  const minions = names.filter((name) => existsSync(join(folder, name, "return.p")));
  return {
    jid,
    load: names.includes(".load.p") ? readFile(join(folder, ".load.p")) : undefined,
    lists: names.filter((name) => /^\.minions\..*p$/.test(name)).map((name) => readFile(join(folder, name))),
    returns: new Map(minions.map((minion) => [minion, readFile(join(folder, minion, "return.p"))])),
  };
}

/** Gives nothing if that fails. A file that is gone is no fault: the master clears old jobs away while we read. */
function attempt<T>(path: string, sourceOf: () => Source, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") sourceOf().complain(null, `${path}: ${reasonOf(error)}`);
    return undefined;
  }
}

function describe(folder: string): { folder: string; jid: string; stats: Stats } {
  const [own, load] = [statSync(join(folder, "jid")), statSync(join(folder, ".load.p"), { throwIfNoEntry: false })];
  const jid = readFileSync(join(folder, "jid"), "utf8").trim();
  return { folder, jid, stats: load && load.mtimeMs < own.mtimeMs ? load : own };
}

export async function readJobCache(path: string, reading: Reading): Promise<void> {
  const { jobsByKind, readCachedJobs } = await import("../../input/job-cache.js");
  const readAt = Date.now() * 1000;
  const listed = <T>(paths: string[], look: (path: string) => T): T[] =>
    paths.flatMap(
      (each) =>
        attempt(
          each,
          () => reading.addSource(each),
          () => [look(each)],
        ) ?? [],
    );
  const folders = listed(jobFoldersIn(path), describe);
  const files = listed(kindFilesIn(path), (name) => ({ name, stats: statSync(name) }));
  const inFolders = folders.map(
    ({ folder, jid, stats }): ListedJob => ({
      jid,
      writtenAt: stats.mtimeMs * 1000,
      load: (source) =>
        attempt(
          folder,
          () => source,
          () => readFolder(folder, jid),
        ),
    }),
  );
  const byKind = jobsByKind(
    files.map(({ name, stats }) => ({
      name,
      modifiedAt: stats.mtimeMs * 1000,
      open: (source) =>
        attempt(
          name,
          () => source,
          () => readFile(name),
        ),
    })),
  );
  const isOriginal = [...folders, ...files].every(
    ({ stats }) => Math.abs(stats.ctimeMs - stats.mtimeMs) < SAME_MOMENT_MS,
  );
  readCachedJobs([...inFolders, ...byKind], reading, isOriginal ? readAt : undefined);
}
